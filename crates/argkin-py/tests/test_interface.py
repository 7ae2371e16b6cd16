"""The keywords, the manual, and how a call behaves in a process."""

import _thread
import inspect
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
import time
import typing
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal

import argkin

NAMES = ["egrm", "grm", "pca", "reml", "blup", "gwas", "limu", "phylo", "prune"]
SIMULATORS = ["arg", "mutations", "pedigree", "trait", "alignment"]
FUNCTIONS = {name: getattr(argkin, name) for name in NAMES}
FUNCTIONS |= {f"sim {name}": getattr(argkin.sim, name) for name in SIMULATORS}
PICTURES = {"plot", "scree", "heatmap", "tree_map", "html", "html_cutoffs"}
NOT_IN_PYTHON = PICTURES | {"help", "quiet", "output", "part", "memory"}
LEFT_OUT = {"egrm": {"cutoff"}, "grm": {"cutoff"}, "gwas": {"epochs"}}
ALIASES = {"k", "neighbors", "h2"}


def typed_keywords(function):
    code = function.__code__
    named = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    (options,) = typing.get_args(function.__annotations__["options"])
    return {*named, *options.__annotations__} - {"source"}


@pytest.mark.parametrize("command", FUNCTIONS)
def test_the_typed_keywords_are_the_flags(command, cli):
    flags = re.findall(r"^ +(?:-\w, )?--([a-z-]+)\b.*", cli(f"{command} -h").stdout, re.M)
    wanted = {"from_" if flag == "from" else flag.replace("-", "_") for flag in flags}
    typed = typed_keywords(FUNCTIONS[command])
    assert typed - ALIASES - {"output"} == wanted - NOT_IN_PYTHON - LEFT_OUT.get(command, set())
    assert typed == inspect.signature(FUNCTIONS[command]).parameters.keys() - {"source"}


def test_the_operators_typed_keywords_are_its_flags():
    shown = inspect.signature(argkin.linear_operator).parameters.keys()
    assert typed_keywords(argkin.linear_operator) == shown - {"source"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alfa": 1}, "did you mean 'alpha'"),
        ({"output": "k.npy"}, "argkin.run takes it"),
        ({"keep_gaps": "no"}, "True or False"),
    ],
)
def test_a_wrong_keyword_is_a_type_error(ts, options, message):
    with pytest.raises(TypeError, match=message):
        argkin.egrm(ts, **options)


def test_the_manuals_examples_run():
    manual = (Path(__file__).parents[3] / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", manual, re.S)
    assert examples
    exec("\n".join(examples), {})


def test_no_file_is_made(ts, height, folder, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(folder / "missing"))
    before = folder.stat().st_mtime_ns
    assert len(argkin.gwas(ts, height, grm=argkin.egrm(ts))) == ts.num_sites
    assert folder.stat().st_mtime_ns == before


def test_calls_on_several_threads_keep_their_own_data(ts):
    parts = [ts.simplify(range(2 * size)) for size in range(10, 18)]
    with ThreadPoolExecutor(8) as pool:
        for part, found in zip(parts, pool.map(argkin.egrm, parts), strict=True):
            assert_array_equal(found, argkin.egrm(part))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_compute_and_return_a_matrix(ts, matrix):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply(argkin.egrm, [ts])
    assert found.ids == matrix.ids
    assert_array_equal(found, matrix)


def test_another_thread_runs_during_a_call_and_can_interrupt_it(sequences):
    def interrupt(start):
        # Only the endless call below uses this much of the processor.
        while time.process_time() < start + 0.3:
            time.sleep(0.02)
        _thread.interrupt_main()

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, args=[time.process_time()], daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        argkin.phylo(sequences, ess=1_000_000, max_iterations=10**9)
    signal.signal(signal.SIGINT, handler)


def test_the_command_stops_cleanly_on_ctrl_c(sequences):
    Path("a.fasta").write_text(sequences.to_fasta())
    os.mkfifo("keep")
    line = "phylo a.fasta --keep keep --ess 1000000 --max-iterations 1e9 -o t.nex"
    with subprocess.Popen(
        [sys.executable, "-m", "argkin", *line.split()],
        stderr=subprocess.PIPE,
        text=True,
        # A shell starts its background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        # This waits until the command reads the pipe, by when its handler is set.
        Path("keep").write_text("\n".join(sequences))
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "Stopped; nothing was written\n"
    assert process.returncode == -signal.SIGINT
