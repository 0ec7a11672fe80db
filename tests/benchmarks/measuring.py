"""Time jobs side by side, and print their table."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SECONDS_PER_JOB = 4  # A program that has used this much on a job does not run it again.


@dataclass
class Install:
    """A folder of our commands. Each has a home of its own, so that they share no cache."""

    bin: Path
    home: Path

    @property
    def env(self):
        return os.environ | {"HOME": str(self.home)}


@dataclass
class Job:
    """One row of the table. `run` and `peer` do the work once, and return the seconds it took."""

    name: str
    run: Callable[[Install], float]
    peer_name: str = ""
    peer: Callable[[], float] | None = None
    runs: int = 7
    only_this_release: bool = False  # Older ones lack the screen that it waits for.


def timed(program, words, cwd, env=None, stdin="", statuses=(0,)):
    """The wall time of one process."""
    command = [program, *shlex.split(words)]
    started = time.perf_counter()
    done = subprocess.run(
        command,
        cwd=cwd,
        env=env,
        input=stdin.encode(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    seconds = time.perf_counter() - started
    assert done.returncode in statuses, (command, done.returncode, done.stderr[:2000])
    return seconds


def command(repo, words, program="memhooks", env=None, **options):
    """A job's `run` for one of our commands. `env` adds variables."""
    return lambda install: timed(
        install.bin / program, words, repo.path, install.env | (env or {}), **options
    )


def first_time(repo, words, env=None, **options):
    """As `command`, with an empty cache each time."""

    def run(install):
        with tempfile.TemporaryDirectory() as cache:
            return command(repo, words, env=(env or {}) | {"XDG_CACHE_HOME": cache}, **options)(
                install
            )

    return run


def repeated(run, file):
    """As `run`, with the cache filled, and `file` changed a moment before as an editor would."""
    filled = set()

    def after_a_change(install):
        if install.bin not in filled:
            filled.add(install.bin)
            run(install)
        original = file.read_text()
        file.write_text(f"{original}Remark {time.time_ns()}.\n")
        time.sleep(0.03)
        try:
            return run(install)
        finally:
            file.write_text(original)

    return after_a_change


def measure(job, installs):
    """The job's row. The programs take turns, so that a busy minute slows them all alike."""
    skipped = installs[1:] if job.only_this_release else []
    installs = [install for install in installs if install not in skipped]
    attempts = [lambda install=install: job.run(install) for install in installs]
    if job.peer:
        attempts.append(job.peer)
    samples = [[] for _ in attempts]
    for _ in range(job.runs):
        for attempt, seconds in zip(attempts, samples, strict=True):
            if sum(seconds) < SECONDS_PER_JOB:
                seconds.append(attempt())
    medians = [statistics.median(seconds) for seconds in samples]
    row = [job.name, *map(_duration, medians[: len(installs)])]
    row += [""] * len(skipped)
    if job.peer:
        row += [f"{job.peer_name}: {_duration(medians[-1])}", _ratio(medians[0], medians[-1])]
    else:
        row += ["", ""]
    print(*row, sep="  ", file=sys.stderr)
    return row


def _duration(seconds):
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def _ratio(ours, theirs):
    return f"{theirs / ours:.1f}x faster" if ours < theirs else f"{ours / theirs:.2f}x its time"


def markdown_table(titles, rows):
    lines = [titles, ["---"] * len(titles), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)
