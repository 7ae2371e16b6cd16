"""Makes the benchmarks' inputs. Usage: inputs.py FOLDER NAME, where NAME is a key of INPUTS."""

import gzip
import itertools
import sys
from collections.abc import Callable
from pathlib import Path

import msprime
import numpy as np
import tskit


def coalescent(diploids: int, length: float) -> tskit.TreeSequence:
    """The benchmarks' model: Ne 10,000 and 1e-8 recombinations per base and generation."""
    return msprime.sim_ancestry(
        diploids,
        population_size=1e4,
        sequence_length=length,
        recombination_rate=1e-8,
        random_seed=1,
    )


def inferred(path: Path) -> None:
    """A dated tsinfer ARG, which has wide polytomies."""
    import tsdate
    import tsinfer

    truth = msprime.sim_mutations(coalescent(2644, 2e6), rate=1e-8, random_seed=2)
    data = tsinfer.SampleData.from_tree_sequence(truth, use_sites_time=False)
    undated = tsdate.preprocess_ts(tsinfer.infer(data, num_threads=2))
    tsdate.date(undated, mutation_rate=1e-8).dump(path)


def cohort(path: Path) -> tskit.TreeSequence:
    """The main input, which is made before those that derive from it."""
    return tskit.load(path.with_name("cohort.trees"))


def relate(path: Path) -> None:
    """Relate's text for every 200th tree of the cohort, so that a tenth of the clades are new."""
    arg = cohort(path)
    count, snps = len(range(0, arg.num_trees, 200)), 3
    rng = np.random.default_rng(3)
    with gzip.open(path, "wt", 6) as anc, gzip.open(path.with_name("relate.mut.gz"), "wt") as mut:
        anc.write(f"NUM_HAPLOTYPES {arg.num_samples}\nNUM_TREES {count}\n")
        mut.write("snp;pos_of_snp;dist;rs-id;tree_index;branch_indices;is_not_mapping;\n")
        for index in range(count):
            tree = arg.at_index(200 * index)
            # Relate numbers the leaves first and the root last.
            nodes = sorted(tree.nodes(), key=lambda node: (tree.time(node), node))
            number = {node: i for i, node in enumerate(nodes)} | {tskit.NULL: -1}
            first = snps * index
            # Real files vary in every field, which is what decides the cost of inflating them.
            lengths = rng.lognormal(0, 0.05, len(nodes)) * [tree.branch_length(u) for u in nodes]
            reach = rng.geometric(0.05, (len(nodes), 2))
            items = (
                f"{number[tree.parent(node)]}:({length:.5f} 0.000 {max(first - a, 0)} {first + b}) "
                for node, length, (a, b) in zip(nodes, lengths, reach.tolist(), strict=True)
            )
            anc.write(f"{first}: {''.join(items)}\n")
            for snp in range(first, first + snps):
                mut.write(f"{snp};{1000 + 20_000 * snp};20000;.;{index};0;0;\n")


def newick(path: Path) -> None:
    """1,000 trees of 500 tips, as a bootstrap or a posterior sample has."""
    runs = msprime.sim_ancestry(500, ploidy=1, num_replicates=1000, random_seed=4)
    path.write_text("".join(run.first().as_newick(precision=10) + "\n" for run in runs))


def strains(path: Path, tips: int, variants: int) -> None:
    """50 trees that share most clades, and beside them their ARG with variants and the names."""
    arg = msprime.sim_ancestry(
        tips, ploidy=1, sequence_length=4e6, recombination_rate=5e-6, random_seed=6
    )
    trees = itertools.islice(arg.trees(), 50)
    path.write_text("".join(tree.as_newick(precision=10) + "\n" for tree in trees))
    arg = msprime.sim_mutations(arg, rate=variants / 4e7, model="binary", random_seed=7)
    spare = np.random.default_rng(8).permutation(arg.num_sites)[variants:]
    arg.delete_sites(spare).dump(path.with_suffix(".trees"))
    path.with_suffix(".txt").write_text("".join(f"n{tip}\n" for tip in range(tips)))


def compressed(path: Path) -> None:
    """The cohort, with mutations, as tszip stores it."""
    import tszip

    tszip.compress(msprime.sim_mutations(cohort(path), rate=1e-8, random_seed=5), path)


INPUTS: dict[str, Callable[[Path], None]] = {
    "cohort.trees": lambda path: coalescent(2644, 33e6).dump(path),
    "small.trees": lambda path: coalescent(100, 33e6).dump(path),
    "large.trees": lambda path: coalescent(10_000, 33e6).dump(path),
    "tsinfer.trees": inferred,
    "relate.anc.gz": relate,
    "trees.nwk": newick,
    "strains.nwk": lambda path: strains(path, 467, 9848),
    "outbreak.nwk": lambda path: strains(path, 10_000, 100_000),
    "cohort.tsz": compressed,
}

if __name__ == "__main__":
    INPUTS[sys.argv[2]](Path(sys.argv[1]) / sys.argv[2])
