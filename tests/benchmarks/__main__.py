"""`python -m tests.benchmarks [INPUT ...]` prints the tables of docs/performance.md. Linux only."""

import multiprocessing
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.benchmarks import (
    commands,
    coverage,
    delivery,
    history,
    inputs,
    interface,
    library,
    meaning,
    merging,
    review,
    store,
)
from tests.benchmarks import table as cue_table
from tests.benchmarks.figures import table
from tests.support.repository import Repository

SUITES = [
    (
        inputs.HOOK_INPUTS,
        {
            "Commands": [
                commands.hook_jobs,
                merging.hook_jobs,
                review.hook_jobs,
                delivery.hook_jobs,
            ],
            "Interface": [interface.hook_jobs, cue_table.hook_jobs],
            "Meaning": [meaning.hook_jobs],
            "Python API": [library.hook_jobs],
        },
    ),
    (inputs.LEGACY_INPUTS, {"Migration": [commands.legacy_jobs, interface.legacy_jobs]}),
    (
        inputs.MEMORY_INPUTS,
        {
            "Memories": [
                commands.memory_jobs,
                store.memory_jobs,
                coverage.memory_jobs,
                interface.memory_jobs,
            ]
        },
    ),
    (history.INPUTS, {"Names that are gone": [history.jobs]}),
]


def measured(jobs, repo, deepest):
    figures = {}
    for job, figure in jobs(repo, deepest):
        print(f"  {job}: {figure}", file=sys.stderr)
        figures[job] = figure
    repo.git("checkout", "-q", ".")
    repo.git("clean", "-qf")
    return figures


def apart(work, *arguments):
    """In a process of its own, since a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(work, *arguments).result()


def run_suite(shapes, sections):
    tables = {title: {} for title in sections}
    for name, make in shapes.items():
        print(name, file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            os.environ.update(
                HOME=folder, MEMHOOKS_STATE_DIR=f"{folder}/state", MEMHOOKS_MODEL="off"
            )
            os.environ["MEMHOOKS_MODEL"] = "off"
            repo = Repository(Path(folder, "repo"))
            repo.git("config", "gc.auto", "0")
            deepest = apart(make, repo)
            repo.commit()
            for title, parts in sections.items():
                tables[title][name] = {}
                for jobs in parts:
                    tables[title][name] |= apart(measured, jobs, repo, deepest)
    for title, columns in tables.items():
        print(f"## {title}\n\n{table(columns)}", flush=True)


for shapes, sections in SUITES:
    if chosen := {name: make for name, make in shapes.items() if name in (sys.argv[1:] or shapes)}:
        run_suite(chosen, sections)
