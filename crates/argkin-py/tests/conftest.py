import subprocess
import sys

import msprime
import numpy as np
import pandas as pd
import pytest

import argkin


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture(scope="session")
def ts():
    trees = msprime.sim_ancestry(
        60, sequence_length=4e5, recombination_rate=2e-8, population_size=1e4, random_seed=1
    )
    return msprime.sim_mutations(
        trees, rate=1e-8, model=msprime.BinaryMutationModel(), random_seed=2
    )


@pytest.fixture(scope="session")
def matrix(ts):
    return argkin.egrm(ts)


@pytest.fixture(scope="session")
def height(matrix):
    rng, n = np.random.default_rng(3), len(matrix)
    root = np.linalg.cholesky(np.asarray(matrix) + np.eye(n))
    return pd.Series(root @ rng.normal(size=n), index=matrix.ids, name="height")


@pytest.fixture(scope="session")
def calls():
    rng = np.random.default_rng(4)
    return rng.binomial(2, rng.uniform(0.2, 0.8, 150), size=(40, 150))


@pytest.fixture(scope="session")
def sequences():
    tree = argkin.sim.arg(individuals=10, ploidy=1, length=1, seed=5)
    return argkin.sim.alignment(tree, rate=1e-5, sites=200, seed=6)


@pytest.fixture
def files(ts, height):
    """The tree sequence and the trait, as a.trees and height.tsv."""
    ts.dump("a.trees")
    height.rename_axis("IID").to_csv("height.tsv", sep="\t")


@pytest.fixture
def cli():
    """Runs the command that the wheel installs."""

    def run(line, code=0):
        words = [sys.executable, "-m", "argkin", *line.split()]
        done = subprocess.run(words, capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done

    return run
