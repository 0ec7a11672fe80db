"""Each dialog, from its key to a text that it shows once it has its content."""

from tests.benchmarks.figures import Figure
from tests.benchmarks.interface import _answer, _last_answer, _rest
from tests.support.terminal import Terminal

ESCAPE = "\x1b"
DIALOGS = {
    "Why": ("w", "Reach"),
    "the exact text": ("b", "untrusted"),
    "the form": ("e", "Priority"),
    "the source": ("s", "Ask the"),
    "nearest neighbours": ("~", "Near"),
    "the set-up": ("S", "Codex"),
    "help": ("?", "Move"),
}


def hook_jobs(repo, deepest):
    with Terminal(repo.root) as terminal:
        terminal.wait_for("Diagnostics")
        _rest(terminal)
        _last_answer(terminal, "2")
        for name, (key, sign) in DIALOGS.items():
            yield f"open {name}", Figure(_answer(terminal, key, sign))
            _rest(terminal)
            _last_answer(terminal, ESCAPE)
        _answer(terminal, "c", "Markdown")
        yield "copy the plan", Figure(_answer(terminal, "\r", "Copied as"))
        _last_answer(terminal, ESCAPE)
        _answer(terminal, "d", "y writes")
        _rest(terminal)
        yield "write a root cue's deletion", Figure(_answer(terminal, "y", "Written"))
        _rest(terminal)
        yield "open the history", Figure(_answer(terminal, "H", "Delete cue"))
        _rest(terminal)
        _last_answer(terminal, ESCAPE)
        _answer(terminal, "D", "the last commit")
        yield "compare that with HEAD", Figure(_answer(terminal, "\r", "differ"))
