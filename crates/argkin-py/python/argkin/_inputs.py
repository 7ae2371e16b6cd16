"""Data in memory, held for one call under the names that stand in for paths."""

import os
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from . import _argkin, _frames, _ids, _tskit
from ._data import Alignment, Genotypes, Matrix, Trees
from ._errors import InputError

_FATHERS = {"father", "sire", "pat"}
_OF_GENOTYPES = {"grm", "gwas", "limu", "phylo"}
_OF_SEQUENCES = {"limu", "phylo"}
_LISTS = {"ids", "keep", "males", "fit_on", "must_keep", "prefer"}
_VALUES = {"pheno", "covar", "labels"}


def is_path(value: object) -> bool:
    """Whether this names a file."""
    return isinstance(value, str | os.PathLike)


class Inputs:
    """The data of one call."""

    def __init__(self, call: _argkin.Call, command: str, options: Mapping[str, Any]) -> None:
        self._call, self._command, self._options = call, command, options
        self._paths: dict[int, tuple[object, str]] = {}
        self._unnamed: int | None = None
        self._order: _ids.Ids | None = None
        self.factors: list[str] = []
        """The covariates that pandas knows to be categories."""

    def sources(self, name: str, given: Any) -> list[str]:
        """The words for one source, a list of them, or a mapping from chromosomes to them."""
        if name in ("source", "alignment") and self._command in _OF_SEQUENCES:
            given = Alignment(given) if isinstance(given, Mapping) else given
        if isinstance(given, Mapping) and not isinstance(given, Alignment):
            return [f"{key}={self._source(f'{name} {key}', part)}" for key, part in given.items()]
        if isinstance(given, list | tuple) and len(given) != 1:
            return [self._source(f"{name} {at}", part) for at, part in enumerate(given, 1)]
        return [self._source(name, given[0] if isinstance(given, list | tuple) else given)]

    def _source(self, name: str, value: Any) -> str:
        if is_path(value):
            return os.fsdecode(value)
        # One name for each object lets the command refuse an input that is given twice.
        if id(value) not in self._paths:
            self._paths[id(value)] = value, self._hold(name, value)
        return self._paths[id(value)][1]

    def _hold(self, name: str, value: Any) -> str:
        if _tskit.is_tree_sequence(value):
            return self._call.tree_sequence(name, lambda: _tskit.arrays(value))
        if isinstance(value, Trees | Alignment):
            text = value.text if isinstance(value, Trees) else value.to_fasta()
            return self._call.text(name, text.encode())
        if isinstance(value, pd.DataFrame | np.ndarray):
            is_tested = name.startswith("source") and self._command in _OF_GENOTYPES
            if is_tested or name == "alignment":
                value = Genotypes(value)
            elif isinstance(value, np.ndarray):
                value = Matrix(value) if len(set(value.shape)) == 1 else Genotypes(value)
            elif _FATHERS.intersection(str(label).lower() for label in value.columns):
                return self._call.table(name, ".fam", *_frames.plain(value))
            elif value.index.equals(value.columns):
                value = Matrix(value)
            elif self._command == "prune":
                return self._call.table(name, "", *_frames.plain(value))
            else:
                value = Genotypes(value)
        if not isinstance(value, Matrix | Genotypes):
            raise TypeError(
                f"{name} is of type {type(value).__name__}; give a path, a tskit.TreeSequence, an "
                "array, a data frame, or an argkin Matrix, Genotypes, Alignment or Trees"
            )
        if _is_unnamed(value.ids):
            self._count_rows(name, len(value.ids))
        if name == "source" and self._options.get("ids") is None:
            self._order = value.ids, value.fids
        hold = self._call.matrix if isinstance(value, Matrix) else self._call.genotypes
        return hold(name, value._parts())

    def _count_rows(self, name: str, rows: int) -> None:
        if self._unnamed not in (None, rows):
            raise InputError(
                f"<{name}>: it has {rows} rows and no IDs, and an earlier input has "
                f"{self._unnamed}; give both their IDs"
            )
        self._unnamed = rows

    def files(self, name: str, given: Any, repeats: bool) -> list[str]:
        """The words for a flag that takes a table or a list."""
        if repeats and isinstance(given, list | tuple) and not any(map(_is_number, given[:1])):
            return [self._file(f"{name} {at}", name, each) for at, each in enumerate(given, 1)]
        return [self._file(name, name, given)]

    def _file(self, name: str, flag: str, value: Any) -> str:
        if is_path(value) or _tskit.is_tree_sequence(value):
            return self._source(name, value)
        if isinstance(value, Mapping):
            value = pd.Series(value)
        has_weights = isinstance(value, pd.Series) and not _ids.is_positions(value.index)
        has_weights = has_weights and value.dtype.kind in "iufb"
        if flag in _VALUES or flag == "prefer" and (has_weights or isinstance(value, pd.DataFrame)):
            table = self._values(name, flag, value)
        elif flag in _LISTS and isinstance(value, pd.DataFrame):
            ids = _frames.take_ids(value, name)[0]
            if ids is None:
                raise InputError(f"<{name}>: it has no IDs; put them in the index or a column IID")
            table = _frames.of_samples(ids)
        elif flag in _LISTS:
            table = _frames.of_samples(_ids.split(value, name))
        elif flag in ("extract", "exclude") and not isinstance(value, pd.DataFrame):
            table = ["id"], [_ids.texts(value, name)]
        else:
            table = _frames.plain(pd.DataFrame(value))
        return self._call.table(name, "", *table)

    def _values(self, name: str, flag: str, value: Any) -> _frames.Table:
        if isinstance(value, pd.Series):
            value = value.to_frame(flag if value.name is None else value.name)
        ids, frame = _frames.take_ids(pd.DataFrame(value), name)
        if _ids.is_positions(frame.columns):
            frame = frame.set_axis([f"{flag}_{at + 1}" for at in range(frame.shape[1])], axis=1)
        adjusted = ",".join(map(str, np.atleast_1d(self._options.get("adjust", [])))).split(",")
        for label, dtype in frame.dtypes.items():
            if isinstance(dtype, pd.CategoricalDtype) and (flag == "covar" or label in adjusted):
                self.factors.append(str(label))
        return _frames.of_samples(ids or self._by_position(name, len(frame)), frame)

    def _by_position(self, name: str, rows: int) -> _ids.Ids:
        remedy = "give a Series or DataFrame with the IDs in its index, or in a column IID"
        if self._order is None:
            raise InputError(f"<{name}>: its rows have no IDs to join the samples by; {remedy}")
        if rows != len(self._order[0]):
            raise InputError(
                f"<{name}>: its {rows} rows have no IDs, and the source has "
                f"{len(self._order[0])} samples; {remedy}"
            )
        if not _is_unnamed(self._order[0]):
            raise InputError(
                f"<{name}>: its rows have no IDs, and the source has its own; if they are in the "
                "source's order, give pandas.Series(values, index=source.ids), or such a DataFrame"
            )
        return self._order


def _is_number(value: object) -> bool:
    return isinstance(value, Real)


def _is_unnamed(ids: list[str]) -> bool:
    return ids[:1] == _ids.unnamed(1) and ids == _ids.unnamed(len(ids))
