"""Results against NumPy and tskit, to more digits than a file would hold."""

import numpy as np
import pandas as pd
import pytest
import tskit
from numpy.testing import assert_allclose, assert_array_equal

import argkin


def test_the_egrm_is_the_sum_over_branches(ts):
    ts = ts.keep_intervals([[0, 3e4]]).trim()
    n, total, area = ts.num_samples, 0, 0
    for tree in ts.trees():
        for node in set(tree.nodes()) - {tree.root}:
            below = np.isin(np.arange(n), list(tree.samples(node)))
            p, weight = below.mean(), tree.span * tree.branch_length(node)
            total += weight * np.outer(below - p, below - p) / (p * (1 - p))
            area += weight
    assert_allclose(argkin.egrm(ts, ploidy=1), total / area, atol=1e-12)


@pytest.mark.parametrize("dtype", [np.int8, np.int64, np.float32])
@pytest.mark.parametrize("order", ["C", "F"])
def test_the_grm_of_an_array_with_missing_calls(calls, dtype, order):
    is_missing = np.random.default_rng(1).random(calls.shape) < 0.05
    known = np.where(is_missing, np.nan, calls)
    p = np.nanmean(known, axis=0) / 2
    centred = np.nan_to_num(known - 2 * p)
    given = np.array(
        known if dtype == np.float32 else np.where(is_missing, -9, calls), dtype, order=order
    )
    expected = centred @ centred.T / (2 * p * (1 - p)).sum()
    # A dense GRM is summed in single precision, and an operator's product in double.
    assert_allclose(argkin.grm(given, method="vanraden1"), expected, atol=2e-6 * expected.max())
    operator = argkin.linear_operator(given, method="vanraden1")
    assert_allclose(operator @ np.eye(len(calls)), expected, atol=1e-12)


def test_blup_solves_the_mixed_model(matrix, height):
    k, y = np.asarray(matrix), height.to_numpy()
    inverse = np.linalg.inv(2 * k + 3 * np.eye(len(y)))
    mean = inverse.sum(axis=0) @ y / inverse.sum()
    found = argkin.blup(matrix, height, variances=[2, 3]).values["breeding_value"]
    assert_allclose(found, 2 * k @ inverse @ (y - mean), atol=1e-11)


def test_gwas_with_no_matrix_is_least_squares(calls):
    y = np.cos(np.arange(len(calls)))
    names = [f"rs{at}" for at in range(150)]
    genotypes = argkin.Genotypes(
        calls, variants=names, chromosomes=[2] * 150, positions=range(150), effect_alleles="T" * 150
    )
    found = argkin.gwas(genotypes, y, no_grm=True, exclude=names[:5])
    assert_allclose(found["beta"], [np.polyfit(x, y, 1)[0] for x in calls.T[5:]], atol=1e-11)
    assert list(found.iloc[0, :4]) == ["rs5", "2", 5, "T"]


def test_pca_finds_the_eigenvalues(matrix):
    expected = np.linalg.eigvalsh(matrix)[:-4:-1]
    assert_allclose(argkin.pca(matrix.to_frame(), k=3).eigenvalues, expected, rtol=1e-8)


def test_the_operator_multiplies_as_the_matrix_does(ts, matrix):
    block = np.random.default_rng(1).normal(size=(70, 60)).T
    operator, k = argkin.linear_operator(ts), np.asarray(matrix)
    assert operator.ids == matrix.ids
    assert_allclose(operator @ block, k @ block, atol=1e-11)
    assert_allclose(operator.T @ (1j * block[:, 0]), 1j * k @ block[:, 0], atol=1e-11)


def test_pruning_a_frame_of_pairs():
    pairs = pd.DataFrame({"ID1": ["007", "7"], "ID2": ["7", "bo"], "kinship": [0.25, 0.25]})
    assert list(argkin.prune(pairs, degree=1).remove) == ["7"]
    weights = pd.Series({"007": 1.0, "7": 5.0, "bo": 1.0})
    assert list(argkin.prune(pairs, degree=1, prefer=weights).keep) == ["7"]


def test_a_tree_sequence_keeps_its_names_and_metadata(ts):
    tables, names = ts.dump_tables(), [f"{at:03}" for at in range(60)]
    tables.metadata_schema = tables.individuals.metadata_schema = (
        tskit.MetadataSchema.permissive_json()
    )
    tables.metadata = {"study": "é"}
    tables.reference_sequence.data = "ACGT"
    tables.individuals.packset_metadata([f'{{"name":"{name}"}}'.encode() for name in names])
    named = tables.tree_sequence()
    assert argkin.egrm(named).ids == names
    argkin.sim.mutations(named).dump_tables().assert_equals(tables)


def test_a_frame_for_a_map_weighs_by_genetic_length(ts):
    flat_then_none = pd.DataFrame(
        {"position": [0, 1e5, 4e5], "rate": [1, 0, 0], "cM": [0, 0.1, 0.1]}
    )
    assert_allclose(
        argkin.egrm(ts, map=flat_then_none), argkin.egrm(ts, region=(0, 1e5)), atol=1e-12
    )


def test_a_matrix_is_viewed_and_outlives_its_owner(ts, matrix):
    own = argkin.egrm(ts)
    view = np.asarray(own)
    assert view is own.values and not view.flags.owndata
    assert np.shares_memory(own.to_frame().to_numpy(), view)
    assert not np.shares_memory(np.array(own), view)
    del own
    argkin.egrm(ts, alpha=0)
    assert_array_equal(view, matrix)
