"""Each function, on data in memory, gives what its command writes from files."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tskit
from numpy.testing import assert_allclose, assert_array_equal

import argkin

pytestmark = pytest.mark.usefixtures("files")


def assert_table(frame, path):
    """The files have seven digits."""
    texts = {name: str for name in ("id", "chromosome", "effect_allele", "other_allele")}
    written = pd.read_csv(path, sep="\t", dtype=texts).drop(
        columns=["FID", "#FID"], errors="ignore"
    )
    written = written.set_index("IID") if "IID" in written else written
    pd.testing.assert_frame_equal(frame, written, rtol=1e-6, atol=0)


def test_egrm_with_epochs_and_variance(ts, cli):
    cli("egrm a.trees --epochs 0,1000,inf --region 1e5: --alpha -0.5 --variance v.npy -o k.npy")
    found = argkin.egrm(
        ts, epochs=[0, 1000, math.inf], region=(1e5, None), alpha=-0.5, variance=True
    )
    assert list(found) == ["0-1000", "1000-inf"]
    for tag, matrix in found.items():
        assert_array_equal(matrix, np.load(f"k.{tag}.npy"))
        assert_array_equal(matrix.variance, np.load(f"v.{tag}.npy"))
        about = json.loads(Path(f"k.{tag}.npy.json").read_text())
        assert [matrix.ids, matrix.kind, matrix.weight] == [
            about[k] for k in ("ids", "kind", "weight")
        ]


def test_a_path_gives_the_same_matrix_and_notes(matrix, cli):
    printed = cli("egrm a.trees -o k.npy").stderr.splitlines()
    found = argkin.egrm(Path("a.trees"), threads=1)
    assert_array_equal(found, matrix)
    assert found.notes == printed[:-1]


def test_grm_by_chromosome(ts, cli):
    other = argkin.sim.mutations(ts, mutation_rate=1e-8, seed=1)
    other.dump("b.trees")
    cli("grm 3=a.trees 7=b.trees --by-chromosome --method vanraden1 --maf 0.05 -o k.npy")
    found = argkin.grm({3: ts, 7: other}, by_chromosome=True, method="vanraden1", maf=0.05)
    assert list(found) == ["chr3", "chr7"]
    for tag, matrix in found.items():
        assert_array_equal(matrix, np.load(f"k.{tag}.npy"))


def test_pca(ts, matrix, cli):
    groups = pd.Series(["north, 1,5", "south"] * 30, index=matrix.ids, name="label")
    groups.rename_axis("IID").to_csv("groups.tsv", sep="\t")
    Path("fit.txt").write_text("\n".join(matrix.ids[5:]))
    cli("pca a.trees -k 3 --mds --umap --labels groups.tsv --fit-on fit.txt -o p.eigenvec")
    found = argkin.pca(ts, k=3, mds=True, umap=True, labels=groups, fit_on=matrix.ids[5:])
    assert_table(found.eigenvectors, "p.eigenvec")
    assert_table(found.mds, "p.mds")
    assert_table(found.umap, "p.umap")
    assert found.report == json.loads(Path("p.eigenvec.json").read_text())


def test_reml_has_the_same_bits_whatever_the_order_of_the_rows(matrix, height, cli):
    matrix.save("k.npy")
    site = pd.DataFrame({"site": pd.Categorical([1, 2, 3] * 20)}, index=height.index)
    site.rename_axis("IID").to_csv("site.csv")
    cli("reml k.npy --pheno height.tsv --covar site.csv --factor site -o fit.json")
    found = argkin.reml(matrix, height.sample(frac=1, random_state=1), covar=site[::-1])
    written = json.loads(Path("fit.json").read_text().replace("k.npy", "<source>"))["fits"]
    assert found.fits == written
    assert len(written[0]["traits"][0]["fixed_effects"]) == 3
    assert (
        found.heritability.loc["height", "value"]
        == written[0]["traits"][0]["heritability"]["value"]
    )


def test_blup(ts, height, cli):
    cli("blup a.trees --method gcta --pheno height.tsv --folds 3 --snp-effects e.tsv -o b.tsv")
    found = argkin.blup(ts, height, method="gcta", folds=3, snp_effects=True)
    assert_table(found.values.astype({"fold": int}), "b.tsv")
    assert_table(found.snp_effects, "e.tsv")
    assert set(found.cross_validation) == {"correlation", "slope"}


def test_gwas(ts, matrix, height, cli):
    matrix.save("k.npy")
    cli("gwas a.trees --grm k.npy --pheno height.tsv --refit --maf 0.3 -o t.tsv")
    found = argkin.gwas(ts, height, grm=matrix, refit=True, maf=0.3)
    assert_table(found, "t.tsv")
    assert found.attrs["threshold"] == 0.05 / found["p_value"].count()


def test_phylo_and_limu(sequences, cli):
    Path("a.fasta").write_text(sequences.to_fasta())
    resistance = pd.Series(np.sin(np.arange(10)), index=pd.Index(sequences, name="IID"), name="mic")
    resistance.to_csv("mic.csv")
    cli("phylo a.fasta --model JC69 --ess 20 --draws 12 -o t.nex")
    trees = argkin.phylo(dict(sequences), model="JC69", ess=20, draws=12)
    assert trees.text == Path("t.nex").read_text()
    assert len(trees.trace) == 12
    cli("limu a.fasta --trees t.nex --pheno mic.csv -o t.tsv")
    assert_table(argkin.limu(sequences, resistance, trees=trees), "t.tsv")


def test_prune(matrix, cli):
    matrix.save("k.npy")
    Path("prefer.txt").write_text("\n".join(matrix.ids[::2]))
    cli("prune k.npy --cutoff 0.2 --sets --prefer prefer.txt -o p")
    found = argkin.prune(matrix, cutoff=0.2, sets=True, prefer=matrix.ids[::2])
    assert list(found.keep) == Path("p.keep").read_text().split()
    assert list(found.remove) == Path("p.remove").read_text().split() != []
    assert_table(found.families, "p.families.tsv")
    assert_table(found.sets, "p.sets.tsv")
    assert found.report == json.loads(Path("p.json").read_text())


def test_sim_arg(cli):
    shared = "--length 1e5 --demography grid --grid-side 2 --mutation-rate 1e-7 --seed 3"
    cli(f"sim arg --individuals 8 {shared} -o s.trees -o s.vcf")
    found = argkin.sim.arg(
        individuals=8,
        length=1e5,
        demography="grid",
        grid_side=2,
        mutation_rate=1e-7,
        seed=3,
        output="own.vcf",
    )
    found.dump_tables().assert_equals(tskit.load("s.trees").dump_tables())
    assert Path("own.vcf").read_text() == Path("s.vcf").read_text()


def test_sim_pedigree_and_trait(ts, cli):
    cli("sim pedigree --generations 3 --size 10 --seed 1 -o p.fam -o p.npy")
    members = argkin.sim.pedigree(generations=3, size=10, seed=1)
    assert_allclose(argkin.linear_operator(members) @ np.eye(30), np.load("p.npy"), atol=1e-14)
    pd.testing.assert_frame_equal(argkin.sim.pedigree(from_=members), members)

    cli("sim trait a.trees --h2 0.3 --causal 5 --seed 2 --effects e.tsv -o y.tsv")
    values, effects = argkin.sim.trait(ts, h2=0.3, causal=5, seed=2, effects=True)
    assert_table(values, "y.tsv")
    assert_table(effects, "e.tsv")


@pytest.mark.parametrize(
    ("line", "call", "kind"),
    [
        ("egrm no.trees -o k.npy", lambda: argkin.egrm("no.trees"), argkin.InputError),
        (
            "grm a.trees --maf 0.7 -o k.npy",
            lambda: argkin.grm("a.trees", maf=0.7),
            argkin.UsageError,
        ),
        (
            "egrm a.trees --burnin 0.1 -o k.npy",
            lambda: argkin.egrm("a.trees", burnin=0.1),
            argkin.UsageError,
        ),
        (
            "reml a.trees --pheno height.tsv --trait kg -o f.json",
            lambda: argkin.reml("a.trees", "height.tsv", trait="kg"),
            argkin.InputError,
        ),
    ],
)
def test_errors_have_the_commands_words(line, call, kind, cli):
    printed = cli(line, code=1 if kind is argkin.InputError else 2).stderr
    with pytest.raises(kind) as caught:
        call()
    assert printed.splitlines()[0] == f"error: {caught.value}"
