"""Prints the seconds that a Python peer takes, imports left out. Usage: timings.py PEER INPUT."""

import contextlib
import io
import logging
import sys
import time
from collections.abc import Callable

import arg_needle_lib
import dendropy
import egrm
import numpy as np
import tskit
import tszip

import simulate

# The slow peers would take hours, so they are timed on this many trees and on this many more.
FEW_TREES, MORE_TREES = 4, 40


def seconds(work: Callable[[], object]) -> float:
    """The time that `work` takes, with its progress bars hidden."""
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        start = time.perf_counter()
        work()
        return time.perf_counter() - start


def per_tree(path: str, compute: Callable[[tskit.TreeSequence], object]) -> float:
    """The time for each further tree, which leaves out what the peer spends only once."""
    arg = tskit.load(path)

    def on_first(trees: int) -> float:
        part = arg.keep_intervals([[0, arg.at_index(trees).interval.left]]).rtrim()
        return seconds(lambda: compute(part))

    return (on_first(FEW_TREES + MORE_TREES) - on_first(FEW_TREES)) / MORE_TREES


def tskit_matrix(path: str) -> object:
    """tskit's fastest way to the whole matrix."""
    arg = tskit.load(path)
    identity = np.eye(arg.num_samples)
    return arg.genetic_relatedness_vector(identity, mode="branch", span_normalise=False)


def arg_needle_matrix(arg: tskit.TreeSequence) -> object:
    """arg-needle-lib's exact haploid matrix."""
    converted = arg_needle_lib.tskit_to_arg(arg)
    converted.populate_children_and_roots()
    return arg_needle_lib.exact_arg_grm(converted, alpha=-1, diploid=False)


def tskit_pca(path: str, iterations: int) -> object:
    """Ten components of the individuals."""
    arg = tskit.load(path)
    everyone = np.arange(arg.num_individuals)
    return arg.pca(10, individuals=everyone, num_iterations=iterations, random_seed=1)


PEERS: dict[str, Callable[[str], float]] = {
    "tskit": lambda path: seconds(lambda: tskit_matrix(path)),
    "tskit-pca": lambda path: seconds(lambda: tskit_pca(path, 5)),
    "tskit-pca-close": lambda path: seconds(lambda: tskit_pca(path, 30)),
    "egrm": lambda path: per_tree(path, lambda arg: egrm.varGRM_C(arg, var=False)),
    "arg-needle": lambda path: per_tree(path, arg_needle_matrix),
    "msprime": lambda name: seconds(lambda: simulate.benchmark(name).dump("out/peer.trees")),
    "tszip": lambda path: seconds(lambda: tszip.load(path)),
    "dendropy": lambda path: seconds(lambda: dendropy.TreeList.get(path=path, schema="newick")),
}

if __name__ == "__main__":
    logging.disable()
    print(PEERS[sys.argv[1]](sys.argv[2]))
