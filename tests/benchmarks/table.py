"""The table of cues through a pseudo-terminal."""

from tests.benchmarks.figures import Figure, p95
from tests.benchmarks.interface import _answer, _last_answer, _peak_memory, _rest
from tests.support.terminal import Terminal

FILTER = "parcel role:ops priority<0.5"
BACKSPACE = "\x7f"


def hook_jobs(repo, deepest):
    with Terminal(repo.root, size=(160, 45)) as terminal:

        def keys(pressed):
            return p95([_last_answer(terminal, key) for key in pressed])

        terminal.wait_for("Diagnostics")
        _rest(terminal)
        yield "open the table", Figure(_answer(terminal, "T", "root:"))
        # Cells keep arriving, so the answer is the cursor's mark and not the last output.
        yield "key while it fills, p95", p95([_answer(terminal, key, "▌") for key in "jjjjjkkkkk"])
        _rest(terminal)
        yield "move, p95", keys([*"j" * 10, *"\x04" * 10, *"Gg" * 2])
        yield "sort, p95", keys("oO" * 10)
        _last_answer(terminal, "/")
        yield "type in the filter, p95", keys(FILTER + BACKSPACE * len(FILTER))
        _last_answer(terminal, "\r")
        yield "mark and unmark all, p95", keys("*" * 6)
        yield "a range to the end and back, p95", keys("VGgGgV")
        yield "peak memory", _peak_memory(terminal)
