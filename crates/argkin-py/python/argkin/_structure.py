"""The commands that find structure and relatives."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Unpack, overload

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _frames, _ids, _options
from ._call import Returned, call, documented
from ._options import Sources


@dataclass(frozen=True, eq=False)
class Pca:
    """The principal components of one matrix."""

    eigenvectors: pd.DataFrame = field(repr=False)
    """PC1, PC2, … for each sample."""
    eigenvalues: NDArray[np.float64]
    mds: pd.DataFrame | None = field(repr=False)
    umap: pd.DataFrame | None = field(repr=False)
    report: dict[str, Any] = field(repr=False)
    """The command's `.eigenvec.json`: shares of the variance, and the separation index."""
    notes: list[str]
    """What the command line would print."""


@overload
def pca(source: Sources, *, epochs: None = None, **options: Unpack[_options.Pca]) -> Pca: ...
@overload
def pca(
    source: Sources, *, epochs: Iterable[float], **options: Unpack[_options.Pca]
) -> dict[str, Pca]: ...
@documented("pca")
def pca(
    source: Sources, *, epochs: Iterable[float] | None = None, **options: Unpack[_options.Pca]
) -> Pca | dict[str, Pca]:
    """Population structure: PCA, MDS and UMAP. With `epochs`, there is a result for each."""
    outcome = call("pca", source, options, output=Returned("p.eigenvec"), epochs=epochs)
    ids, found = outcome.returned["structure"]
    labels, results = _ids.index(*ids), {}

    def frame(points: NDArray[np.float64], axis: str) -> pd.DataFrame:
        names = [f"{axis}{at + 1}" for at in range(points.shape[1])]
        return pd.DataFrame(points, index=labels, columns=names, copy=False)

    for tag, vectors, space, umap in found:
        report = json.loads(
            outcome.returned[f"p.{tag}.eigenvec.json" if tag else "p.eigenvec.json"]
        )
        results[tag] = Pca(
            eigenvectors=frame(vectors, "PC"),
            eigenvalues=np.array(report["eigenvalues"]),
            mds=frame(space, "C") if options.get("mds") else None,
            umap=None if umap is None else frame(umap, "UMAP"),
            report=report,
            notes=outcome.notes,
        )
    return results.get(None, results)


@dataclass(frozen=True, eq=False)
class Pruning:
    """Who is kept, so that no two are related."""

    keep: "pd.Index[Any]" = field(repr=False)
    remove: "pd.Index[Any]" = field(repr=False)
    families: pd.DataFrame = field(repr=False)
    report: dict[str, Any] = field(repr=False)
    """The command's `.json`, with `kept`, `upper_bound` and `optimal`."""
    sets: pd.DataFrame | None = field(repr=False)
    scan: pd.DataFrame | None = field(repr=False)
    maf: pd.DataFrame | None = field(repr=False)
    pca: pd.DataFrame | None = field(repr=False)
    notes: list[str]
    """What the command line would print."""


@documented("prune")
def prune(source: Sources, **options: Unpack[_options.Prune]) -> Pruning:
    """Removes relatives and keeps the most people possible. A data frame may list the pairs."""
    outcome = call("prune", source, options, output=Returned("p"))
    families = _frames.read(outcome.returned["p.families.tsv"])
    tables = {
        name: outcome.returned.get(f"p.{name}.tsv") for name in ("sets", "scan", "maf", "pca")
    }
    kept = families["kept"].to_numpy() == 1
    return Pruning(
        keep=families.index[kept],
        remove=families.index[~kept],
        families=families,
        report=json.loads(outcome.returned["p.json"]),
        notes=outcome.notes,
        **{name: None if table is None else _frames.read(table) for name, table in tables.items()},
    )
