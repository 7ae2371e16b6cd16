"""Genetic relatedness from genealogies (ARGs) and genotypes.

Each function runs the command of its name. It takes the command's flags as keywords, paths or data
in memory wherever the command takes files, and returns what the command would write.
"""

from . import sim
from ._argkin import VERSION
from ._call import run
from ._data import Alignment, Genotypes, Matrix, Trees
from ._errors import Error, InputError, UsageError
from ._matrices import egrm, grm, linear_operator
from ._models import Blup, Reml, blup, gwas, limu, phylo, reml
from ._structure import Pca, Pruning, pca, prune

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
