"""An entry of the review summary: one thing that someone did, however many plans it reaches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans.comparison import Effect
from memhooks_engine.hooks.review.text_changes import Run, TextChange

# The summary lists entries in the order of these kinds. JSON output gives their names.
RiskKind = Literal[
    "broken",
    "cut",
    "important",
    "guidance",
    "generated_text",
    "scope",
    "sensitivity",
    "exclusion",
    "backends",
    "roles",
    "budget",
]
ChangeKind = Literal[
    "mended", "gained", "lost", "reworded", "moved", "changed", "renamed", "other", "generated"
]
Kind = RiskKind | ChangeKind
RISK_KINDS: tuple[Kind, ...] = get_args(RiskKind)
KINDS: tuple[Kind, ...] = (*RISK_KINDS, *get_args(ChangeKind))


class TextLine(NamedTuple):
    """A line below an entry: a removed text (`-`), an added one (`+`), or changed words (`~`)."""

    sign: str
    runs: Sequence[Run]

    @property
    def text(self) -> str:
        return "".join(run.marked for run in self.runs)


@dataclass(frozen=True)
class SummaryEntry:
    """One item of a review's summary: a change or a risk.

    Only `title` is in our own words. `text`, `detail` and `changes` quote the repository.
    """

    kind: Kind
    sign: str
    folder: str  # of the hook that causes it
    title: str
    text: str = ""
    detail: str = ""
    effects: Sequence[Effect] = ()  # all that it stands for
    changes: Sequence[TextChange] = ()  # shown on lines of their own
    new_texts: int = 0  # how many of its texts agents did not get before
    priority: float | None = None  # of the cue that it is about

    @property
    def is_risk(self) -> bool:
        return self.kind in RISK_KINDS

    @property
    def is_about_one_hook(self) -> bool:
        return self.kind not in ("renamed", "generated")

    @property
    def reach(self) -> list[str]:
        """The folders whose plan it changes."""
        names = {name for effect in self.effects for name in effect.folders}
        return sorted(names, key=folders.tree_order)

    @property
    def reach_label(self) -> str:
        """Such as `3 folders`; empty if it reaches only one."""
        count = len(self.reach)
        return counted(count, "folder") if count > 1 else ""

    def lines(self) -> Iterator[TextLine]:
        """What is shown below the entry. A rewording is given whole, then with its marks."""
        for change in self.changes:
            if change.after and change.after != self.text:
                yield TextLine("+", [Run("kept", change.after)])
            if change.is_rewording:
                yield TextLine("~", change.runs())
            elif change.before:
                yield TextLine("-", [Run("kept", change.before)])
