"""One entry of the summary that `memhooks diff` shows, such as a lost cue.

A cue that is deleted at the root changes the plan of every folder. An entry tells of that once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans.comparison import Effect
from memhooks_engine.hooks.review.text_changes import TextChange, TextRun

# The summary lists entries in the order of these kinds. JSON output gives their names, and
# docs/reviewing.md says what each risk means.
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
    runs: Sequence[TextRun]

    @property
    def text(self) -> str:
        return "".join(run.marked for run in self.runs)


@dataclass(frozen=True)
class SummaryEntry:
    """One item of a review's summary: a change or a risk.

    Only `title` is in our own words. `text`, `detail` and `changes` quote the repository.
    """

    kind: Kind
    sign: str  # such as `+` for what is gained, `-` lost, `~` changed and `=` moved
    folder: str  # of the hook that causes it
    title: str  # what happened, such as "lost cue"
    text: str = ""  # to what, such as the cue's text
    detail: str = ""  # shown after that, in brackets
    effects: Sequence[Effect] = ()  # the differences between plans that it sums up
    changes: Sequence[TextChange] = ()  # shown on lines of their own
    new_texts: int = 0  # how many of its texts agents did not get before
    priority: float | None = None  # of the cue that it is about

    @property
    def is_risk(self) -> bool:
        return self.kind in RISK_KINDS

    @property
    def is_about_one_hook(self) -> bool:
        """False for a renamed tree of folders, and for the sum of all automatic cues' updates."""
        return self.kind not in ("renamed", "generated")

    @property
    def affected_folders(self) -> list[str]:
        """The folders whose plan it changes."""
        names = {name for effect in self.effects for name in effect.folders}
        return sorted(names, key=folders.tree_order)

    @property
    def affected_label(self) -> str:
        """Such as `in 3 folders`; empty if it affects only one."""
        count = len(self.affected_folders)
        return f"in {counted(count, 'folder')}" if count > 1 else ""

    def lines(self) -> Iterator[TextLine]:
        """What is shown below the entry. A rewording is given whole, then with its marks."""
        for change in self.changes:
            if change.after and change.after != self.text:
                yield TextLine("+", [TextRun("kept", change.after)])
            if change.is_rewording:
                yield TextLine("~", change.runs())
            elif change.before:
                yield TextLine("-", [TextRun("kept", change.before)])
