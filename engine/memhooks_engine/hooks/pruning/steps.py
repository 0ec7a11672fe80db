"""The steps of a review, and what can be decided at each.

A step is what a person looks at in one go: all safe fixes, a cue, a proposed new cue, or a finding
that concerns no cue.
"""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from memhooks_engine.core.audit.findings import Finding, Fix
from memhooks_engine.core.files.folders import hook_name
from memhooks_engine.hooks.audit.groups import SAME
from memhooks_engine.hooks.audit.kept_cues import folder_of
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.edits.moves import common_hook
from memhooks_engine.hooks.pruning.actions import (
    Action,
    Add,
    ApplyFix,
    Keep,
    Merge,
    Move,
    Reword,
    SetFields,
    describe,
)
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.pruning.queue import Kind, QueueEntry, ReviewQueue
from memhooks_engine.hooks.reading.sources import HookSource


class SafeFixes(NamedTuple):
    """The first step: all fixes that leave every plan's meaning as it is."""

    findings: list[Finding]


Step: TypeAlias = SafeFixes | QueueEntry | Add | Finding


def steps_of(queue: ReviewQueue) -> list[Step]:
    """Put all that waits in order. What is not yet a cue follows the cues of its kind."""
    first: list[Step] = [SafeFixes(queue.safe_fixes)] if queue.safe_fixes else []
    proposed = [entry for entry in queue.entries if entry.proposed]
    others = [entry for entry in queue.entries if not entry.proposed]
    found = [entry for entry in others if entry.kind is Kind.FINDING]
    rest = [entry for entry in others if entry.kind is not Kind.FINDING]
    return [*first, *proposed, *queue.additions, *found, *queue.other_findings, *rest]


def step_key(step: Step) -> Hashable:
    """What identifies a step from one queue to the next."""
    match step:
        case SafeFixes():
            return SafeFixes
        case QueueEntry():
            return step.cue
        case Add():
            return step.to, step.text
        case Finding():
            return step.key


def is_proposed(step: Step) -> bool:
    return isinstance(step, Add) or (isinstance(step, QueueEntry) and bool(step.proposed))


def folder_of_step(step: Step) -> str | None:
    match step:
        case SafeFixes():
            return None
        case QueueEntry():
            return step.folder
        case Add():
            return step.to
        case Finding():
            return step.owner


def reason_titles(step: Step) -> list[str]:
    """The short names of a step's reasons, by which many steps are picked at once."""
    match step:
        case SafeFixes():
            return []
        case QueueEntry():
            return list(dict.fromkeys(reason.title for reason in step.reasons))
        case Add():
            return [f"Proposed: {step.do}"]
        case Finding():
            return [RULES[step.code].name]


def findings_of(step: Step) -> list[Finding]:
    """The findings of a step whose fixes a person has to choose."""
    if isinstance(step, QueueEntry):
        return step.findings
    return [step] if isinstance(step, Finding) else []


@dataclass(frozen=True)
class Decision:
    """What is to happen at a step. No actions turn down a new cue, or dismiss a finding."""

    step: Step  # as it was when the person looked at it
    actions: tuple[Action, ...] = ()

    @property
    def verb(self) -> str:
        """One word for it, such as `delete`."""
        changes = [action.do for action in self.actions if not isinstance(action, Keep)]
        match self.step:
            case SafeFixes():
                return "apply"
            case Finding() if not changes:
                return "dismiss"
            case Add() if not changes:
                return "decline"
        if not changes:
            return Keep.do
        return "change" if changes[0] == SetFields.do else changes[0]

    @property
    def words(self) -> str:
        """Such as `Move to api/MEMHOOKS.md; Set priority to 0.5`."""
        if isinstance(self.step, SafeFixes):
            return "Apply the safe fixes"
        if self.verb == Merge.do and isinstance(move := self.actions[-1], Move):
            return f"{describe(self.actions[0])}, and move that to {hook_name(move.to)}"
        changes = [describe(action) for action in self.actions if not isinstance(action, Keep)]
        return "; ".join(changes) or self.verb.capitalize()


def keeping(step: Step) -> Decision:
    """The decision to leave things as they are."""
    return Decision(step, (Keep(step.cue),) if isinstance(step, QueueEntry) else ())


def edits_in(decision: Decision | None) -> list[Action]:
    """The rewording, move and settings in a decision, which a further edit adds to."""
    if not decision or decision.verb == Merge.do:  # Its move is that of the other cue.
        return []
    return [each for each in decision.actions if isinstance(each, Reword | Move | SetFields)]


class TypedFix(NamedTuple):
    """A fix that needs a text before it can be a decision."""

    finding: Finding
    fix: Fix


def all_fixes(
    step: Step, source: HookSource, cues: Mapping[Cue, QueueEntry]
) -> Iterator[Decision | TypedFix]:
    """Every fix that the findings of a step offer."""
    for finding in findings_of(step):
        if finding.code == SAME and isinstance(step, QueueEntry):
            yield from group_merges(step, finding, source, cues)
            continue
        for fix in finding.fixes:
            if fix.blank:
                yield TypedFix(finding, fix)
            else:
                yield Decision(step, (ApplyFix(finding.choosing(fix.title)),))


def cited_entries(finding: Finding, root: str, cues: Mapping[Cue, QueueEntry]) -> list[QueueEntry]:
    """The cues that a finding is about, less those that have gone since."""
    cited = (Cue(folder_of(root, citation), citation.text) for citation in finding.citations)
    return [cues[cue] for cue in cited if cue in cues]


def group_merges(
    entry: QueueEntry, finding: Finding, source: HookSource, cues: Mapping[Cue, QueueEntry]
) -> Iterator[Decision]:
    """Merge one cue into the best of its group, which stays or moves up to a hook above both.

    The finding's own fix would settle the whole group, while each cue has a step of its own.
    """
    members = cited_entries(finding, source.root, cues)
    if not members or members[0].cue == entry.cue:
        return
    best = members[0]
    merge = Merge(entry.cue, best.cue)
    yield Decision(entry, (merge,))
    common = common_hook(source, [member.folder for member in members])
    if common != best.folder:
        yield Decision(entry, (merge, Move(best.cue, common)))
