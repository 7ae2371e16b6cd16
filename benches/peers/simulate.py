"""msprime's side of the simulator's benchmarks and tests.

simulate.py statistics OUT.tsv remakes crates/sim-genealogy/tests/data/msprime.tsv
"""

import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msprime
import numpy as np
import tskit

DATA = Path(__file__).parents[2] / "crates/sim-genealogy/tests/data"
REPLICATES = 10_000


def european() -> msprime.Demography:
    """The European branch of the out-of-Africa model of Gutenkunst et al. (2009)."""
    model = msprime.Demography()
    model.add_population(initial_size=1000 * math.exp(0.004 * 848), growth_rate=0.004)
    for time, size in [(848, 2100), (5600, 12_300), (8800, 7300)]:
        model.add_population_parameters_change(time, initial_size=size, growth_rate=0)
    return model


def grid(individuals: int) -> dict[str, Any]:
    """5 by 5 stepping stones that split 100 generations ago, with `individuals` from each."""
    model = msprime.Demography.isolated_model([500] * 26)
    for deme in range(25):
        for other in [deme - 5] * (deme >= 5) + [deme - 1] * (deme % 5 > 0):
            model.set_symmetric_migration_rate([deme, other], 0.01)
    model.add_population_split(100, derived=list(range(25)), ancestral=25)
    return {"demography": model, "samples": dict.fromkeys(range(25), individuals)}


def admixed() -> dict[str, Any]:
    """The tests' Demes file, with ancient samples."""
    import demes

    sets = [(3, "north", 0), (3, "mixed", 0), (2, "south", 150)]
    return {
        "demography": msprime.Demography.from_demes(demes.load(DATA / "admixed.yaml")),
        "samples": [msprime.SampleSet(n, population=deme, time=time) for n, deme, time in sets],
    }


def tested_models() -> dict[str, dict[str, Any]]:
    """The models of crates/sim-genealogy/tests/msprime.rs."""
    constant = {"samples": 10, "population_size": 1e4}
    hotspot = msprime.RateMap(
        position=[0, 20_000, 21_000, 30_000, 50_000], rate=[1e-8, 5e-7, 0, 2e-8]
    )
    uniform = {"recombination_rate": 1e-8}
    return {
        "constant": constant | uniform | {"sequence_length": 100_000},
        "european": uniform | {"samples": 10, "demography": european(), "sequence_length": 100_000},
        "grid": grid(2) | uniform | {"sequence_length": 500_000},
        "admixed": admixed() | uniform | {"sequence_length": 500_000},
        "hotspot": constant | {"recombination_rate": hotspot},
    }


def summary(arg: tskit.TreeSequence) -> Iterator[tuple[str, float]]:
    """Sizes, and mean branch lengths between genomes: all of them, and those of certain demes."""
    demes = arg.nodes_population[arg.samples()]
    first, last = (arg.samples(population=deme) for deme in (demes[0], demes[-1]))
    yield "trees", arg.num_trees
    yield "nodes", arg.num_nodes
    yield "edges", arg.num_edges
    yield "tree_length", arg.segregating_sites(mode="branch")
    yield "diversity", arg.diversity(mode="branch")
    if demes[0] != demes[-1]:
        yield "diversity_first", arg.diversity(first, mode="branch")
        yield "divergence_first_last", arg.divergence([first, last], mode="branch")


def statistics() -> Iterator[str]:
    """The lines of a table of each statistic's mean and standard deviation over replicates."""
    yield f"# msprime {msprime.__version__}; made by benches/peers/simulate.py statistics"
    yield "model\tstatistic\treplicates\tmean\tsd"
    for name, model in tested_models().items():
        runs = msprime.sim_ancestry(**model, num_replicates=REPLICATES, random_seed=1)
        rows = [dict(summary(arg)) for arg in runs]
        for statistic in rows[0]:
            values = np.array([row[statistic] for row in rows])
            mean, spread = values.mean(), values.std(ddof=1)
            yield f"{name}\t{statistic}\t{REPLICATES}\t{mean:.6g}\t{spread:.6g}"


def benchmark(name: str) -> tskit.TreeSequence:
    """The ARG of one benchmark."""
    if name == "cohort":
        model = {"samples": 2644, "population_size": 1e4, "sequence_length": 33e6}
    else:
        model = grid(50) | {"sequence_length": 30e6}
    return msprime.sim_ancestry(**model, recombination_rate=1e-8, random_seed=1)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["statistics", out]:
            Path(out).write_text("".join(line + "\n" for line in statistics()))
        case _:
            sys.exit(__doc__)
