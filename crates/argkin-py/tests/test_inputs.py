"""IDs join the right people, and bad data is refused."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import argkin

AWKWARD = ["007", "7", "7.0", "NA", "1e3", "Anne Marie", "a,b", 'say "x"', "a\tb", "#1", "é", "id"]


def predictions(source, pheno, **options):
    return argkin.blup(source, pheno, variances=[1, 1], **options).values["breeding_value"]


def test_awkward_ids_survive(calls):
    calls, y = calls[:12], np.arange(12) / 7
    genotypes = argkin.Genotypes(calls, AWKWARD)
    found = predictions(genotypes, pd.Series(y, index=AWKWARD)[::-1])
    assert list(found.index) == AWKWARD
    assert_array_equal(found, predictions(calls, y))
    assert argkin.grm(genotypes, keep={"007", "a,b", "Anne Marie"}).ids == [
        "007",
        "Anne Marie",
        "a,b",
    ]
    assert argkin.grm(calls, ids=AWKWARD).ids == AWKWARD


def test_families_tell_equal_iids_apart(calls):
    ids = pd.MultiIndex.from_product([["F1", "F2"], list("abcde")], names=["FID", "IID"])
    matrix, y = argkin.grm(pd.DataFrame(calls[:10], index=ids)), np.arange(10) / 7
    assert (matrix.ids[5], matrix.fids[5]) == ("a", "F2")
    table = pd.DataFrame({"y": y}, index=ids)[::-1]
    for pheno in (table, table.reset_index()):
        found = predictions(matrix, pheno)
        assert found.index.equals(ids)
        assert_array_equal(found, predictions(np.asarray(matrix), y))


def test_ids_may_be_a_column_and_values_may_be_missing(matrix, height):
    frame = pd.DataFrame({"height": height.to_numpy(), "Sample": matrix.ids}).astype(
        {"height": "Float64"}
    )
    frame.loc[:9, "height"] = pd.NA
    assert_array_equal(predictions(matrix, frame[::-1]), predictions(matrix, height[10:]))


def test_a_column_of_ids_wins_over_an_index_of_record_numbers(calls):
    genotypes, y = argkin.Genotypes(calls, range(40)), np.arange(40) / 7
    records = pd.DataFrame({"id": range(40), "y": y})[::-1].reset_index(drop=True)
    assert_array_equal(predictions(genotypes, records.rename_axis("record")), predictions(calls, y))


def test_a_categorical_column_to_adjust_for_is_a_factor(matrix, height):
    traits = height.to_frame().assign(herd=pd.Categorical([1, 2, 3] * 20))
    (fit,) = argkin.reml(matrix, traits, adjust="herd").fits
    assert [each["name"] for each in fit["traits"][0]["fixed_effects"][1:]] == ["herd=2", "herd=3"]


@pytest.mark.parametrize("dtype", ["category", "Int64", "float64", object])
def test_whole_levels_keep_their_spelling_beside_missing_ones(matrix, height, dtype):
    herds = pd.Series([1, 2, 3, None] * 15, index=height.index, dtype=object).astype(dtype)
    traits = height.to_frame().assign(herd=herds)
    (fit,) = argkin.reml(matrix, traits, adjust="herd", factor="herd").fits
    assert [each["name"] for each in fit["traits"][0]["fixed_effects"][1:]] == ["herd=2", "herd=3"]
    assert fit["traits"][0]["records"] == 45


def test_rows_with_no_ids_are_never_joined_in_silence(ts, matrix, height, calls):
    y = height.to_numpy()
    named = pd.Series(y, index=matrix.ids)
    assert_array_equal(predictions(matrix, named), predictions(matrix, height))
    for source, pheno, options, message in [
        (ts, y, {}, "no IDs to join"),
        (matrix, y, {}, "index=source.ids"),
        (matrix, y[1:], {}, "59 rows have no IDs"),
        (matrix, y, {"ids": matrix.ids[::-1]}, "no IDs to join"),
        (matrix, pd.Series(y)[::-1], {}, "bare numbers"),
        (np.asarray(matrix), height, {}, "row_0"),
        (ts, height, {"component": np.asarray(matrix)}, "no ID in common"),
        (calls, y[:40], {"component": np.eye(60)}, "an earlier input has 40"),
        (matrix, height.set_axis(np.arange(60.0)), {}, "0.0 is no name"),
    ]:
        with pytest.raises(argkin.InputError, match=message):
            argkin.reml(source, pheno, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: argkin.grm(np.array([[0, 3], [1, 1]])), "has the call 3"),
        (lambda: argkin.grm(np.array([[0, 0.5], [1, 1]])), "0.5 is no call"),
        (lambda: argkin.grm(np.array([[0, 256], [1, 1]])), "256 is no call"),
        (lambda: argkin.grm(np.zeros((0, 0))), "a row for each ID"),
        (lambda: argkin.grm(argkin.Genotypes([[2], [0]], haploid=True)), "from 0 to 1"),
        (lambda: argkin.Genotypes([[2], [0]], ["a"]), "1 IDs do not fit 2 rows"),
        (lambda: argkin.grm(argkin.Genotypes([[2], [0]], ["a", "a"])), '"a"'),
        (lambda: argkin.pca(np.array([[1, 0.5], [0.2, 1]])), "symmetric"),
        (lambda: argkin.pca(np.array([[1, np.nan], [0.2, 1]])), "finite"),
        (lambda: argkin.pca([np.eye(3), np.eye(3)]), "not merged"),
        (lambda: argkin.reml(argkin.Matrix(np.eye(3), kind="king"), [1, 2, 4]), "not a covariance"),
        (lambda: argkin.egrm(np.eye(3)), "<source>: this is another kind of data"),
        (lambda: argkin.grm(np.eye(3), keep=[True, False, True]), "True is no name"),
        (lambda: argkin.grm(np.eye(3), keep=[]), "no sample is listed"),
    ],
)
def test_bad_data_is_refused(call, message):
    with pytest.raises(argkin.Error, match=message):
        call()


def test_a_tree_sequence_may_not_count_twice(ts):
    with pytest.raises(argkin.InputError, match="<source 1>: this input is given twice"):
        argkin.egrm([ts, ts])
