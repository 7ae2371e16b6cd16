"""Tree sequences as the named arrays of a `.trees` file. tskit is imported only to make one."""

import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import tskit

_TEXTS = ("metadata_schema", "time_units", "reference_sequence/data", "reference_sequence/url")
_BYTES = ("metadata", "reference_sequence/metadata")


def is_tree_sequence(value: object) -> bool:
    """Whoever has a tree sequence has imported tskit."""
    module = sys.modules.get("tskit")
    return module is not None and isinstance(value, module.TreeSequence)


def _flatten(tables: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    for key, value in tables.items():
        if isinstance(value, Mapping):
            yield from _flatten(value, f"{prefix}{key}/")
        elif isinstance(value, str | bytes):
            encoded = value.encode() if isinstance(value, str) else value
            yield prefix + key, np.frombuffer(encoded, np.uint8)
        elif value is not None and key != "encoding_version":
            yield prefix + key, np.ascontiguousarray(value)


def arrays(trees: "tskit.TreeSequence") -> list[tuple[str, str, NDArray[np.uint8]]]:
    """The name, type and bytes of each array."""
    columns = _flatten(trees.tables.asdict())
    return [(name, array.dtype.str[1:], array.view(np.uint8)) for name, array in columns]


def tree_sequence(arrays: list[tuple[str, str, bytes]]) -> "tskit.TreeSequence":
    """The tree sequence with these arrays."""
    import tskit

    tables: dict[str, Any] = {}
    for name, dtype, content in arrays:
        table, _, column = name.rpartition("/")
        value: Any = np.frombuffer(content, "i1" if dtype == "u1" else dtype)
        if name.endswith(_TEXTS):
            value = content.decode()
        elif name in _BYTES:
            value = content
        elif name == "sequence_length":
            value = float(value[0])
        (tables.setdefault(table, {}) if table else tables)[column] = value
    return tskit.TableCollection.fromdict(tables).tree_sequence()
