"""Data frames as the tables that commands read, and the tables that they write as data frames."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _argkin, _ids

Column = NDArray[np.float64] | list[Any]
"""Numbers, or values that are written as `str` gives them."""
Table = tuple[list[str] | None, list[Column]]
"""The header, if there is one, and the columns."""

_TEXT = ["FID", "IID", "id", "chromosome", "effect_allele", "other_allele", "reason", "family"]
_TEXT += ["class", "father", "mother"]
_WHOLE = {"base_pair_location", "n", "records", "family_size", "relatives", "kept", "removed"}
_WHOLE |= {"representative", "set", "pairs", "upper_bound", "optimal", "before", "after", "sex"}


def cells(values: "pd.Series[Any] | pd.Index[Any]") -> Column:
    """Floats as they are, and all else as text, so that no digit of a long whole number is lost."""
    if values.dtype.kind in "fb":
        return np.require(values.to_numpy(dtype=np.float64, na_value=np.nan), None, ["C", "A"])
    objects: list[Any] = values.tolist()
    for row in np.flatnonzero(values.isna()):
        objects[row] = "NA"
    return objects


def plain(frame: pd.DataFrame) -> Table:
    """The table as it is, after its index if that has labels."""
    if not _ids.is_positions(frame.index):
        frame = frame.reset_index(names=[name or "id" for name in map(_text, frame.index.names)])
    has_header = all(isinstance(name, str) for name in frame.columns)
    return list(frame.columns) if has_header else None, [cells(each) for _, each in frame.items()]


def _text(name: object) -> str:
    return name if isinstance(name, str) else ""


def take_ids(frame: pd.DataFrame, name: str) -> tuple[_ids.Ids | None, pd.DataFrame]:
    """The IDs of a table of samples, and its other columns.

    They are in a column IID, or else in an index of text, or else in a column with another name
    that a file may use, or else in a named index. They are never guessed from the values.
    """
    columns = {_text(label).lower().lstrip("#"): label for label in reversed(frame.columns)}
    counts = frame.index.dtype.kind in "iu" and _text(frame.index.name).lower() != "iid"
    headers = _argkin.ID_HEADERS if counts else ["iid"]
    iid = next((columns[header] for header in headers if header in columns), None)
    fid = columns.get("fid")
    if iid is not None:
        ids: _ids.Ids | None = _ids.texts(frame[iid], name), None
    else:
        ids = _ids.of_rows(frame.index, name)
    if ids is not None and fid is not None:
        ids = ids[0], _ids.texts(frame[fid], name)
    taken = [label for label in (iid, fid) if label is not None]
    return ids, frame.drop(columns=taken) if taken else frame


def of_samples(ids: _ids.Ids, frame: pd.DataFrame | None = None) -> Table:
    """A table whose header leaves no doubt where the IDs are."""
    iids, fids = ids
    header: list[str] = ["IID"] if fids is None else ["FID", "IID"]
    columns: list[Column] = [iids] if fids is None else [fids, iids]
    for label, values in [] if frame is None else frame.items():
        header.append(str(label))
        columns.append(cells(values))
    return header, columns


def read(table: bytes) -> pd.DataFrame:
    """A command's table. If it is of samples, their IDs are the index."""
    columns: dict[str, Any] = _argkin.columns(table, _TEXT)
    for name in _WHOLE.intersection(columns):
        columns[name] = columns[name].astype(np.int64)
    labels = _ids.index(columns.pop("IID"), columns.pop("FID", None)) if "IID" in columns else None
    return pd.DataFrame(columns, index=labels, copy=False)
