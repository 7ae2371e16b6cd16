"""The kinds of data that NumPy, pandas and tskit have no type for."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _argkin, _ids
from ._errors import InputError


def _name_rows(values: object, ids: Iterable[Any] | None, rows: int, name: str) -> _ids.Ids:
    if ids is not None:
        named: _ids.Ids | None = _ids.split(ids, name)
    else:
        named = _ids.of_rows(values.index, name) if isinstance(values, pd.DataFrame) else None
    if named is not None and len(named[0]) != rows:
        raise InputError(f"<{name}>: {len(named[0])} IDs do not fit {rows} rows; give one for each")
    return named or (_ids.unnamed(rows), None)


class Matrix:
    """A symmetric matrix over named samples, which `numpy.asarray` views without a copy.

    `ids` are IIDs or pairs of FID and IID; by default they are a data frame's index.
    `kind` is one of egrm, vargrm, tmrca, grm, king, pedigree, kinship and unknown.
    """

    values: NDArray[np.float64]
    ids: list[str]
    """The IID of each row and column."""
    fids: list[str] | None
    """Their FIDs, if any has one."""
    kind: str
    weight: float | None
    """How much genome it averages over: its weight in a merge."""
    settings: dict[str, Any]
    """How it was computed."""
    variance: "Matrix | None"
    """An eGRM's varGRM, if that was asked for."""
    notes: list[str]
    """What the command line would print."""

    def __init__(
        self,
        values: ArrayLike,
        ids: Iterable[Any] | None = None,
        *,
        kind: str = "unknown",
        weight: float | None = None,
    ) -> None:
        self.values = np.asarray(values, dtype=np.float64)
        if self.values.ndim != 2 or len(set(self.shape)) != 1:
            raise InputError(f"<matrix>: its shape is {self.shape}; give a square")
        if isinstance(values, pd.DataFrame) and not values.index.equals(values.columns):
            raise InputError("<matrix>: its rows and columns differ; label and order them alike")
        self.ids, self.fids = _name_rows(values, ids, len(self), "matrix")
        self.kind, self.weight = kind, weight
        self.settings, self.variance, self.notes = {}, None, []

    @property
    def shape(self) -> tuple[int, ...]:
        """The numbers of rows and columns."""
        return self.values.shape

    def __len__(self) -> int:
        return len(self.values)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype, copy=copy)

    def __repr__(self) -> str:
        return f"<argkin.Matrix: {self.kind} of {len(self)} samples>"

    def to_frame(self) -> pd.DataFrame:
        """The same memory as a data frame, with the IDs on both axes."""
        labels = _ids.index(self.ids, self.fids)
        return pd.DataFrame(self.values, index=labels, columns=labels, copy=False)

    def save(self, path: str | os.PathLike[str]) -> list[Path]:
        """Writes the format that the extension picks, as `-o` does, and returns the files."""
        return _argkin.save_matrix(self._parts(), json.dumps(self.settings), path)

    def _parts(self) -> dict[str, Any]:
        return {**vars(self), "values": np.require(self.values, np.float64, ["C", "A"])}


class Genotypes:
    """Allele counts, with a row for each sample and a column for each variant.

    A call is 0, 1 or 2 (0 or 1 if `haploid`); NaN or a negative number is missing. An int8 array
    in either order is not copied. `ids` and `variants` default to a data frame's labels. Variants
    are on chromosome 1 at position 0, and count allele "1" against "0", unless told otherwise.
    """

    calls: NDArray[np.int8]
    ids: list[str]
    fids: list[str] | None
    variants: list[str]

    def __init__(
        self,
        calls: ArrayLike,
        ids: Iterable[Any] | None = None,
        *,
        variants: Iterable[str | int] | None = None,
        chromosomes: Iterable[str | int] | None = None,
        positions: Iterable[int] | None = None,
        effect_alleles: Iterable[str] | None = None,
        other_alleles: Iterable[str] | None = None,
        haploid: bool = False,
    ) -> None:
        self.calls = _counts(calls)
        rows, count = self.calls.shape
        self.ids, self.fids = _name_rows(calls, ids, rows, "genotypes")
        if variants is None and isinstance(calls, pd.DataFrame):
            variants = None if _ids.is_positions(calls.columns) else calls.columns

        def column(values: Iterable[Any] | None, name: str) -> list[str] | None:
            listed = None if values is None else _ids.texts(values, name)
            if listed is not None and len(listed) != count:
                raise InputError(f"<{name}>: {len(listed)} do not fit {count} variants")
            return listed

        self.variants = column(variants, "variants") or [f"variant_{at}" for at in range(count)]
        self.chromosomes = column(chromosomes, "chromosomes")
        places = column(positions, "positions")
        if places and not all(map(str.isdecimal, places)):
            raise InputError("<positions>: give whole numbers of 0 or more")
        self.positions = None if places is None else list(map(int, places))
        self.effect_alleles = column(effect_alleles, "effect_alleles")
        self.other_alleles = column(other_alleles, "other_alleles")
        self.haploid = haploid

    def __repr__(self) -> str:
        return f"<argkin.Genotypes: {len(self.ids)} samples, {len(self.variants)} variants>"

    def _parts(self) -> dict[str, Any]:
        by_variant = self.calls.flags.f_contiguous
        calls = np.ascontiguousarray(self.calls.T if by_variant else self.calls)
        return {**vars(self), "calls": calls, "by_variant": by_variant}


def _counts(calls: ArrayLike) -> NDArray[np.int8]:
    if isinstance(calls, pd.DataFrame) and not all(isinstance(t, np.dtype) for t in calls.dtypes):
        if not all(map(pd.api.types.is_numeric_dtype, calls.dtypes)):
            raise InputError("<genotypes>: a column is not numbers; put the IDs in the index")
        calls = calls.to_numpy(dtype=np.float64, na_value=np.nan)
    if np.ma.is_masked(calls):
        calls = np.ma.filled(np.ma.asarray(calls).astype(np.float64), np.nan)
    given = np.asarray(calls)
    if given.ndim != 2 or given.dtype.kind not in "biuf":
        raise InputError("<genotypes>: give numbers, by sample and then by variant")
    if given.dtype == np.int8:
        return given
    with np.errstate(invalid="ignore"):
        counts: NDArray[np.int8] = given.astype(np.int8)
    changed = counts != given
    odd = given[changed]
    if (odd >= 0).any():
        raise InputError(
            f"<genotypes>: {odd[odd >= 0][0]} is no call; count alleles as 0, 1 or 2, and write "
            "NaN or a negative number for a missing call"
        )
    counts[changed] = -1
    return counts


class Alignment(dict[str, str]):
    """Aligned sequences by name."""

    def to_fasta(self) -> str:
        """The sequences as FASTA."""
        for name in _ids.texts(self, "alignment"):
            if name.split() != [name]:
                raise InputError(f"<alignment>: the name {name!r} is not one word; rename it")
        return "".join(f">{name}\n{sequence}\n" for name, sequence in self.items())


@dataclass(frozen=True, eq=False)
class Trees:
    """Phylogenies, as the text of a Newick or NEXUS file."""

    text: str = field(repr=False)
    trace: pd.DataFrame | None = field(default=None, repr=False)
    """For sampled trees, the chains' parameters at each."""
    notes: list[str] = field(default_factory=list)
    """What the command line would print."""
