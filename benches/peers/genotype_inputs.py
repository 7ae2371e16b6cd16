"""Makes the genotype benchmarks' inputs.

Usage: genotype_inputs.py FOLDER NAME, where NAME is a key of INPUTS.
"""

import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msprime
import numpy as np
from numpy.typing import NDArray

Calls = NDArray[np.uint8]
MISSING = 3


def write_bed(path: Path, samples: int, variants: Iterable[Calls]) -> None:
    """Writes ALT counts as PLINK files. The number of samples is a multiple of four."""
    codes = np.array([3, 2, 0, 1], np.uint8)
    path.with_suffix(".fam").write_text("".join(f"f{i} s{i} 0 0 0 -9\n" for i in range(samples)))
    with path.open("wb") as bed, path.with_suffix(".bim").open("w") as bim:
        bed.write(b"\x6c\x1b\x01")
        for index, calls in enumerate(variants):
            a, b, c, d = codes[calls].reshape(-1, 4).T
            bed.write((a | b << 2 | c << 4 | d << 6).tobytes())
            bim.write(f"1\tv{index}\t0\t{1000 * (index + 1)}\tA\tG\n")


def array(path: Path, samples: int, variants: int, missing: float = 0) -> None:
    """Common variants with no linkage, which is the hardest case for argkin's kernel."""
    rng = np.random.default_rng(1)

    def draw() -> Iterator[Calls]:
        for frequency in rng.uniform(0.05, 0.5, variants):
            calls = (rng.random((2, samples), np.float32) < frequency).sum(0, np.uint8)
            calls[rng.choice(samples, rng.binomial(samples, missing), replace=False)] = MISSING
            yield calls

    write_bed(path, samples, draw())


def sequence(path: Path) -> None:
    """Every variant of 5,000 people from a growing population, so that most are rare."""
    growth = msprime.Demography()
    growth.add_population(initial_size=5e5, growth_rate=0.01)
    growth.add_population_parameters_change(400, initial_size=1e4, growth_rate=0)
    arg = msprime.sim_ancestry(
        5000, demography=growth, sequence_length=3.5e6, recombination_rate=1e-8, random_seed=1
    )
    sites = msprime.sim_mutations(arg, rate=1.25e-8, random_seed=2).variants(copy=False)
    calls = ((site.genotypes > 0).reshape(-1, 2).sum(1, np.uint8) for site in sites)
    write_bed(path, 5000, calls)


def converted(path: Path, *flags: str) -> None:
    """missing.bed, which is made first, in another format."""
    source, out = path.with_name("missing"), path.with_name(path.name.split(".")[0])
    subprocess.run(["plink2", "--silent", "--bfile", source, *flags, "--out", out], check=True)


INPUTS: dict[str, Callable[[Path], None]] = {
    "complete.bed": lambda path: array(path, 5000, 50_000),
    "missing.bed": lambda path: array(path, 5000, 50_000, 0.01),
    "few.bed": lambda path: array(path, 200, 500_000, 0.01),
    "many.bed": lambda path: array(path, 20_000, 10_000, 0.01),
    "sequence.bed": sequence,
    "packed.pgen": lambda path: converted(path, "--make-pgen"),
    "text.vcf.gz": lambda path: converted(path, "--export", "vcf", "bgz", "id-paste=iid"),
    "binary.bcf": lambda path: converted(path, "--export", "bcf", "id-paste=iid"),
}

if __name__ == "__main__":
    INPUTS[sys.argv[2]](Path(sys.argv[1]) / sys.argv[2])
