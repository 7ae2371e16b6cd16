"""The commands that compute a matrix."""

import json
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, Unpack, overload

from . import _options
from ._call import Outcome, Returned, call, documented
from ._data import Matrix
from ._options import Sources

if TYPE_CHECKING:
    from ._operator import Operator

_WHOLE: dict[str, Any] = {"output": Returned("k.npy"), "cutoff": None}


def _matrices(outcome: Outcome, prefix: str) -> dict[Any, Matrix]:
    matrices = {}
    for name, (tag, values, (iids, fids), about) in outcome.returned.items():
        if name.startswith(prefix):
            matrix = matrices[tag] = Matrix(values, iids)
            vars(matrix).update(json.loads(about), fids=fids, notes=outcome.notes)
    return matrices


@overload
def egrm(
    source: Sources,
    *,
    epochs: None = None,
    variance: bool = False,
    **options: Unpack[_options.Egrm],
) -> Matrix: ...
@overload
def egrm(
    source: Sources,
    *,
    epochs: Iterable[float],
    variance: bool = False,
    **options: Unpack[_options.Egrm],
) -> dict[str, Matrix]: ...
@documented("egrm", "cutoff")
def egrm(
    source: Sources,
    *,
    epochs: Iterable[float] | None = None,
    variance: bool = False,
    **options: Unpack[_options.Egrm],
) -> Matrix | dict[str, Matrix]:
    """The expected relationship matrix of genealogies.

    With `epochs`, such as `[0, 100, math.inf]`, there is one for each, under "0-100" and "100-inf".
    With `variance`, each has its varGRM in `.variance`.
    """
    second = Returned("variance.npy") if variance else None
    outcome = call("egrm", source, options, **_WHOLE, variance=second, epochs=epochs)
    matrices = _matrices(outcome, "k.")
    for tag, matrix in _matrices(outcome, "variance.").items():
        matrices[tag].variance = matrix
    return matrices.get(None, matrices)


@overload
def grm(
    source: Sources,
    *,
    by_chromosome: Literal[False] = False,
    maf_bins: None = None,
    **options: Unpack[_options.Grm],
) -> Matrix: ...
@overload
def grm(
    source: Sources, *, by_chromosome: Literal[True], **options: Unpack[_options.Grm]
) -> dict[str, Matrix]: ...
@overload
def grm(
    source: Sources, *, maf_bins: Iterable[float], **options: Unpack[_options.Grm]
) -> dict[str, Matrix]: ...
@documented("grm", "cutoff")
def grm(
    source: Sources,
    *,
    by_chromosome: bool = False,
    maf_bins: Iterable[float] | None = None,
    **options: Unpack[_options.Grm],
) -> Matrix | dict[str, Matrix]:
    """A classic relationship matrix, or KING kinship, of genotypes or an ARG's mutations.

    With `by_chromosome` or `maf_bins`, there is one for each part, under a name such as "chr1".
    """
    parts = {"by_chromosome": by_chromosome, "maf_bins": maf_bins}
    matrices = _matrices(call("grm", source, options, **_WHOLE, **parts), "k.")
    return matrices.get(None, matrices)


@documented("operator", "epochs")
def linear_operator(source: Sources, **options: Unpack[_options.Source]) -> "Operator":
    """The matrix of any source as a SciPy `LinearOperator` with `.ids`, and with no N×N array."""
    # SciPy takes longer to import than most calls take to run.
    from ._operator import Operator

    outcome = call("operator", source, options)
    return Operator(outcome.returned["operator"], outcome.notes)
