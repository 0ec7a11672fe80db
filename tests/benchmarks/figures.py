"""Taking a measurement, and printing tables of them."""

import os
import statistics
import subprocess
import tempfile
import time
from typing import NamedTuple

RUNS = 7
SECONDS_PER_JOB = 5


class Figure(NamedTuple):
    seconds: float
    megabytes: float = 0  # shown where it is large

    def __str__(self):
        time = f"{self.seconds * 1000:.0f} ms" if self.seconds < 2 else f"{self.seconds:.1f} s"
        time = f"{self.seconds * 1000:.1f} ms" if self.seconds < 0.01 else time
        return time + (f", {self.megabytes:.0f} MB" if self.megabytes >= 100 else "")


def process(command, cwd, stdin="", statuses=(0,)):
    """Wall time, and the peak memory of the largest process."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as errors:
        given.write(stdin.encode())
        given.seek(0)
        started = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=cwd, stdin=given, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        assert child.returncode in statuses, (command, child.returncode, errors.read(2000))
    return Figure(seconds, usage.ru_maxrss / 1024)


def median(attempt, runs=RUNS):
    """`attempt` is given the number of the run. Slow jobs run fewer times."""
    [(_, figure)] = in_turns({"": attempt}, runs)
    return figure


def in_turns(attempts, runs=RUNS):
    """The median of each job. They take turns, so that a busy minute slows them all alike."""
    figures = {job: [] for job in attempts}
    for number in range(runs):
        for job, attempt in attempts.items():
            if sum(each.seconds for each in figures[job]) < SECONDS_PER_JOB:
                figures[job].append(attempt(number))
    for job, found in figures.items():
        yield job, Figure(*map(statistics.median, zip(*found, strict=True)))


def p95(samples):
    return Figure(sorted(samples)[int(len(samples) * 0.95)]) if samples else ""


def table(columns):
    """In Markdown. `columns` holds each input's figures by job."""
    jobs = dict.fromkeys(job for figures in columns.values() for job in figures)
    rows = [["Job", *columns], ["---"] * (len(columns) + 1)]
    rows += [[job, *(str(each.get(job, "")) for each in columns.values())] for job in jobs]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)
