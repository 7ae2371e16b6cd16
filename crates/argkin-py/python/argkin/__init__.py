"""Genetic relatedness from genealogies (ARGs) and genotypes.

Each function runs the command of its name. It takes the command's flags as keywords, paths or data
in memory wherever the command takes files, and returns what the command would write.
"""

import importlib
from typing import TYPE_CHECKING

from ._argkin import VERSION

if TYPE_CHECKING:
    from . import sim
    from ._call import run
    from ._data import Alignment, Genotypes, Matrix, Trees
    from ._errors import Error, InputError, UsageError
    from ._matrices import egrm, grm, linear_operator
    from ._models import Blup, Reml, blup, gwas, limu, phylo, reml
    from ._structure import Pca, Pruning, pca, prune
else:

    def __getattr__(name: str) -> object:
        # The `argkin` command is in this package too, and should not wait for pandas to load.
        if name == "sim":
            return importlib.import_module(".sim", __name__)
        homes = ("_errors", "_data", "_call", "_matrices", "_models", "_structure")
        for home in homes if name in __all__ else ():
            found = vars(importlib.import_module(f".{home}", __name__))
            if name in found:
                return globals().setdefault(name, found[name])
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*__all__, "__version__"})


__version__ = VERSION
__all__ = [
    "Alignment",
    "Blup",
    "Error",
    "Genotypes",
    "InputError",
    "Matrix",
    "Pca",
    "Pruning",
    "Reml",
    "Trees",
    "UsageError",
    "blup",
    "egrm",
    "grm",
    "gwas",
    "limu",
    "linear_operator",
    "pca",
    "phylo",
    "prune",
    "reml",
    "run",
    "sim",
]
