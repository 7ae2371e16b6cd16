"""What the Python functions cost over the Rust commands that they call.

Rust's time is the command line's, called in this process on files in FOLDER, which should be in
memory. Python's starts from objects and ends with objects. Each is the least of several runs.

    python crates/argkin-py/benches/overhead.py FOLDER INDIVIDUALS LENGTH RUNS
"""

import os
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import argkin
from argkin import _argkin


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def command(line: str) -> None:
    if _argkin.main(["argkin", "--quiet", *line.split()]) != 0:
        sys.exit(f"argkin {line} failed")


def main(folder: str, individuals: str, length: str, runs: str) -> None:
    os.chdir(folder)
    ts = argkin.sim.arg(
        individuals=int(individuals),
        length=float(length),
        mutation_rate=1e-8,
        seed=1,
        output=["a.trees", "a.bed"],
    )
    matrix, height = argkin.egrm(ts), argkin.sim.trait(ts, seed=1)
    matrix.save("k.npy")
    height.to_csv("y.tsv", sep="\t")
    rows = (each.genotypes.astype(np.int8) for each in ts.variants(copy=False))
    calls = argkin.Genotypes(np.array([row[::2] + row[1::2] for row in rows]).T, matrix.ids)
    jobs: dict[str, Callable[[], object]] = {
        "egrm a.trees -o out.npy": lambda: argkin.egrm(ts),
        "grm a.bed -o out.npy": lambda: argkin.grm(calls),
        "pca a.trees -o out.eigenvec": lambda: argkin.pca(ts),
        "reml k.npy --pheno y.tsv -o out.json": lambda: argkin.reml(matrix, height),
        "gwas a.bed --grm k.npy --pheno y.tsv -o out.tsv": lambda: argkin.gwas(
            calls, height, grm=matrix
        ),
    }
    print(f"{individuals} individuals, {ts.num_trees} trees, {ts.num_sites} variants")
    for line, function in jobs.items():
        times = [(seconds(partial(command, line)), seconds(function)) for _ in range(int(runs))]
        rust, python = np.min(times, axis=0)
        name = line.split()[0]
        print(f"{name}\t{rust * 1e3:.1f} ms\t{python * 1e3:.1f} ms\t{python / rust - 1:+.0%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
