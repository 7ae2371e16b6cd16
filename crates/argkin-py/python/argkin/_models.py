"""The mixed models, and the trees that association is averaged over."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Unpack

import pandas as pd

from . import _frames, _options
from ._call import Returned, call, documented
from ._data import Trees
from ._options import Sources, Values


@dataclass(frozen=True, eq=False)
class Reml:
    """Variance components."""

    fits: list[dict[str, Any]] = field(repr=False)
    """Each trait's or pair's fit, as in the command's `.json`."""
    notes: list[str]
    """What the command line would print."""

    @property
    def heritability(self) -> pd.DataFrame:
        """The `value` and `standard_error` for each trait."""
        names = [name for fit in self.fits for name in fit["names"]]
        rows = [each["heritability"] for fit in self.fits for each in fit["traits"]]
        return pd.DataFrame(rows, index=pd.Index(names, name="trait"), dtype=float)


@documented("reml")
def reml(source: Sources, pheno: Values, **options: Unpack[_options.Reml]) -> Reml:
    """Estimates heritability, variance components and genetic correlation."""
    outcome = call("reml", source, options, pheno=pheno, output=Returned("fits.json"))
    return Reml(json.loads(outcome.returned["fits.json"])["fits"], outcome.notes)


@dataclass(frozen=True, eq=False)
class Blup:
    """Predictions."""

    values: pd.DataFrame = field(repr=False)
    """The `breeding_value` and `reliability` of every sample."""
    snp_effects: pd.DataFrame | None = field(repr=False)
    fit: dict[str, Any] | None = field(repr=False)
    """The estimates of the variances, unless they were given."""
    cross_validation: dict[str, float | None] | None
    """With `folds`, the `correlation` and `slope`."""
    notes: list[str]
    """What the command line would print."""


@documented("blup")
def blup(
    source: Sources, pheno: Values, *, snp_effects: bool = False, **options: Unpack[_options.Blup]
) -> Blup:
    """Predicts breeding values and, with `snp_effects`, the effects of the source's variants."""
    effects = Returned("effects") if snp_effects else None
    outcome = call(
        "blup", source, options, pheno=pheno, output=Returned("values"), snp_effects=effects
    )
    return Blup(
        values=_frames.read(outcome.returned["values"]),
        snp_effects=_frames.read(outcome.returned["effects"]) if snp_effects else None,
        notes=outcome.notes,
        **json.loads(outcome.returned["report"]),
    )


def _scan(command: str, source: Sources, pheno: Values, options: Mapping[str, Any]) -> pd.DataFrame:
    outcome = call(command, source, options, pheno=pheno, output=Returned("tests"))
    tests = _frames.read(outcome.returned["tests"])
    tests.attrs.update(json.loads(outcome.returned["report"]), notes=outcome.notes)
    return tests


@documented("gwas", "epochs")
def gwas(source: Sources, pheno: Values, **options: Unpack[_options.Gwas]) -> pd.DataFrame:
    """Tests each variant for association with a trait.

    The table's `.attrs` has the `trait`, `inflation`, Bonferroni `threshold` and `notes`.
    """
    return _scan("gwas", source, pheno, options)


@documented("limu")
def limu(source: Sources, pheno: Values, **options: Unpack[_options.Limu]) -> pd.DataFrame:
    """Tests each variant on many sampled trees, and combines the results in one table."""
    return _scan("limu", source, pheno, options)


@documented("phylo")
def phylo(source: Sources, **options: Unpack[_options.Phylo]) -> Trees:
    """Samples clock trees from an alignment, until two chains agree."""
    outcome = call("phylo", source, options, output=Returned("trees"))
    trace = _frames.read(outcome.returned["trees.log"])
    return Trees(outcome.returned["trees"].decode(), trace, outcome.notes)
