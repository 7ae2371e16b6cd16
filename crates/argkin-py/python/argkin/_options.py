"""The types of the keywords, grouped as the commands group their flags. None is the default."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._data import Genotypes, Matrix, Trees


class TreeSequence(Protocol):
    """A `tskit.TreeSequence`, named without importing tskit."""

    def dump_tables(self) -> Any: ...


File: TypeAlias = str | os.PathLike[str]
OneSource: TypeAlias = (
    File | TreeSequence | Matrix | Genotypes | Trees | pd.DataFrame | NDArray[np.generic]
)
Sources: TypeAlias = OneSource | Sequence[OneSource] | Mapping[Any, OneSource]
Table: TypeAlias = "File | pd.DataFrame | pd.Series[Any] | NDArray[Any] | Mapping[Any, Any]"
Tables: TypeAlias = "Table | Sequence[Table]"
Values: TypeAlias = "Table | Sequence[float] | Sequence[str]"
IdList: TypeAlias = File | pd.DataFrame | Iterable[str | int | tuple[str, str]]
Name: TypeAlias = str | int
Names: TypeAlias = Name | Iterable[Name]
Range: TypeAlias = str | tuple[float | None, float | None]
Limits: TypeAlias = float | Range
Method: TypeAlias = Literal["gcta", "vanraden1", "vanraden2", "ldak", "dominance", "king"]


class Running(TypedDict, total=False):
    threads: int | None


class Samples(Running, total=False):
    ids: IdList | None
    keep: IdList | None
    ploidy: int | None


class Weights(TypedDict, total=False):
    alpha: float | None
    maf: Limits | None
    mac: Limits | None


class Genome(TypedDict, total=False):
    region: Range | None
    map: "Tables | None"
    keep_gaps: bool
    skip_first_tree: bool
    burnin: float | None
    select: Range | None


class Time(TypedDict, total=False):
    time: Range | None


class Variants(TypedDict, total=False):
    autosomes: int | None
    chr: Names | None
    extract: IdList | None
    exclude: IdList | None
    passed_only: bool
    biallelic_only: bool
    max_missing: float | None
    frequency: Limits | None
    ld_prune: float | None
    ld_window: Name | None
    haploid: bool
    males: IdList | None


class Definition(TypedDict, total=False):
    snp_weights: "Table | None"
    frequencies: "Table | None"
    x_dosage: Literal["equal", "full", "none"] | None
    ldak_window: float | None
    no_thin: bool


class AnySource(Samples, Weights, Genome, Time, Variants, Definition, total=False):
    pass


class Source(AnySource, total=False):
    method: Method | None


class Traits(TypedDict, total=False):
    trait: Names | None
    covar: "Values | Sequence[Values] | None"
    adjust: Names | None
    factor: Names | None
    missing: str | float | None


class Model(Source, Traits, total=False):
    epochs: Iterable[float] | None
    component: Sources | None
    repeated: bool
    record_weights: Name | None
    solver: Literal["dense", "matrix-free"] | None
    probes: int | None
    seed: int | None


class Chains(TypedDict, total=False):
    model: str | None
    prior: Literal["coalescent", "uniform"] | None
    mask: "Table | None"
    constant_sites: Iterable[int] | None
    ess: int | None
    max_iterations: int | None
    seed: int | None
    positions: "Table | None"


class Egrm(Samples, Weights, Genome, Time, total=False):
    mutation_rate: float | None
    tmrca: bool


class Grm(Samples, Weights, Variants, Definition, total=False):
    method: Method | None
    pairwise: bool
    save_weights: File | None


class Pca(Source, total=False):
    components: int | None
    k: int | None
    labels: "Values | TreeSequence | None"
    label_column: Name | None
    fit_on: IdList | None
    mds: bool
    umap: bool
    neighbours: int | None
    neighbors: int | None
    min_dist: float | None
    seed: int | None
    tolerance: float | None


class Reml(Model, total=False):
    bivariate: bool
    prevalence: float | None
    test: int | None


class Blup(Model, total=False):
    variances: Iterable[float] | None
    folds: int | None


class Gwas(Source, Traits, total=False):
    grm: Sources | None
    no_grm: bool
    refit: bool
    linear: bool


class Limu(Samples, Weights, Genome, Variants, Traits, Chains, total=False):
    trees: Sources | None
    alignment: Sources | None
    save_trees: File | None
    max_trees: int | None
    combine: Literal["mean", "median", "geometric", "min", "max"] | None
    refit: bool
    linear: bool
    structure: Literal["trees", "consensus", "grm", "mds", "none"] | None
    grm: OneSource | None
    distances: OneSource | None
    dimensions: int | None


class Phylo(Running, Chains, total=False):
    ids: IdList | None
    keep: IdList | None
    draws: int | None
    passed_only: bool
    haploid: bool


class Prune(AnySource, total=False):
    cutoff: float | None
    degree: int | None
    scale: Literal["kinship", "relationship", "pi_hat"] | None
    method: Literal["maximum", "heuristic", "all-relatives"] | None
    measure: Method | None
    tie_range: Range | None
    time_limit: float | None
    prefer: "IdList | Values | None"
    must_keep: IdList | None
    sets: bool
    scan: bool
    scan_range: Range | None
    checks: bool
    export: File | Sequence[File] | None


class SimMutations(Running, total=False):
    mutation_rate: float | None
    array: bool | float | None
    error_rate: float | None
    seed: int | None


class SimArg(SimMutations, total=False):
    individuals: int | None
    sample: str | Mapping[str, int] | Sequence[str | tuple[Any, ...]] | None
    length: float | None
    ne: float | None
    demography: File | None
    ploidy: int | None
    recombination_rate: float | None
    map: "Table | None"
    grid_side: int | None
    deme_size: float | None
    migration_rate: float | None
    split_time: float | None


class SimPedigree(Running, total=False):
    plan: "Table | None"
    generations: int | None
    size: int | None
    unrelated: float | None
    half_siblings: float | None
    from_: "Table | None"
    allow_selfing: bool
    cutoff: float | None
    variants: int | None
    chromosomes: int | None
    centimorgans: float | None
    unlinked: bool
    seed: int | None


class SimTrait(Samples, total=False):
    heritability: float | None
    h2: float | None
    causal: int | None
    alpha: float | None
    prevalence: float | None
    sharp: int | None
    shift: float | None
    seed: int | None


class SimAlignment(Running, total=False):
    sites: int | None
    model: Literal["jc69", "binary"] | None
    rate: float | None
    position: float | None
    error_rate: float | None
    seed: int | None
