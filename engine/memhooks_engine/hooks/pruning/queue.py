"""The review queue: each cue that nobody has kept yet, the most suspect first, with all reasons.

It is built from findings that exist already, and judges nothing itself.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.core.audit.findings import Finding, FindingKey
from memhooks_engine.core.display import counted, listed
from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.operations import Remove
from memhooks_engine.hooks.audit.groups import OPPOSITE, SAME, Distinctions, subject_of
from memhooks_engine.hooks.audit.kept_cues import folder_of, read_kept
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.audit.repository_facts import RepositoryFacts
from memhooks_engine.hooks.audit.rules import near_duplicate
from memhooks_engine.hooks.audit.run import enabled_rules
from memhooks_engine.hooks.pruning.actions import Add, Keep, ProposedAction, SetFields, describe
from memhooks_engine.hooks.pruning.ids import Cue, cues_in
from memhooks_engine.hooks.pruning.signs import signs_in
from memhooks_engine.hooks.reading.generated import is_written, written_cue_texts
from memhooks_engine.hooks.reading.model import QUERIES, Hook, Item
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.similarity.model import Progress, unreported
from memhooks_engine.similarity.nearest import ClosestTexts

# From here on, the nearest cue counts as a reason.
_CLOSE_BY_MEANING = 0.6
_CLOSE_BY_WORDS = 0.4
_HIGH_PRIORITY = 0.8
_FEWEST_PRIORITIES = 5  # Fewer say nothing about a habit.
# Where a finding of these rules cites the cue that its fix leaves standing.
_ORIGINAL_AT = {SAME: 0, near_duplicate.RULE.code: -1}


class Kind(StrEnum):
    """The kinds of reasons, in the order in which they put cues in the queue."""

    SAFE_FIX = "safe fix"
    PROPOSAL = "proposal"
    FINDING = "finding"
    SIGN = "sign"
    NEAR = "near"
    # A finding or a close pair involves the cue, but suspects the other one. That one's entry shows
    # this cue, so its own comes with the rest.
    RELATED = "related"


_RANKS = {kind: rank for rank, kind in enumerate(Kind)}


class Reason(NamedTuple):
    """Why a cue deserves a look. Its text may come from anyone, so never show it as markup."""

    kind: Kind
    title: str  # the same for all reasons of one sort, to select entries by: `Too vague`
    text: str
    finding: Finding | None = None  # the one that it stands for, if any
    other: Cue | None = None  # the cue that it resembles, if that is the reason


class Nearest(NamedTuple):
    """The cue that is most like another."""

    cue: Cue
    hook: Hook
    item: Item
    closeness: float  # up to 1
    by_meaning: bool  # or else by the words that they share

    @property
    def is_close(self) -> bool:
        return self.closeness >= (_CLOSE_BY_MEANING if self.by_meaning else _CLOSE_BY_WORDS)


def nearness(closeness: float, by_meaning: bool) -> str:
    """How close two cues are, such as `86% alike`."""
    return f"{closeness:.0%} {'alike' if by_meaning else 'same words'}"


@dataclass
class QueueEntry:
    """One cue to review."""

    cue: Cue
    hook: Hook
    item: Item
    reasons: list[Reason] = field(default_factory=list)  # the weightiest first
    findings: list[Finding] = field(default_factory=list)  # those that need a decision
    proposed: list[ProposedAction] = field(default_factory=list)
    nearest: Nearest | None = None

    @property
    def id(self) -> str:
        return self.cue.id

    @property
    def folder(self) -> str:
        return self.cue.folder

    @property
    def kind(self) -> Kind:
        """That of its weightiest reason."""
        kinds = {reason.kind for reason in self.reasons}
        return next((kind for kind in Kind if kind in kinds), Kind.RELATED)

    def is_dispensable_for(self, title: str) -> bool:
        """Whether a reason with this title suspects this very cue, and spares any original.

        A finding that cites several cues as equals calls for a merge or a choice between them.
        """
        for reason in self.reasons:
            if reason.title == title and reason.kind is not Kind.RELATED:
                finding = reason.finding
                return not finding or len(finding.citations) < 2 or finding.code in _ORIGINAL_AT
        return False


@dataclass(frozen=True)
class ReviewQueue:
    """All that waits for a decision, and what was and was not checked to find it."""

    safe_fixes: list[Finding]  # the first step
    removed_by_safe_fixes: list[QueueEntry]  # these need no decision of their own
    entries: list[QueueEntry]
    additions: list[Add]  # proposed cues
    other_findings: list[Finding]  # those that need a decision and cite no cue
    kept: int  # the number of cues that are left out because someone kept them
    left_out: str  # why there are fewer entries than cues; empty if there are not
    checked: list[str]
    not_checked: list[str]
    priority_remark: str  # empty unless most priorities are near the top
    by_cue: dict[Cue, QueueEntry]  # every cue, also those that need no review

    @property
    def is_empty(self) -> bool:
        return not (self.safe_fixes or self.entries or self.additions or self.other_findings)

    @property
    def headline(self) -> str:
        """Such as `12 cues to review, 3 safe fixes`."""
        cues = len(self.entries) + len(self.additions)
        parts = [f"{counted(cues, 'cue') if cues else 'No cues'} to review"]
        if self.other_findings:
            parts.append(counted(len(self.other_findings), "other finding"))
        if self.safe_fixes:
            parts.append(counted(len(self.safe_fixes), "safe fix", "safe fixes"))
        return ", ".join(parts)


def compare_cues(
    source: HookSource, earlier: ClosestTexts | None = None, progress: Progress = unreported
) -> ClosestTexts:
    """Find each cue's nearest, for `build_queue`. This is the slow part, unless given `earlier`."""
    hooks = (hook for hook in source.hooks() if not hook.errors)
    texts = (text for hook in hooks for text in written_cue_texts(hook))
    return ClosestTexts(texts, earlier, progress)


def build_queue(
    source: HookSource,
    findings: Iterable[Finding],
    proposed: Iterable[ProposedAction] = (),
    closest: ClosestTexts | None = None,
    *,
    unchecked: Iterable[str] = (),
    more_reasons: Mapping[Cue, Sequence[Reason]] | None = None,
    top: str = folders.ROOT,
) -> ReviewQueue:
    """Build the queue of the cues at and below `top`, from the audit's `findings` there.

    Without `closest` it has the same entries, but none knows its nearest cue. `unchecked` is what
    the audit could not check. `more_reasons` rank by their kind, and bring no kept cue back.
    """
    findings = list(findings)
    proposed = list(proposed)
    kept = read_kept(source.root)
    entries = {
        cue: QueueEntry(cue, hook, item)
        for hook in source.hooks()
        if not hook.errors
        for cue, item in zip(cues_in(hook), hook.queries, strict=True)
    }
    _add_safe_fixes(entries.values(), findings)
    _add_proposals(entries, proposed)
    _add_findings(source.root, entries.values(), findings)
    if closest:
        _add_nearest(entries.values(), closest)

    shown = [entry for entry in entries.values() if folders.contains(top, entry.folder)]
    written = [entry for entry in shown if is_written(entry.item)]
    removed = []
    waiting = []
    kept_count = 0
    cut_short = 0
    for entry in shown:
        if entry.proposed:
            waiting.append(entry)
        elif entry.kind is Kind.SAFE_FIX:
            removed.append(entry)
        elif kept.has(entry.folder, entry.cue.text, entry.findings):
            kept_count += 1
        elif _is_cut_short(entry):  # It would be judged by a fragment.
            cut_short += 1
        elif entry.findings or is_written(entry.item):
            waiting.append(entry)
    for entry in waiting:
        entry.reasons += _signs(entry.item)
        entry.reasons += (more_reasons or {}).get(entry.cue, ())
    _add_close_pairs(waiting, dismissed(source.root))
    for entry in waiting:
        entry.reasons.sort(key=lambda reason: _RANKS[reason.kind])

    findings = [finding for finding in findings if folders.contains(top, finding.owner)]
    additions = [a for a in proposed if isinstance(a, Add) and folders.contains(top, a.to)]
    set_aside = {
        "already kept": kept_count,
        "removed by the safe fixes": len(removed),
        "cut short by a `#` (MX003)": cut_short,
    }
    return ReviewQueue(
        safe_fixes=[finding for finding in findings if finding.safe],
        removed_by_safe_fixes=removed,
        entries=sorted(waiting, key=_place_in_queue),
        additions=additions,
        other_findings=[each for each in findings if not each.safe and not each.citations],
        kept=kept_count,
        left_out=_left_out(source, top, len(waiting), len(additions), set_aside),
        by_cue=entries,
        checked=list(_checked(source, len(written), kept_count, closest)),
        not_checked=[*unchecked, *_not_checked(source, top, len(shown) - len(written), closest)],
        priority_remark=_priority_remark([entry.item for entry in written]),
    )


def _is_cut_short(entry: QueueEntry) -> bool:
    """Whether YAML took part of the cue's text for a comment."""
    if not entry.hook.lines_cut_short:
        return False
    first = entry.hook.lines.number(entry.item.start)
    last = entry.hook.lines.number(entry.item.end)
    return not entry.hook.lines_cut_short.isdisjoint(range(first, last + 1))


def _add_safe_fixes(entries: Iterable[QueueEntry], findings: Sequence[Finding]) -> None:
    """Give a reason to each cue that a safe fix removes."""
    removals = {
        (folder, edit.path): finding
        for finding in findings
        if finding.safe and finding.fix
        for folder, edit in finding.fix.edits
        if isinstance(edit, Remove)
    }
    for entry in entries:
        if finding := removals.get((entry.folder, (QUERIES, entry.item.position))):
            entry.reasons.append(_finding_reason(Kind.SAFE_FIX, finding))


def _add_proposals(entries: Mapping[Cue, QueueEntry], proposed: Iterable[ProposedAction]) -> None:
    """Give each cue the actions that are proposed for it, and a reason for each."""
    for action in proposed:
        if not isinstance(action, Add) and (entry := entries.get(action.cue)):
            text = f"{describe(action)}: {action.reason}" if action.reason else describe(action)
            entry.proposed.append(action)
            verb = action.do
            if isinstance(action, SetFields):
                verb = f"change {', '.join(action.values)}"
            entry.reasons.append(Reason(Kind.PROPOSAL, f"Proposed: {verb}", text))


def _add_findings(root: str, entries: Iterable[QueueEntry], findings: Iterable[Finding]) -> None:
    """Give each cue the findings that cite it and need a decision, and a reason for each."""
    citing: dict[tuple[str, str], list[tuple[Finding, Kind]]] = {}
    for finding in findings:
        if finding.safe:
            continue
        cited = [(folder_of(root, each), each.text) for each in finding.citations]
        original = cited[_ORIGINAL_AT[finding.code]] if finding.code in _ORIGINAL_AT else None
        for place in dict.fromkeys(cited):
            kind = Kind.RELATED if place == original else Kind.FINDING
            citing.setdefault(place, []).append((finding, kind))
    for entry in entries:
        for finding, kind in citing.get((entry.folder, entry.cue.text), ()):
            entry.findings.append(finding)
            entry.reasons.append(_finding_reason(kind, finding))


def _finding_reason(kind: Kind, finding: Finding) -> Reason:
    text = f"{finding.code}: {finding.diagnostic.message}"
    return Reason(kind, RULES[finding.code].name, text, finding)


def _signs(item: Item) -> list[Reason]:
    signs = signs_in(item.text) if is_written(item) else ()
    return [Reason(Kind.SIGN, sign.partition(" (")[0].capitalize(), sign) for sign in signs]


def _add_nearest(entries: Iterable[QueueEntry], closest: ClosestTexts) -> None:
    """Give each written cue its nearest: a copy if it has one. Cues about to go are no one's."""
    written = [entry for entry in entries if is_written(entry.item)]
    with_text: dict[str, list[QueueEntry]] = {}
    for entry in written:
        if entry.kind is not Kind.SAFE_FIX:
            with_text.setdefault(entry.cue.text, []).append(entry)
    for entry in written:
        copies = with_text.get(entry.cue.text, ())
        match = closest.of(entry.cue.text)
        if other := next((copy for copy in copies if copy is not entry), None):
            closeness = 1.0
            by_meaning = not closest.why_by_words
        elif match and match.text in with_text:
            other = with_text[match.text][0]
            closeness = match.closeness
            by_meaning = match.by_meaning
        else:
            continue
        entry.nearest = Nearest(other.cue, other.hook, other.item, closeness, by_meaning)


def _add_close_pairs(waiting: Sequence[QueueEntry], dismissals: set[FindingKey]) -> None:
    """Give a reason to each cue whose nearest is close. A pair moves only one of its cues up."""
    distinctions = Distinctions(dismissals)

    def was_told_apart(one: Cue, other: Cue) -> bool:
        """Whether someone has dismissed a finding that took the two for alike."""
        both = subject_of([one.text, other.text])
        keys = [(OPPOSITE, cue.folder, both) for cue in (one, other)]
        keys += [(near_duplicate.RULE.code, cue.folder, cue.text) for cue in (one, other)]
        return distinctions.part(one.text, other.text) or not dismissals.isdisjoint(keys)

    shown_pairs = {
        (entry.cue, entry.nearest.cue)
        for entry in waiting
        if entry.nearest and entry.kind is not Kind.RELATED
    }
    for entry in sorted(waiting, key=_likelier_copy):
        nearest = entry.nearest
        if nearest and nearest.is_close and not was_told_apart(entry.cue, nearest.cue):
            kind = Kind.RELATED if (nearest.cue, entry.cue) in shown_pairs else Kind.NEAR
            shown_pairs.add((entry.cue, nearest.cue))
            alike = nearness(nearest.closeness, nearest.by_meaning)
            text = f"resembles the cue with id {nearest.cue.id} ({alike})"
            entry.reasons.append(Reason(kind, "Close to another cue", text, other=nearest.cue))


def _likelier_copy(entry: QueueEntry) -> tuple[int, int, int]:
    """A sort key: of two like cues, the first has fewer fields, lies deeper or was noted later."""
    return len(entry.item.fields), -len(folders.lineage(entry.folder)), -entry.item.position


def _place_in_queue(entry: QueueEntry) -> tuple[float, ...]:
    """A sort key. Ties stay in the order of the tree."""
    kind = Kind.PROPOSAL if entry.proposed else entry.kind
    rank = _RANKS[kind]
    closeness = entry.nearest.closeness if entry.nearest else 0
    match kind:
        case Kind.PROPOSAL:
            return rank, all(isinstance(action, Keep) for action in entry.proposed)
        case Kind.FINDING:
            return rank, all(finding.grade == "hint" for finding in entry.findings)
        case Kind.SIGN:
            return rank, -sum(reason.kind is Kind.SIGN for reason in entry.reasons), -closeness
        case Kind.NEAR:
            return rank, -closeness
        case _:  # A needless cue does the most harm where it pushes others out of the budget.
            return rank, -(entry.item.priority or 0)


def _left_out(
    source: HookSource, top: str, waiting: int, added: int, set_aside: dict[str, int]
) -> str:
    """Account for the cues that are not in the queue. `set_aside` counts some, by the reason."""
    hooks = list(source.hooks(top))
    total = sum(len(hook.queries) for hook in hooks)
    counts = dict(set_aside)
    counts["in hooks with errors"] = sum(len(hook.queries) for hook in hooks if hook.errors)
    counts["automatic"] = total - waiting - sum(counts.values())
    parts = ", ".join(f"{count:,} {why}" for why, count in counts.items() if count)
    if not parts:
        return ""
    new = f", and {counted(added, 'new one')}" if added else ""
    return f"{waiting:,} of the {total:,} cues are to review{new}. Left out: {parts}."


def _checked(
    source: HookSource, written: int, kept: int, closest: ClosestTexts | None
) -> Iterator[str]:
    yield f"{counted(written, 'cue')}, by {counted(len(enabled_rules(source.root)), 'audit rule')}"
    if closest:
        yield f"which cues are alike, by {'words' if closest.why_by_words else 'meaning'}"
    if kept:
        yield f"{counted(kept, 'cue')} kept in a review, with no new text or finding since"


def _not_checked(
    source: HookSource, top: str, generated: int, closest: ClosestTexts | None
) -> Iterator[str]:
    if broken := [folders.hook_name(hook.folder) for hook in source.hooks(top) if hook.errors]:
        yield f"the cues of hooks with errors: {listed(broken, limit=5)}"
    if cut := [folders.hook_name(h.folder) for h in source.hooks(top) if h.lines_cut_short]:
        yield f"cues that a `#` cuts short, until they are put in quotes: {listed(cut, limit=5)}"
    if RepositoryFacts(source).left_out:
        yield "the hooks outside the sparse checkout"
    records = folders.absolute(source.root, folders.KEPT)
    if source.tracked.is_sparse(records) and source.tracked.is_left_out(records):
        yield f"which cues were kept; run `git sparse-checkout add {folders.KEPT}`"
    if closest and closest.why_by_words:
        yield f"which cues are alike by meaning: {closest.why_by_words}"
    if turned_off := sorted(RULES.keys() - {rule.code for rule in enabled_rules(source.root)}):
        yield f"the rules that {folders.SETTINGS} turns off: {listed(turned_off, limit=5)}"
    if generated:
        yield f"{counted(generated, 'automatic cue')}, which only a finding brings up for review"
    yield "whether a kept cue still matters, and whether any cue is missing"


def _priority_remark(cues: Sequence[Item]) -> str:
    priorities = [cue.priority for cue in cues if cue.priority is not None]
    high = sum(priority >= _HIGH_PRIORITY for priority in priorities)
    if len(priorities) < _FEWEST_PRIORITIES or high * 2 <= len(priorities):
        return ""
    return (
        f"{high:,} of {len(priorities):,} priorities are {_HIGH_PRIORITY} or more, "
        "so they say little about which cues matter most."
    )
