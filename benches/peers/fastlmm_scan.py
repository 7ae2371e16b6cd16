"""Prints the seconds that FaST-LMM's scan takes, imports left out. Usage: fastlmm_scan.py COHORT.

The matrix is COHORT.npy, in the order of COHORT.bed.
"""

import sys
import time

import numpy as np
from fastlmm.association import single_snp
from pysnptools.kernelreader import KernelData
from pysnptools.snpreader import Bed, Pheno


def scan(cohort: str) -> None:
    """Tests every variant with one matrix, and writes the table."""
    genotypes = Bed(cohort, count_A1=True)
    single_snp(
        genotypes,
        Pheno(f"{cohort}.pheno", missing="NA")[:, 0],
        K0=KernelData(iid=genotypes.iid, val=np.load(f"{cohort}.npy")),
        covar=f"{cohort}.covar",
        leave_out_one_chrom=False,
        count_A1=True,
        output_file_name="out/fastlmm.tsv",
    )


if __name__ == "__main__":
    start = time.perf_counter()
    scan(sys.argv[1])
    print(time.perf_counter() - start)
