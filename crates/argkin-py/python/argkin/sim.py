"""Simulated genealogies, mutations, pedigrees, traits and alignments.

Each function returns its main result. Those with an `output` also write the files that it names,
as `-o` does; that is the way to genotypes with the errors or the ascertainment of an array.
"""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

import pandas as pd

from . import _frames, _options, _tskit
from ._call import Returned, call, documented
from ._data import Alignment
from ._options import File, Sources

if TYPE_CHECKING:
    import tskit

__all__ = ["alignment", "arg", "mutations", "pedigree", "trait"]

_FAM = b"FID\tIID\tfather\tmother\tsex\n"


def _outputs(name: str, files: File | Sequence[File]) -> list[Any]:
    return [Returned(name), *([files] if isinstance(files, str | os.PathLike) else files)]


@documented("sim arg")
def arg(
    *, output: File | Sequence[File] = (), **options: Unpack[_options.SimArg]
) -> "tskit.TreeSequence":
    """Simulates the coalescent with recombination."""
    outcome = call("sim arg", None, options, output=_outputs("a.trees", output))
    return _tskit.tree_sequence(outcome.returned["a.trees"])


@documented("sim mutations")
def mutations(
    source: Sources, *, output: File | Sequence[File] = (), **options: Unpack[_options.SimMutations]
) -> "tskit.TreeSequence":
    """Puts mutations on an ARG."""
    outcome = call("sim mutations", source, options, output=_outputs("a.trees", output))
    return _tskit.tree_sequence(outcome.returned["a.trees"])


@documented("sim pedigree")
def pedigree(
    *, output: File | Sequence[File] = (), **options: Unpack[_options.SimPedigree]
) -> pd.DataFrame:
    """Simulates or reads a pedigree: each member's `father`, `mother` and `sex`, as in a .fam."""
    outcome = call("sim pedigree", None, options, output=_outputs("p.fam", output))
    members = _frames.read(_FAM + outcome.returned["p.fam"])
    members.attrs["notes"] = outcome.notes
    return members


@overload
def trait(
    source: Sources, *, effects: Literal[False] = False, **options: Unpack[_options.SimTrait]
) -> pd.DataFrame: ...
@overload
def trait(
    source: Sources, *, effects: Literal[True], **options: Unpack[_options.SimTrait]
) -> tuple[pd.DataFrame, pd.DataFrame]: ...
@documented("sim trait")
def trait(
    source: Sources, *, effects: bool = False, **options: Unpack[_options.SimTrait]
) -> pd.DataFrame | tuple[pd.DataFrame, pd.DataFrame]:
    """Simulates a phenotype. With `effects`, the table of causal variants is returned after it."""
    causes = Returned("effects") if effects else None
    outcome = call("sim trait", source, options, output=Returned("trait"), effects=causes)
    values = _frames.read(outcome.returned["trait"])
    values.attrs["notes"] = outcome.notes
    return (values, _frames.read(outcome.returned["effects"])) if effects else values


@documented("sim alignment")
def alignment(source: Sources, **options: Unpack[_options.SimAlignment]) -> Alignment:
    """Evolves sequences down a tree."""
    outcome = call("sim alignment", source, options, output=Returned("a.fasta"))
    lines = outcome.returned["a.fasta"].decode().split("\n")[:-1]
    return Alignment(zip((title[1:] for title in lines[::2]), lines[1::2], strict=True))
