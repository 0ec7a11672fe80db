"""The interface through a pseudo-terminal: from a key's bytes going in to the answer coming out."""

import contextlib
import os
import statistics
import time
from pathlib import Path

from tests.benchmarks.figures import Figure, median, p95
from tests.support.terminal import Terminal

PATIENCE = 300
SCANNED = r"  [\d,]+ hooks? "


def _family(terminal, name):
    """A file of /proc, for the app and for each of its children."""
    app = Path("/proc", str(terminal.process.pid))
    yield (app / name).read_text()
    for thread in (app / "task").iterdir():
        with contextlib.suppress(OSError):  # Threads and runs of Git come and go.
            for child in (thread / "children").read_text().split():
                yield Path("/proc", child, name).read_text()


def _peak_memory(terminal):
    lines = "".join(_family(terminal, "status")).splitlines()
    return f"{sum(int(line.split()[1]) for line in lines if 'VmHWM' in line) / 1024:.0f} MB"


def _cpu_share(terminal, seconds):
    def used():
        rows = map(str.split, _family(terminal, "stat"))
        return sum(int(row[13]) + int(row[14]) for row in rows) / os.sysconf("SC_CLK_TCK")

    before = used()
    terminal.idle(seconds)
    return (used() - before) / seconds


def _rest(terminal):
    """Until the work in the background is done."""
    while _cpu_share(terminal, 0.5) > 0.1:
        pass


def _answer(terminal, key, answer):
    sent = terminal.send(key)
    elapsed = terminal.wait_for(answer, PATIENCE) - sent
    terminal.idle(0.08)
    return elapsed


def _last_answer(terminal, key):
    """For keys whose answer has no known text."""
    sent = terminal.send(key)
    return terminal.wait_for_quiet(0.25) - sent


def _first_frame(*arguments):
    def attempt(number):
        with Terminal(*arguments) as terminal:
            return Figure(terminal.wait_for("Diagnostics") - terminal.started)

    return median(attempt)


def _read_again(repo, deepest):
    hook = repo.path / deepest / "MEMHOOKS.md"
    original = hook.read_text()

    def attempt(number):
        hook.write_text(f"{original}Remark {number}.")
        with Terminal(repo.root) as terminal:
            terminal.wait_for("Diagnostics")
            while not terminal.has_shown(SCANNED):
                terminal.idle(0.01)
            return Figure(time.perf_counter() - terminal.started)

    attempt("first")
    figure = median(attempt)
    hook.write_text(original)
    return figure


def _outside_edits(terminal, hook):
    original = hook.read_bytes()
    for number in range(7):
        started = terminal.mark()
        hook.write_bytes(original.replace(b"\n", f"\nodd{number}: 1\n".encode(), 1))
        yield terminal.wait_for(f"`odd{number}`") - started
        terminal.idle(0.3)
    hook.write_bytes(original)


def hook_jobs(repo, deepest):
    yield "first frame", _first_frame(repo.root)
    yield "all hooks read, again", _read_again(repo, deepest)
    with Terminal(repo.root, "--no-cache") as terminal:
        terminal.wait_for("Diagnostics")
        terminal.send("2")
        scanning = []
        while not terminal.has_shown(SCANNED):
            scanning.append(_answer(terminal, "jk"[len(scanning) % 2], "┃"))
        yield "all hooks read, `--no-cache`", Figure(time.perf_counter() - terminal.started)
        yield "key during the scan, p95", p95(scanning)
        _rest(terminal)
        moves = ["jk"[number % 10 >= 5] for number in range(60)]
        yield "key in the plan, p95", p95([_answer(terminal, key, "┃") for key in moves])
        terminal.send("1")
        terminal.idle(0.2)
        yield "key in the tree, p95", p95([_answer(terminal, key, "roles:") for key in moves])
        _rest(terminal)
        yield "idle CPU", f"{_cpu_share(terminal, 4):.1%}"
        yield "open Find", Figure(_answer(terminal, "F", "Choose"))
        _rest(terminal)
        yield "key in Find, p95", p95([_last_answer(terminal, key) for key in "parcel rebuilt by"])
        _last_answer(terminal, "\x1b")
        yield "open the prune review", Figure(_answer(terminal, "p", "MX1"))
        _last_answer(terminal, "\x1b")
        _answer(terminal, "a", "Preview")
        _last_answer(terminal, "A new cue")
        yield "preview a root cue", Figure(_answer(terminal, "\r", "+ "))
        for _ in ("the preview", "the warning of unwritten text", "the form"):
            _last_answer(terminal, "\x1b")
        _rest(terminal)
        edits = _outside_edits(terminal, repo.path / "MEMHOOKS.md")
        yield "outside edit on screen", Figure(statistics.median(edits))
        _rest(terminal)
        yield "peak memory", _peak_memory(terminal)


def legacy_jobs(repo, deepest):
    with Terminal(repo.root) as terminal:
        terminal.wait_for("Diagnostics")
        _rest(terminal)
        opened = time.perf_counter()
        yield "interface: first hook shown", Figure(_answer(terminal, "m", "memhooks/v2"))
        terminal.wait_for(" in meaning", PATIENCE)
        yield "interface: all prepared", Figure(time.perf_counter() - opened)
        yield "interface: peak memory", _peak_memory(terminal)


def memory_jobs(repo, deepest):
    with Terminal(repo.root, "--memories", repo.path / "store") as terminal:
        terminal.wait_for("Diagnostics")
        yield "interface: open the store", Figure(_answer(terminal, "4", "relates-to"))
        _rest(terminal)
        yield (
            "interface: key, p95",
            p95([_answer(terminal, key, "relates-to") for key in "jk" * 20]),
        )
        _rest(terminal)
        _last_answer(terminal, "42")
        recalls = []
        for _ in range(5):
            _last_answer(terminal, "j")
            recalls.append(_answer(terminal, "v", "_semantic/"))
            _last_answer(terminal, "\x1b")
        yield "interface: recall preview", Figure(statistics.median(recalls))
        yield "interface: peak memory", _peak_memory(terminal)
