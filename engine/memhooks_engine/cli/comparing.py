"""The part of `memhooks audit` that compares cues across the repository."""

import functools
import sys
import time

from memhooks_engine.audit.dismissals import dismissed
from memhooks_engine.audit.grouping import group_cues, written_texts
from memhooks_engine.audit.groups import SAME, Groups
from memhooks_engine.audit.rule import Rule
from memhooks_engine.cli.runtime import complain
from memhooks_engine.hooks.sources import WorkingTree
from memhooks_engine.meaning import model
from memhooks_engine.meaning.links import Linker

_PROGRESS_INTERVAL = 0.3


def compare(tree: WorkingTree, rules: list[Rule]) -> Groups:
    """It downloads the model if need be, and says in one line what it could not check."""
    texts, meter, failure = written_texts(tree), _Meter(), ""
    by_meaning = len(texts) > 1 and any(rule.code == SAME for rule in rules)
    try:
        if by_meaning and model.readiness() == "not downloaded":
            failure = _download(meter)
        links = Linker(tree.root, by_meaning).links(texts, meter.show)
    finally:
        meter.clear()
    if links.unchecked:
        complain(
            f"warning: cues were not compared by meaning ({SAME}): {failure or links.unchecked}"
        )
    return group_cues(tree, links, dismissed(tree.root), tree.location.folder)


def _download(meter: "_Meter") -> str:
    """Why it failed, if it did."""
    name = model.chosen_model().name
    show = functools.partial(meter.show, f"downloading {name}, kB")
    try:
        model.download(lambda done, total: show(done // 1000, total // 1000))
    except model.NoModel as error:
        return str(error)
    meter.clear()
    complain(f"Downloaded the sentence model {name}; it runs on this machine")
    return ""


class _Meter:
    """One line of progress on standard error, if that is a terminal."""

    def __init__(self) -> None:
        self._shown_at = time.monotonic()
        self._is_shown = False

    def show(self, doing: str, done: int, total: int) -> None:
        if time.monotonic() - self._shown_at > _PROGRESS_INTERVAL and sys.stderr.isatty():
            self._shown_at, self._is_shown = time.monotonic(), True
            print(f"\r{doing} {done:,} of {total:,}\x1b[K", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._is_shown:
            self._is_shown = False
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
