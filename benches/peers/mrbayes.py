"""Prints the seconds that MrBayes takes for as many effective samples as `argkin phylo` gave.

Usage: mrbayes.py ALIGNMENT TREES GENERATIONS, where TREES is argkin's output under the uniform
prior and the binary model or JC69. MrBayes runs one unheated chain, and starts from argkin's last
tree, so that it pays for no burn-in. Both are judged by the least effective sample size of the
log-likelihood, the root's age and the tree's length. MrBayes uses its own likelihood code: with
Debian's BEAGLE, its log-likelihood for DNA soon jumps to half its true value.
"""

import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SAMPLES = 4000


def effective_size(values: NDArray[np.float64]) -> float:
    """By Geyer's initial monotone sequence, on the ranks."""
    ranks = values.argsort().argsort() - (len(values) - 1) / 2
    covariances = np.correlate(ranks, ranks, "full")[len(ranks) - 1 :]
    pairs = (covariances[:-1:2] + covariances[1::2]) / covariances[0]
    time = 2 * np.minimum.accumulate(pairs).clip(0).sum() - 1
    return float(len(values) / max(time, 1))


def columns(trace: Path, header_lines: int) -> NDArray[np.float64]:
    """Both programs have those three quantities in the same places."""
    return np.loadtxt(trace, skiprows=header_lines, usecols=(1, 3, 4), unpack=True)


def script(alignment: Path, trees: Path, generations: int) -> str:
    """The data, the starting tree and the commands."""
    records = [record.split() for record in alignment.read_text().split(">")[1:]]
    rows = {name: "".join(lines) for name, *lines in records}
    first = next(iter(rows.values()))
    is_binary = first[0] in "01"
    is_variable = np.ptp([np.frombuffer(row.encode(), np.uint8) for row in rows.values()], axis=0)
    coding = "variable" if is_variable.all() else "all"
    *translation, last, _ = trees.read_text().splitlines()
    matrix = "\n".join(f"{name} {row}" for name, row in rows.items())
    return f"""#NEXUS
begin data; dimensions ntax={len(rows)} nchar={len(first)};
format datatype={"restriction" if is_binary else "dna"}; matrix
{matrix};
end;
{" ".join(translation[1 : len(rows) + 3])}
tree start = {last.split("=")[1]}
end;
begin mrbayes; set autoclose=yes nowarn=yes seed=1 swapseed=1 precision=9 usebeagle=no;
lset {f"coding={coding}" if is_binary else "nst=1"};
prset brlenspr=clock:uniform treeagepr=gamma(1,1) statefreqpr=fixed(equal);
mcmcp nruns=1 nchains=1 ngen={generations} samplefreq={generations // SAMPLES}
  printfreq={generations} checkpoint=no;
startvals tau=start V=start;
mcmc;
end;
"""


if __name__ == "__main__":
    trees = Path(sys.argv[2])
    job = trees.with_name("mrbayes.nex")
    job.write_text(script(Path(sys.argv[1]), trees, int(sys.argv[3])))
    subprocess.run(["mb", job], check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    traces = columns(Path(f"{trees}.log"), 1), columns(Path(f"{job}.p"), 2)
    gaps = (traces[1].mean(axis=1) - traces[0].mean(axis=1)) / traces[0].std(axis=1)
    if abs(gaps).max() > 3:
        sys.exit(f"The programs' means differ by {gaps} standard deviations")
    ours, theirs = (min(map(effective_size, trace)) for trace in traces)
    print(f"ESS {ours:.0f}; MrBayes's {theirs:.0f} in {seconds:.0f} s", file=sys.stderr)
    print(seconds * ours / theirs)
