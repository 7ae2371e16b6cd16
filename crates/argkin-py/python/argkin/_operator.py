"""A source's matrix as SciPy's solvers take it."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.linalg import LinearOperator

from . import _argkin


class Operator(LinearOperator):
    """A symmetric matrix that can only be multiplied by."""

    ids: list[str]
    """The IID of each row and column."""
    fids: list[str] | None
    """Their FIDs, if any has one."""
    notes: list[str]
    """What the command line would print."""

    def __init__(self, native: _argkin.Operator, notes: list[str]) -> None:
        self._native, self.notes = native, notes
        self.ids, self.fids = native.samples()
        # SciPy's stubs lack this constructor, which its manual tells subclasses to call.
        super().__init__(np.float64, (len(self.ids), len(self.ids)))  # type: ignore[call-arg]

    def _matmat(self, block: NDArray[Any]) -> NDArray[Any]:
        if np.iscomplexobj(block):
            return np.asarray(self._matmat(block.real) + 1j * self._matmat(block.imag))
        if block.size == 0:
            return np.zeros(block.shape)
        return self._native.multiply(np.require(block, np.float64, ["C", "A"]), block.shape[1])

    def _adjoint(self) -> Self:
        return self

    _transpose = _adjoint
