"""The IDs of samples, to and from pandas."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from ._errors import InputError

Ids = tuple[list[str], list[str] | None]
"""The IIDs, and the FIDs if there are any."""


def texts(values: Iterable[Any], name: str) -> list[str]:
    """Names as text. A float is refused, since it has already lost what told 007 from 7."""
    if isinstance(values, pd.Index | pd.Series | np.ndarray):
        values = values.tolist()
    listed = list(values)
    kinds = set(map(type, listed))
    for kind in kinds:
        if issubclass(kind, bool) or not issubclass(kind, str | int | np.integer):
            example = next(value for value in listed if type(value) is kind)
            raise InputError(f"<{name}>: {example!r} is no name; give text or whole numbers")
    return listed if kinds == {str} else list(map(str, listed))


def split(values: Iterable[Any], name: str) -> Ids:
    """Reads IIDs, or pairs of FID and IID."""
    if isinstance(values, pd.Index | pd.Series | np.ndarray):
        values = values.tolist()
    listed = list(values)
    if listed and all(isinstance(each, tuple | list) and len(each) == 2 for each in listed):
        fids, iids = zip(*listed, strict=True)
        return texts(iids, name), texts(fids, name)
    return texts(listed, name), None


def index(iids: list[str], fids: list[str] | None) -> "pd.Index[Any]":
    """The index of a result: FID and IID if any sample has a family, or else IID."""
    if fids is None or set(fids) <= {"0"}:
        return pd.Index(iids, name="IID")
    return pd.MultiIndex.from_arrays([fids, iids], names=["FID", "IID"])


def is_positions(labels: "pd.Index[Any]") -> bool:
    """Whether these are numbers that pandas gave, which would match the wrong people as IDs."""
    return labels.name is None and pd.api.types.is_integer_dtype(labels.dtype)


def of_rows(labels: "pd.Index[Any]", name: str) -> Ids | None:
    """The IDs in an index, or None if it only counts the rows."""
    if not is_positions(labels):
        return split(labels, name)
    if labels.equals(pd.RangeIndex(len(labels))):
        return None
    raise InputError(
        f"<{name}>: the index has bare numbers, which may be IDs or row numbers; if they are IDs, "
        'say so with .rename_axis("IID"), and else add a column IID'
    )


def unnamed(count: int) -> list[str]:
    """Names for the rows of an array, which match no genealogy's `tsk_0`, `tsk_1`, …."""
    return [f"row_{row}" for row in range(count)]
