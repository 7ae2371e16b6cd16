"""The workflow beside single runs of argkin. ARGKIN names the program, and SNAKEMAKE_FLAGS
replaces the local executor's flags."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ARGKIN = os.environ.get("ARGKIN", "argkin")
FLAGS = shlex.split(os.environ.get("SNAKEMAKE_FLAGS", "--cores 2"))
SNAKEFILE = Path(__file__).resolve().parents[1] / "Snakefile"

# Stands in for argkin. While the file `doomed` exists, one part is killed as it writes its rows.
KILLER = """#!/bin/bash
if [[ -e doomed && "$*" == *"-o parts/chr2.2.grm.bin" ]]; then ulimit -c 0 -f 4; fi
exec {} "$@"
"""


def argkin(folder, line):
    subprocess.run([ARGKIN, "-q", *shlex.split(line)], cwd=folder, check=True)


def snakemake(folder, config, *flags):
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config))
    command = [sys.executable, "-m", "snakemake", "-s", SNAKEFILE, "--configfile", "config.json"]
    return subprocess.run([*command, *flags], cwd=folder, capture_output=True, text=True)


def finish(folder, config):
    run = snakemake(folder, config, *FLAGS)
    assert run.returncode == 0, run.stderr
    return folder / "results"


def assert_like_single_runs(results, data, matrix, source, prune, gwas=None):
    model = "--pheno 'y (1).tsv' --covar one.eigenvec"
    argkin(data, f"{matrix} {source} -o one.grm.bin")
    argkin(data, f"prune {prune} -o one")
    argkin(data, f"pca {source} --fit-on one.keep -k 3 -o one.eigenvec")
    argkin(data, f"reml {source} {model} -o one.fit.json")

    entries = [np.fromfile(k, "<f4") for k in (results / "matrix.grm.bin", data / "one.grm.bin")]
    np.testing.assert_allclose(*entries, atol=2e-6 * entries[1].max(), rtol=0)
    kept = [results / "unrelated.keep", data / "one.keep"]
    np.testing.assert_array_equal(*(np.loadtxt(path, str, usecols=-1) for path in kept))
    assert (results / "unrelated.remove").read_text().strip()
    axes = [results / "pca.eigenvec", data / "one.eigenvec"]
    axes = [np.loadtxt(path, usecols=(-3, -2, -1)) for path in axes]
    np.testing.assert_allclose(*axes, atol=1e-4)
    fits = [results / "heritability.json", data / "one.fit.json"]
    fits = [json.loads(path.read_text())["fits"][0]["traits"][0]["heritability"] for path in fits]
    assert 0.05 < fits[1]["value"] < 0.95
    assert fits[0]["value"] == pytest.approx(fits[1]["value"], abs=1e-4)
    if gwas:
        argkin(data, f"gwas {gwas} {model} -o one.tsv")
        tables = [results / "association.tsv", data / "one.tsv"]
        tables = [np.genfromtxt(path, names=True, delimiter="\t") for path in tables]
        for column in ["chromosome", "base_pair_location", "neg_log_10_p_value"]:
            np.testing.assert_allclose(*(table[column] for table in tables), atol=1e-3, rtol=0)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name in "12":
        size = "--individuals 120 --length 5e5 --mutation-rate 1e-8"
        argkin(folder, f"sim arg {size} --seed {name} -o {name}.trees")
        argkin(folder, f"convert {name}={name}.trees -o {name}.bed")
    argkin(folder, "sim trait 1.bed 2.bed --heritability 0.6 --seed 1 -o 'y (1).tsv'")
    (folder / "killer").write_text(KILLER.format(shlex.quote(ARGKIN)))
    (folder / "killer").chmod(0o755)
    return folder


def configuration(data, key, extension):
    return {
        key: {name: str(data / f"{name}.{extension}") for name in "12"},
        "pheno": str(data / "y (1).tsv"),
        "argkin": str(data / "killer"),
        "parts": 3,
        "variant_parts": 3,
        "components": 3,
        "threads": 1,
    }


@pytest.fixture(scope="module")
def of_args(data):
    return finish(data / "args", configuration(data, "args", "trees"))


def test_args_give_what_single_runs_do(data, of_args):
    both = "1=1.trees 2=2.trees"
    prune, gwas = f"{both} --degree 2", f"{both} --grm {both}"
    assert_like_single_runs(of_args, data, "egrm", both, prune, gwas)


def test_genotypes_too_many_for_a_dense_matrix_do_too(data):
    config = configuration(data, "genotypes", "bed") | {"association": False, "largest_dense": 0}
    config |= {"cutoff": 0.4, "options": {"matrix": ["--maf", 0.02]}}
    results, source = finish(data / "genotypes", config), "1.bed 2.bed --maf 0.02"
    assert_like_single_runs(results, data, "grm", source, "one.grm.bin --cutoff 0.4")
    assert "matrix.grm.bin" not in (data / "genotypes/logs/pca.log").read_text()


def test_a_rerun_after_a_killed_job_gives_the_same_bytes(data, of_args):
    folder, config = data / "killed", configuration(data, "args", "trees")
    folder.mkdir()
    (folder / "doomed").touch()
    assert snakemake(folder, config, *FLAGS, "--retries", "0").returncode != 0
    assert not [*folder.glob("parts/.argkin-*"), *folder.glob("results/matrix*")]
    finished = (folder / "logs/chr1.1.log").stat().st_mtime_ns

    (folder / "doomed").unlink()
    results = finish(folder, config)
    found, expected = ({p.name: p.read_bytes() for p in f.iterdir()} for f in (results, of_args))
    assert found == expected
    assert (folder / "logs/chr1.1.log").stat().st_mtime_ns == finished
    assert not list(folder.glob("parts/.argkin-*"))


def test_a_name_that_a_shell_would_expand_is_refused(data):
    config = configuration(data, "args", "trees") | {"pheno": "$HOME.tsv"}
    run = snakemake(data / "refused", config, "--dry-run")
    assert run.returncode != 0 and "rename the file" in run.stdout + run.stderr


def test_the_linter_asks_only_for_environments(data):
    # Each rule runs one program, which needs no Conda environment or container.
    run = snakemake(data / "lint", configuration(data, "args", "trees"), "--lint")
    titles = set(re.findall(r"^ +\* (.*):$", run.stdout + run.stderr, re.M))
    assert titles == {"Specify a conda environment or container for each rule."}
