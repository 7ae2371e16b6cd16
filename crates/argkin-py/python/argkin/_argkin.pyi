from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

VERSION: str
ID_HEADERS: list[str]

@final
class Flag:
    names: list[str]
    help: str
    value: str | None
    optional: bool
    repeats: bool
    hidden: bool

@final
class Operator:
    def samples(self) -> tuple[list[str], list[str] | None]: ...
    def multiply(self, block: NDArray[np.float64], columns: int) -> NDArray[np.float64]: ...

@final
class Call:
    def folder(self) -> str: ...
    def text(self, name: str, bytes: bytes) -> str: ...
    def table(
        self,
        name: str,
        extension: str,
        header: list[str] | None,
        columns: Sequence[NDArray[np.float64] | list[Any]],
    ) -> str: ...
    def tree_sequence(
        self, name: str, arrays: Callable[[], list[tuple[str, str, NDArray[np.uint8]]]]
    ) -> str: ...
    def matrix(self, name: str, entries: Mapping[str, Any]) -> str: ...
    def genotypes(self, name: str, calls: Mapping[str, Any]) -> str: ...
    def run(self, words: Sequence[str]) -> tuple[list[str], list[Path], dict[str, Any]]: ...
    def close(self) -> None: ...

def main(words: Sequence[str]) -> int: ...
def flags(command: str) -> list[Flag]: ...
def save_matrix(
    entries: Mapping[str, Any], settings: str, path: str | PathLike[str]
) -> list[Path]: ...
def columns(table: bytes, texts: Sequence[str]) -> dict[str, NDArray[np.float64] | list[str]]: ...
