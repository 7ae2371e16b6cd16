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
from pathlib import Path

import numpy as np
import pandas as pd

import argkin
from argkin import _argkin
from argkin._options import SimArg


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def command(line: str) -> None:
    if _argkin.main(["argkin", "--quiet", *line.split()]) != 0:
        sys.exit(f"argkin {line} failed")


Jobs = dict[str, Callable[[], object]]
"""Command lines, and the calls that do the same."""


def human_jobs(individuals: int, length: float) -> Jobs:
    cohort: SimArg = {"individuals": individuals, "length": length, "seed": 1}
    bare = argkin.sim.arg(**cohort, output="bare.trees")
    ts = argkin.sim.mutations(bare, mutation_rate=1e-8, seed=1, output=["a.trees", "a.bed"])
    matrix, height = argkin.egrm(ts), argkin.sim.trait(ts, seed=1)
    matrix.save("k.npy")
    height.to_csv("y.tsv", sep="\t")
    rows = (each.genotypes.astype(np.int8) for each in ts.variants(copy=False))
    calls = argkin.Genotypes(np.array([row[::2] + row[1::2] for row in rows]).T, matrix.ids)
    print(f"{individuals} individuals, {ts.num_trees} trees, {ts.num_sites} variants")
    return {
        "egrm a.trees -o out.npy": lambda: argkin.egrm(ts),
        "grm a.bed -o out.npy": lambda: argkin.grm(calls),
        "pca a.trees -o out.eigenvec": lambda: argkin.pca(ts),
        "reml k.npy --pheno y.tsv -o out.json": lambda: argkin.reml(matrix, height),
        "blup k.npy --pheno y.tsv -o out.tsv": lambda: argkin.blup(matrix, height),
        "gwas a.bed --grm k.npy --pheno y.tsv -o out.tsv": lambda: argkin.gwas(
            calls, height, grm=matrix
        ),
        f"sim arg --individuals {individuals} --length {length} --seed 1 -o out.trees": lambda: (
            argkin.sim.arg(**cohort)
        ),
        "sim mutations bare.trees --mutation-rate 1e-8 --seed 1 -o out.trees": lambda: (
            argkin.sim.mutations(bare, mutation_rate=1e-8, seed=1)
        ),
        "sim trait a.trees --seed 1 -o out.tsv": lambda: argkin.sim.trait(ts, seed=1),
    }


def family_jobs(size: int) -> Jobs:
    argkin.sim.pedigree(generations=3, size=size, seed=1, output="f.pairs")
    pairs = pd.read_csv("f.pairs", sep=r"\s+", header=None, dtype={0: str, 1: str})
    print(f"{3 * size} relatives, {len(pairs)} pairs")
    return {
        f"sim pedigree --generations 3 --size {size} --seed 1 -o out.fam": lambda: (
            argkin.sim.pedigree(generations=3, size=size, seed=1)
        ),
        "prune f.pairs --cutoff 0.0884 -o out": lambda: argkin.prune(pairs, cutoff=0.0884),
    }


def microbe_jobs(strains: int) -> Jobs:
    tree = argkin.sim.arg(individuals=strains, ploidy=1, length=1, seed=1, output="s.trees")
    evolve = partial(argkin.sim.alignment, tree, sites=100 * strains, rate=2e-6, seed=1)
    core = evolve()
    Path("s.fasta").write_text("".join(f">{name}\n{core[name]}\n" for name in core))
    growth, trees = argkin.sim.trait(core, seed=1), argkin.phylo(core, model="JC69")
    growth.to_csv("s.tsv", sep="\t")
    Path("s.nex").write_text(trees.text)
    print(f"{strains} strains, {100 * strains} sites")
    return {
        f"sim alignment s.trees --sites {100 * strains} --rate 2e-6 --seed 1 -o out.fasta": evolve,
        "phylo s.fasta --model JC69 -o out.nex": lambda: argkin.phylo(core, model="JC69"),
        "limu s.fasta --trees s.nex --pheno s.tsv -o out.tsv": lambda: argkin.limu(
            core, growth, trees=trees
        ),
    }


def main(folder: str, individuals: str, length: str, runs: str) -> None:
    os.chdir(folder)
    size = int(individuals)
    jobs = human_jobs(size, float(length)) | family_jobs(10 * size) | microbe_jobs(size // 10)
    for line, function in jobs.items():
        times = [(seconds(partial(command, line)), seconds(function)) for _ in range(int(runs))]
        rust, python = np.min(times, axis=0)
        name = " ".join(line.split()[: 2 if line.startswith("sim") else 1])
        print(f"{name}\t{rust * 1e3:.1f} ms\t{python * 1e3:.1f} ms\t{python / rust - 1:+.0%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
