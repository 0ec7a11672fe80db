"""`python -m tests.benchmarks [INPUT ...]` prints the tables of docs/performance.md. Linux only."""

import compileall
import multiprocessing
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import memhooks_engine
import memhooks_tui
from tests.benchmarks import (
    commands,
    coverage,
    delivery,
    dialogs,
    history,
    inputs,
    interface,
    library,
    meaning,
    merging,
    review,
    scans,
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
                scans.hook_jobs,
                commands.hook_jobs,
                merging.hook_jobs,
                review.hook_jobs,
                delivery.hook_jobs,
            ],
            "Interface": [interface.hook_jobs],
            "Dialogs": [dialogs.hook_jobs],
            "Table of cues": [cue_table.hook_jobs],
            "With the sentence model": [meaning.hook_jobs],
            "Python API": [library.hook_jobs],
        },
    ),
    (inputs.LEGACY_INPUTS, {"Migration": [commands.legacy_jobs, interface.legacy_jobs]}),
    (
        inputs.MEMORY_INPUTS,
        {
            "Memories": [
                store.memory_jobs,
                commands.memory_jobs,
                coverage.memory_jobs,
                interface.memory_jobs,
            ]
        },
    ),
    (history.INPUTS, {"Names that are gone": [history.jobs]}),
]


# The other inputs differ in ways that do not matter to these sections.
ONLY_ON = dict.fromkeys(
    ["Dialogs", "Table of cues", "With the sentence model"], ("20", "grown", "5,000")
)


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
            repo = Repository(Path(folder, "repo"))
            repo.git("config", "gc.auto", "0")
            deepest = apart(make, repo)
            repo.commit()
            for title, parts in sections.items():
                if name not in ONLY_ON.get(title, shapes):
                    continue
                tables[title][name] = {}
                for jobs in parts:
                    tables[title][name] |= apart(measured, jobs, repo, deepest)
    for title, columns in tables.items():
        if columns:
            print(f"## {title}\n\n{table(columns)}", flush=True)


for package in (memhooks_engine, memhooks_tui):  # as installing them does
    compileall.compile_dir(package.__path__[0], quiet=1)
for shapes, sections in SUITES:
    if chosen := {name: make for name, make in shapes.items() if name in (sys.argv[1:] or shapes)}:
        run_suite(chosen, sections)
