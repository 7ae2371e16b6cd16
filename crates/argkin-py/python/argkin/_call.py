"""Calling a command: keywords become its flags, which give the names, defaults and checks."""

import difflib
import functools
import inspect
import logging
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from . import _argkin
from ._inputs import Inputs, is_path

_Function = TypeVar("_Function", bound=Callable[..., Any])
_log = logging.getLogger("argkin")

_SOURCES = {"component", "grm", "trees", "alignment", "distances"}
_FOR_FILES = {"output", "part", "memory"}
"""Flags that make no sense for a result in memory."""
_WRITTEN = {"snp_effects", "effects", "save_trees", "save_weights", "export"}


@functools.cache
def flags(command: str) -> dict[str, _argkin.Flag]:
    """A command's flags, by each of their keywords."""
    named = {keyword(name): flag for flag in _argkin.flags(command) for name in flag.names}
    named.pop("o", None)
    return named


def keyword(flag: str) -> str:
    """How Python spells a flag."""
    return "from_" if flag == "from" else flag.replace("-", "_")


@dataclass(frozen=True)
class Returned:
    """An output that goes to memory, under this file name."""

    name: str


@dataclass(frozen=True)
class Outcome:
    """What a command said, wrote to disk, and left in memory."""

    notes: list[str]
    written: list[Path]
    returned: dict[str, Any]


def _text(value: Any) -> str:
    if is_path(value):
        return os.fsdecode(value)
    if isinstance(value, tuple | list):
        return ":".join("" if part is None else _text(part) for part in value)
    return str(value.item() if isinstance(value, np.generic) else value)


def _values(flag: _argkin.Flag, value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, str | os.PathLike) or not isinstance(value, Iterable):
        return [value]
    is_one = not flag.repeats or isinstance(value, tuple) and ":" in (flag.value or "")
    return [tuple(value)] if is_one else list(value)


def _words(flag: _argkin.Flag, value: Any, inputs: Inputs, folder: str) -> list[str]:
    long, name = flag.names[0], keyword(flag.names[0])
    if flag.value is None or flag.optional and isinstance(value, bool):
        if not isinstance(value, bool | np.bool_):
            raise TypeError(f"{name} is True or False, not {value!r}")
        return [f"--{long}"] if value else []
    if name in _SOURCES:
        texts = inputs.sources(name, value)
    elif flag.value == "FILE" and name not in _WRITTEN:
        texts = inputs.files(name, value, flag.repeats)
    else:
        each = _values(flag, value)
        texts = [f"{folder}/{v.name}" if isinstance(v, Returned) else _text(v) for v in each]
    return [f"--{long}={text}" for text in texts]


def call(command: str, source: Any, options: Mapping[str, Any], **own: Any) -> Outcome:
    """Runs a command with the caller's `options` and the calling function's `own`."""
    known, native = flags(command), _argkin.Call()
    for name in options:
        if name not in known or name in own or own and name in _FOR_FILES:
            close = difflib.get_close_matches(name, known.keys() - own.keys(), 1)
            hint = f"did you mean {close[0]!r}?" if close else "help() lists its keywords"
            if name in known:
                hint = "argkin.run takes it, and writes the command's files"
            raise TypeError(f"{command} has no keyword {name!r}; {hint}")
    try:
        inputs, folder, words = Inputs(native, command, options), native.folder(), [command]
        sources = [] if source is None else inputs.sources("source", source)
        for name, value in {**options, **own}.items():
            if value is not None:
                words += _words(known[name], value, inputs, folder)
        words += [f"--factor={name}" for name in inputs.factors]
        outcome = Outcome(*native.run([*words, "--", *sources]))
    finally:
        native.close()
    for note in outcome.notes:
        _log.log(logging.WARNING if note.startswith("Warning") else logging.INFO, "%s", note)
    return outcome


def run(command: str, source: Any = None, **options: Any) -> list[Path]:
    """Runs a command, such as "grm" or "sim arg", and returns the files that it wrote.

    The inputs may be in memory, but `output` names files as `-o` does.
    """
    return call(command, source, options).written


def documented(command: str, *left_out: str) -> Callable[[_Function], _Function]:
    """Puts the command's flags in a function's signature, and their help in its docstring."""

    def document(function: _Function) -> _Function:
        signature = inspect.signature(function)
        parameters = dict(list(signature.parameters.items())[:-1])
        lines = [
            inspect.getdoc(function) or "",
            "",
            f"Keywords, as `{command}` describes its flags:",
        ]
        for name, flag in flags(command).items():
            if name in parameters or name in (*_FOR_FILES, *left_out) or flag.hidden:
                continue
            default = False if flag.value is None else None
            kind = inspect.Parameter.KEYWORD_ONLY
            parameters[name] = inspect.Parameter(name, kind, default=default)
            main = keyword(flag.names[0])
            lines.append(f"    {name}: {flag.help if name == main else f'The same as {main}'}")
        function.__doc__ = "\n".join(lines)
        vars(function)["__signature__"] = signature.replace(parameters=list(parameters.values()))
        return function

    return document
