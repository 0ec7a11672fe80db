"""Print the table of docs/performance.md. Linux only.

MEMHOOKS_REFERENCE names the Rust command, which is then timed beside ours.
"""

import argparse
import compileall
import os
import subprocess
import tempfile
from pathlib import Path

import memhooks_engine
import memhooks_tui
from tests.benchmarks import after_a_write, commands, inputs, interface
from tests.benchmarks.measuring import Install, markdown_table, measure
from tests.support.repository import BIN, Repository


def large(folder, options):
    repo = _new_repository(folder)
    deepest = inputs.hooks(repo, options.hooks)
    repo.commit()
    yield from commands.scans(repo, deepest)
    yield from interface.start_and_watch(repo)


def small(folder, options):
    repo = _new_repository(folder)
    deepest = inputs.hooks(repo, 300)
    repo.commit()
    yield from commands.small_jobs(repo, deepest)
    yield from interface.review_keys(repo)


def memories(folder, options):
    repo = _new_repository(folder)
    inputs.memories(repo, 2_000)
    repo.commit()
    yield from commands.memories(repo)


def real(folder, options):
    subprocess.run(["git", "clone", "-q", options.real, folder], check=True)
    repo = Repository(folder, git=False)
    yield from commands.real_repository(repo)
    yield from after_a_write.jobs(repo)


def _new_repository(folder):
    repo = Repository(folder)
    repo.git("config", "gc.auto", "0")
    return repo


def _options():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("--older", type=Path, metavar="BIN", help="another release's commands")
    parser.add_argument("--real", metavar="REPO", help="a repository with hooks; a clone is used")
    parser.add_argument("--hooks", type=int, default=5_000, help="the size of the large input")
    parser.add_argument(
        "--only", action="append", choices=["large", "small", "memories", "real"], help="one input"
    )
    return parser.parse_args()


def main():
    options = _options()
    suites = {large: f"{options.hooks:,} hooks", small: "300 hooks", memories: "2,000 memories"}
    if options.real:
        suites[real] = "a real repository"
    bins = {"Time": BIN}
    if options.older:
        version = subprocess.check_output([options.older / "memhooks", "--version"], text=True)
        bins[f"Release {version.split()[-1]}"] = options.older.resolve()
    for package in (memhooks_engine, memhooks_tui):  # as installing them does
        compileall.compile_dir(package.__path__[0], quiet=1)
    for name in ("XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_CONFIG_HOME", "MEMHOOKS_STATE_DIR"):
        os.environ.pop(name, None)
    os.environ["MEMHOOKS_MODEL"] = "off"

    rows = []
    for suite, title in suites.items():
        if options.only and suite.__name__ not in options.only:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            installs = [
                Install(folder, Path(tempfile.mkdtemp(dir=scratch))) for folder in bins.values()
            ]
            for job in suite(Path(scratch, "repo"), options):
                rows.append([title, *measure(job, installs)])
    print(markdown_table(["Input", "Job", *bins, "Peer", "We are"], rows))


main()
