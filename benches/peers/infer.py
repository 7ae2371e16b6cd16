"""Infers and dates an ARG from an array's variants alone.

Usage: infer.py TRUE.trees ARRAY.bim OUT.trees. The .bim lists the sites that are seen.
"""

import sys

import numpy as np
import tsdate
import tsinfer
import tskit


def main(truth_path: str, bim: str, out: str) -> None:
    """The mutation rate is lowered to the share of the sites that are seen."""
    truth = tskit.load(truth_path)
    seen = np.isin(np.arange(truth.num_sites), np.loadtxt(bim, usecols=1))
    array = truth.delete_sites(np.flatnonzero(~seen))
    data = tsinfer.SampleData.from_tree_sequence(array, use_sites_time=False)
    undated = tsdate.preprocess_ts(tsinfer.infer(data, num_threads=2))
    # An array has too few mutations for the default number of intervals.
    rate = 1e-8 * float(seen.mean())
    tsdate.date(undated, mutation_rate=rate, rescaling_intervals=100).dump(out)


if __name__ == "__main__":
    main(*sys.argv[1:])
