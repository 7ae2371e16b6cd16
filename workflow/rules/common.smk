# The configuration, file names and memory requests that the rules share.

import os
import sys
from pathlib import Path

from snakemake.utils import validate

sys.path.insert(0, workflow.basedir)
import memory

# YAML reads a bare chromosome number as an integer.
for key in config.keys() & {"args", "genotypes"}:
    if isinstance(config[key], dict):
        config[key] = {str(name): path for name, path in config[key].items()}
validate(config, "../config.schema.yaml")

ARGKIN = config["argkin"]
IS_EGRM = "args" in config
SOURCES = config["args" if IS_EGRM else "genotypes"]
VARIANTS = config.get("genotypes", SOURCES)
TESTS = "pheno" in config and config["association"]
# Only leaving chromosomes out needs a matrix of each, which takes that many times the disk.
PIECES = (
    {f"chr{name}": {name: path} for name, path in SOURCES.items()} if TESTS else {"genome": SOURCES}
)

DESCRIPTION = "results/input.txt"
GCTA = [".grm.bin", ".grm.N.bin", ".grm.id", ".grm.bin.json"]
MATRIX = [f"results/matrix{end}" for end in GCTA]
RELATIVES = "results/relatives" + (".grm.sp" if "cutoff" in config else ".kin0")
TABLES = [config["pheno"], *config["covar"]] if "pheno" in config else []

# Snakemake passes the names of a job's inputs through a shell on its way to Slurm.
for path in [*SOURCES.values(), *VARIANTS.values(), *TABLES]:
    if set(path) & set('$`"\\'):
        raise WorkflowError(f"a shell would interpret the name {path}; rename the file")


wildcard_constraints:
    piece=r"\w+",
    part=r"\d+",


def targets():
    heritability = ["results/heritability.json"] if TABLES else []
    association = ["results/association.tsv"] if TESTS else []
    return [*MATRIX, "results/pca.eigenvec", *heritability, *association]


def numbered(pattern, count):
    return [pattern.format(part) for part in range(1, config[count] + 1)]


def matrix_parts(pieces=PIECES, ends=GCTA):
    names = [f"parts/{piece}.{{}}{end}" for piece in pieces for end in ends]
    return [path for name in names for path in numbered(name, "parts")]


def named(files):
    """The files as argkin takes them. Only an ARG is told its chromosome."""
    if all(path in config.get("args", {}).values() for path in files.values()):
        return [f"{name}={path}" for name, path in files.items()]
    return [os.path.join(".", path) for path in files.values()]


def words(make):
    """A parameter whose words are passed as they are, with no wildcard filled in."""
    return lambda wildcards: [str(word) for word in make(wildcards)]


def options(step):
    return config["options"].get(step, [])


def model():
    covariates = [*config["covar"], "results/pca.eigenvec"]
    return [
        f"--pheno={config['pheno']}",
        f"--trait={config['trait']}",
        *(f"--covar={path}" for path in covariates),
    ]


def limit():
    name = "cutoff" if "cutoff" in config else "degree"
    return f"--{name}={config[name]}"


def parts_by_chromosome():
    return [f"{name}={path}" for name in SOURCES for path in matrix_parts([f"chr{name}"], GCTA[:1])]


def relatedness(step):
    """The stored matrix for a small cohort; for a large one the inputs, which need no N × N array."""

    def choose(wildcards, input):
        rows = memory.rows(input.description)
        source = [*named(SOURCES), *options("matrix")]
        if rows <= config["largest_dense"]:
            source = MATRIX[:1]
        return [str(word) for word in source + options(step)]

    return choose


def request(size):
    """The memory of a job that holds `size(cohort)` bytes."""

    def mem_mb(wildcards, input, threads, attempt):
        cohort = memory.Cohort(memory.rows(input.description), threads)
        return memory.megabytes(size(cohort), attempt)

    return mem_mb


def open_genealogies(files):
    return memory.opened(files.values()) if files is config.get("args") else [0]


def first_input_mb(wildcards, attempt):
    # An ARG's clade graphs take up to ten times what its tables do.
    return memory.megabytes(10 * open_genealogies(SOURCES)[0], attempt)


def matrix_bytes(cohort):
    band = cohort.part(config["parts"], config["band_mb"])
    return band + max(open_genealogies(SOURCES))


def kinship_bytes(cohort):
    return cohort.working + sum(open_genealogies(VARIANTS))


def merge_bytes(cohort):
    return cohort.merge(len(PIECES))


def analysis_bytes(cohort):
    if cohort.n <= config["largest_dense"]:
        return cohort.dense(7)
    return cohort.matrix_free(SOURCES.values(), IS_EGRM)


def association_bytes(cohort):
    # Up to 1 GB of the chromosomes' matrices are kept beside the fit.
    kept = min(1e9, len(SOURCES) * cohort.triangle)
    return cohort.dense(9) + kept + sum(open_genealogies(VARIANTS))


def list_mb(wildcards, input, attempt):
    names = 2e3 * memory.rows(input.description)
    return memory.megabytes(names + 10e6 * input.size_mb, attempt)


def table_mb(wildcards, input, attempt):
    return memory.megabytes(0.5e6 * input.size_mb, attempt)


def remove_leftovers():
    """A killed argkin leaves its unfinished files under hidden names."""
    for folder in ["parts", "results"]:
        for path in Path(folder).glob(".argkin-*.part"):
            path.unlink()
