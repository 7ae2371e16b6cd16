"""umap-learn on argkin's principal components.

Usage: umap_peer.py time PREFIX, which prints its seconds once it is compiled; or
umap_peer.py judge PREFIX DEMES, which prints the trustworthiness of PREFIX.umap and of its own
layout, and then the separation index of each. The demes hold equal runs of rows.
"""

import sys
import time
import warnings

import numpy as np
import umap
from numpy.typing import NDArray
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors

Points = NDArray[np.float64]


def read(path: str) -> Points:
    """The numbers after the IDs."""
    return np.loadtxt(path, dtype=str, comments=None, skiprows=1)[:, 2:].astype(np.float64)


def layout(points: Points, epochs: int | None = None) -> Points:
    """The layout with the default settings and a seed."""
    with warnings.catch_warnings(action="ignore"):
        return np.asarray(umap.UMAP(random_state=1, n_epochs=epochs).fit_transform(points))


def separation(points: Points, demes: int) -> float:
    """The separation index, written apart from argkin's."""
    size = len(points) // demes
    nearest = NearestNeighbors(n_neighbors=size).fit(points).kneighbors(points)[1]
    return float(np.mean(nearest // size == np.arange(len(points))[:, None] // size))


def main(job: str, prefix: str, demes: str = "1") -> None:
    """Does one of the two jobs."""
    components = read(f"{prefix}.eigenvec")
    if job == "time":
        layout(components, epochs=11)
        start = time.perf_counter()
        layout(components)
        print(time.perf_counter() - start)
    else:
        both = [read(f"{prefix}.umap"), layout(components)]
        print(*(trustworthiness(components, plane, n_neighbors=15) for plane in both), end=" ")
        print(*(separation(plane, int(demes)) for plane in both))


if __name__ == "__main__":
    main(*sys.argv[1:])
