"""Sum up a comparison of two revisions for a reviewer: risks, other changes, and new problems.

`memhooks diff` and the app both show this summary. The entries come from `effect_entries`, and the
problems from `new_problems`; this module sorts and counts them.
"""

from collections import Counter
from dataclasses import dataclass, replace

from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.problem_changes import ProblemChange
from memhooks_engine.hooks.plans.comparison import Comparison
from memhooks_engine.hooks.review.effect_entries import entries_of
from memhooks_engine.hooks.review.new_problems import new_problems
from memhooks_engine.hooks.review.summary_entry import KINDS, SummaryEntry

NEW_PROBLEMS = "New problems"
CHECKED = (
    "Checked for risks: new errors, inheritance turned off, important cues removed or weakened, "
    "cues that no longer reach an agent, and edits to guidance, settings or automatic cues."
)
NOT_CHECKED = "Not checked: whether a new text tells agents to do something. Read each one."
_MAX_ABRIDGED = 8  # problems, and changes with nothing new to read, in the short form


@dataclass(frozen=True)
class Summary:
    """What a reviewer is told about a change: its risks, other changes and problems."""

    hooks: int  # how many change what agents get
    hooks_without_effect: int  # how many were edited too, but leave every plan as it was
    folders: int  # how many folders with a hook get another plan
    risks: list[SummaryEntry]
    changes: list[SummaryEntry]
    problems: list[ProblemChange]
    unaudited: int  # hooks in which findings could not be looked for

    @property
    def new_texts(self) -> int:
        """How many texts agents get that they did not get before."""
        return sum(entry.new_texts for entry in (*self.risks, *self.changes))

    @property
    def headline(self) -> str:
        """The first line, such as `1 file changes what agents get in 2 folders: 1 risk, …`."""
        if not self.folders:
            return "Nothing changes in what agents get."
        files = counted(self.hooks, "file changes", "files change")
        if self.hooks_without_effect:
            verb = "changes" if self.hooks == 1 else "change"
            edited = self.hooks + self.hooks_without_effect
            files = f"{self.hooks:,} of {edited:,} edited files {verb}"
        counts = [counted(len(self.risks), "risk")] if self.risks else []
        counts.append(f"{counted(self.new_texts, 'new text')} to read")
        return f"{files} what agents get in {counted(self.folders, 'folder')}: {', '.join(counts)}."

    @property
    def sections(self) -> list[tuple[str, list[SummaryEntry]]]:
        """The titled lists of entries, without empty ones."""
        both = [("Risks", self.risks), ("Changes", self.changes)]
        return [(title, entries) for title, entries in both if entries]

    @property
    def caveats(self) -> list[str]:
        """What the verdict does and does not cover."""
        lines = []
        if self.folders:
            lines.append(CHECKED if self.risks else f"{CHECKED} None was found.")
        if self.new_texts:
            lines.append(NOT_CHECKED)
        if self.unaudited:
            hooks = counted(self.unaudited, "hook")
            lines.append(f"{hooks} could not be audited; `memhooks audit` says why.")
        return lines


def summarize(diff: Comparison, deleted: set[str] | None) -> Summary:
    """Sum up `diff`. `deleted` is as in `new_problems`."""
    entries = sorted(entries_of(diff), key=_reading_order)
    problems, unaudited = new_problems(diff, deleted)
    return Summary(
        hooks=len(diff.causes),
        hooks_without_effect=len(_edited_without_effect(diff)),
        folders=len({name for effect in diff.effects for name in effect.folders}),
        risks=[entry for entry in entries if entry.is_risk],
        changes=[entry for entry in entries if not entry.is_risk],
        problems=problems,
        unaudited=unaudited,
    )


def _edited_without_effect(diff: Comparison) -> set[str]:
    """The folders whose hook was only reformatted, or lost a repeat, or the like."""
    edited = {name for name in diff.changed if folders.contains(diff.top, name)}
    return edited - diff.renamed.keys() - {cause.folder for cause in diff.causes}


def _reading_order(entry: SummaryEntry) -> tuple[int, str]:
    return KINDS.index(entry.kind), folders.tree_order(entry.folder)


def abridge(summary: Summary) -> tuple[Summary, str]:
    """Leave out the ends of long lists, and say in words what was left out.

    No risk and no new text is ever left out.
    """
    changes = []
    left_out = Counter[str]()
    room = _MAX_ABRIDGED
    for entry in summary.changes:
        if entry.new_texts or entry.changes:
            changes.append(entry)
        elif room:
            changes.append(entry)
            room -= 1
        elif entry.kind in ("lost", "moved", "changed"):
            left_out[f"{entry.kind} cue"] += 1
        else:
            left_out["other change"] += 1
    left_out["problem"] = len(summary.problems[_MAX_ABRIDGED:])
    words = ", ".join(counted(count, noun) for noun, count in left_out.items() if count)
    return replace(summary, changes=changes, problems=summary.problems[:_MAX_ABRIDGED]), words
