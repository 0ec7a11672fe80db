"""The app in a pseudo-terminal, timed until the answer comes out."""

import contextlib
import itertools
import os
import statistics
import time
from pathlib import Path

from tests.benchmarks.measuring import Job
from tests.support.terminal import Terminal

FIRST_FRAME = "Plan"  # a text that it has
FIRST_PLAN = "Own cues"
ALL_READ = r"  [\d,]+ hooks? "


def start(install, repo, *arguments):
    program = install.bin / "memhooks-tui"
    return Terminal(repo.root, *arguments, env=install.env, program=program)


def rest(terminal):
    """Wait until the app's work in the background is done."""

    def cpu_seconds():
        fields = Path("/proc", str(terminal.process.pid), "stat").read_text().split()
        user, system = fields[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    while True:
        before = cpu_seconds()
        terminal.idle(0.5)
        if cpu_seconds() - before < 0.05:
            return


def start_and_watch(repo):
    def first_frame(install):
        with start(install, repo) as terminal:
            return terminal.wait_for(FIRST_FRAME) - terminal.started

    def first_plan(install):
        with start(install, repo) as terminal:
            return terminal.wait_for(FIRST_PLAN) - terminal.started

    def all_read(install):
        with start(install, repo) as terminal:
            terminal.wait_for(FIRST_FRAME)
            while not terminal.has_shown(ALL_READ):
                assert terminal.process.poll() is None
                terminal.idle(0.02)
            return time.perf_counter() - terminal.started

    yield Job("The app's first frame", first_frame, runs=5)
    yield Job("The app shows the first plan", first_plan, runs=5)
    yield Job("The app has read every hook", all_read, runs=3)
    with contextlib.ExitStack() as apps:
        yield Job("An outside edit, to its diagnostic on screen", _outside_edit(repo, apps), runs=5)


def _outside_edit(repo, apps):
    """Each install keeps one app running, until `apps` is closed."""
    hook = repo.path / "MEMHOOKS.md"
    original = hook.read_text()
    apps.callback(hook.write_text, original)
    numbers = itertools.count()
    terminals = {}

    def run(install):
        if install.bin not in terminals:
            terminals[install.bin] = apps.enter_context(start(install, repo))
            terminals[install.bin].wait_for(FIRST_FRAME)
        for terminal in terminals.values():
            rest(terminal)
        key = f"odd{next(numbers)}"
        started = terminals[install.bin].mark()
        hook.write_text(original.replace("\n", f"\n{key}: 1\n", 1))
        return terminals[install.bin].wait_for(f"`{key}`") - started

    return run


def review_keys(repo):
    """From a decision's key until the next entry is drawn whole: the median of 40 cues."""

    def at(size):
        def run(install):
            program = install.bin / "memhooks-tui"
            with Terminal(repo.root, size=size, env=install.env, program=program) as terminal:
                terminal.wait_for("to review")
                terminal.send("p")
                rest(terminal)
                terminal.send("j")
                seconds = []
                for key in "Kd" * 20:
                    terminal.idle(0.05)
                    sent = terminal.send(key)
                    seconds.append(terminal.wait_for_quiet(0.15) - sent)
            return statistics.median(seconds)

        return run

    for width, height in (80, 24), (140, 40):
        name = f"The review's next entry, at {width}x{height}"
        yield Job(name, at((width, height)), runs=1, only_this_release=True)
