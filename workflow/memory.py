"""The megabytes that each kind of job asks for, from the cohort's size and its files' sizes."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

# On a cluster, Snakemake itself runs inside each job.
RUNNER_MB = 400
BASE_MB = 600

# What an open genealogy takes, for each byte of its file. Relate's are streamed.
EXPANSION = {".tsz": 12.0, ".argn": 6.0, ".anc": 0.0, ".gz": 0.0}


def rows(description: str) -> int:
    """The matrix's number of rows, from a file that `argkin info` wrote."""
    found = re.search(r"^matrix memory:.* for ([\d,]+) rows?$", Path(description).read_text(), re.M)
    if found is None:
        raise ValueError(f"{description} does not give the number of rows; delete it")
    return int(found[1].replace(",", ""))


def opened(genealogies: Iterable[str]) -> list[float]:
    """The bytes that each genealogy takes while it is open."""
    paths = map(Path, genealogies)
    return [EXPANSION.get(path.suffix, 2.5) * path.stat().st_size for path in paths]


def megabytes(size: float, attempt: int) -> int:
    """The request for a job that holds `size` bytes."""
    return RUNNER_MB + attempt * (BASE_MB + int(size / 1e6))


@dataclass(frozen=True)
class Cohort:
    """The bytes that jobs hold."""

    n: int
    threads: int

    @property
    def triangle(self) -> float:
        return 4.0 * self.n**2

    @property
    def working(self) -> float:
        """Clade graphs or blocks of genotypes, and KING's counts."""
        return self.n * (45e3 + 3e3 * self.threads)

    def part(self, parts: int, band_mb: int) -> float:
        """An entry takes up to twice its 8 bytes, and the largest part is under twice the mean."""
        return self.working + min(4 * self.triangle / parts, 1e6 * band_mb)

    def merge(self, matrices: int) -> float:
        """The names of each matrix are read, and the entries stream."""
        return self.n * (2e3 + 20 * matrices)

    def dense(self, triangles: float) -> float:
        return self.working + triangles * self.triangle

    def matrix_free(self, files: Iterable[str], genealogies: bool) -> float:
        """Clades take about what their tables do, and calls up to twice what a .bed does."""
        if genealogies:
            return self.working + sum(opened(files))
        paths = list(map(Path, files))
        packed = sum(path.stat().st_size * (1 if path.suffix == ".bed" else 5) for path in paths)
        return self.working + 2 * packed
