"""A person's way through the review queue: where they are, and what they have decided so far.

Nothing is written until `prepare_decisions` has made one change of all decisions.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence

from memhooks_engine.core.audit.dismissals import dismiss
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.hooks.audit.groups import SAME
from memhooks_engine.hooks.audit.kept_cues import folder_of
from memhooks_engine.hooks.pruning.actions import (
    Action,
    Add,
    ApplyFix,
    Delete,
    Merge,
    Move,
    Reword,
)
from memhooks_engine.hooks.pruning.clashes import clashes, why_stale
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.pruning.preparing import prepare_change
from memhooks_engine.hooks.pruning.queue import Kind, QueueEntry, ReviewQueue
from memhooks_engine.hooks.pruning.steps import (
    Decision,
    SafeFixes,
    Step,
    cited_entries,
    findings_of,
    folder_of_step,
    group_merges,
    is_proposed,
    step_key,
    steps_of,
)
from memhooks_engine.hooks.reading.sources import HookSource

END = "end"  # the place after the last step
# These take a cue away from its folder or its text, by which findings cite it.
_DISPLACING = (Delete, Merge, Move, Reword)


class ReviewProgress:
    """The steps in their order, a cursor, and the decisions. It outlasts changes to the hooks."""

    def __init__(self, source: HookSource) -> None:
        self.source = source  # the hooks that `queue` was built from
        self.queue: ReviewQueue | None = None
        # Steps and decisions go by `step_key`.
        self.steps: dict[Hashable, Step] = {}
        self.order: list[Hashable] = [END]
        self.position = 0  # of the cursor, in `order`
        self.decisions: dict[Hashable, Decision] = {}
        # Of the decisions: where cues are moved to, and what they are merged into.
        self._moves: dict[Cue, str] = {}
        self._merges: dict[Cue, Cue] = {}
        self._furthest = -1  # No step up to this position changes its place.
        # For each call of `decide`, where the cursor was and the decisions that it replaced.
        self._undo: list[tuple[Hashable, dict[Hashable, Decision | None]]] = []

    @property
    def key(self) -> Hashable:
        """That of the step under the cursor, or END."""
        return self.order[self.position]

    @property
    def step(self) -> Step | None:
        """The step under the cursor. None at the end, and if it went while it was looked at."""
        return self.steps.get(self.key)

    @property
    def cues(self) -> dict[Cue, QueueEntry]:
        """An entry for every cue, also those that need no review."""
        return self.queue.by_cue if self.queue else {}

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    def undecided(self) -> list[Step]:
        return [self.steps[key] for key in self.order if self._is_undecided(key)]

    def _is_undecided(self, key: Hashable) -> bool:
        return key in self.steps and key not in self.decisions

    def suggestion(self, step: Step, guesses: bool = True) -> Decision | None:
        """What accepting means at a step: the proposal or, failing that, a finding's usual fix.

        `guesses` are the fixes of findings that may be wrong. Even they never suggest a merge that
        takes the question away from a folder.
        """
        if isinstance(step, SafeFixes):
            return Decision(step)
        if isinstance(step, Add):
            return Decision(step, (step,))
        if isinstance(step, QueueEntry) and step.proposed:
            return Decision(step, tuple(step.proposed))
        for finding in self.open_findings(step):
            if finding.grade == "hint" and not guesses:
                continue
            if finding.code == SAME and isinstance(step, QueueEntry):
                merge = next(group_merges(step, finding, self.source, self.cues), None)
                if merge and not self.loses_the_question(merge):
                    return merge
            elif finding.fix:
                return Decision(step, (ApplyFix(finding),))
        return None

    def sure_suggestions(self) -> list[Decision]:
        """What can be accepted in one go: no guess and no clash. A proposal wins over a fix."""
        steps = sorted(self.undecided(), key=lambda step: not is_proposed(step))
        suggestions = (self.suggestion(step, guesses=False) for step in steps)
        return self.without_clashes([each for each in suggestions if each])

    def loses_the_question(self, decision: Decision) -> bool:
        """Whether `decision` merges its cue into one that its folder does not inherit."""
        merge = next((each for each in decision.actions if isinstance(each, Merge)), None)
        if merge is None:
            return False
        home = self._final_folder(merge.into, decision)
        if not folders.contains(home, merge.cue.folder):
            return True
        below_home = map(self.source.hook, folders.lineage(merge.cue.folder, home)[1:])
        return any(hook and not hook.inherits for hook in below_home)

    def _final_folder(self, cue: Cue, decision: Decision) -> str:
        """Where a cue's question will stand, after `decision` and those that are made."""
        seen = set()
        while cue not in seen and (into := self._merges.get(cue)):
            seen.add(cue)
            cue = into
        destinations = [_moves_in(decision.actions), self._moves]
        if cue in self.cues and cue not in self.decisions:
            destinations.append(_moves_in(self.cues[cue].proposed))
        return next((moves[cue] for moves in destinations if cue in moves), cue.folder)

    def is_flagged(self, entry: QueueEntry) -> bool:
        """Whether a reason to doubt the cue still holds, after the decisions about other cues."""
        if self.open_findings(entry):
            return True
        for reason in entry.reasons:
            if reason.other:
                if not self._is_displaced(reason.other):
                    return True
            elif not reason.finding and reason.kind is not Kind.RELATED:
                return True
        return False

    def open_findings(self, step: Step) -> list[Finding]:
        """The findings of a step, less those that decisions about other cues have overtaken."""
        own = step_key(step)

        def is_open(finding: Finding) -> bool:
            cited = [entry.cue for entry in cited_entries(finding, self.source.root, self.cues)]
            others = [cue for cue in cited if cue != own]
            displaced = [cue for cue in others if self._is_displaced(cue)]
            if finding.code == SAME:  # A group lasts while its best cue and one more do.
                return len(displaced) < len(others) and cited[0] not in displaced
            return not displaced

        return list(filter(is_open, findings_of(step)))

    def _is_displaced(self, cue: Cue) -> bool:
        decision = self.decisions.get(cue)
        if decision is None:
            return False
        return any(isinstance(action, _DISPLACING) for action in decision.actions)

    def take_queue(self, queue: ReviewQueue, source: HookSource) -> list[str]:
        """Follow a new queue of the hooks `source`. Returns a notice for each dropped decision."""
        self.queue = queue
        self.source = source
        stale = self._stale_among(self.decisions)
        self._apply(dict.fromkeys(stale))
        notices = list(stale.values())
        here = self.key
        waiting = {step_key(step): step for step in steps_of(queue)}
        self.steps = {key: decision.step for key, decision in self.decisions.items()} | waiting
        for key in (*self.decisions, here):
            if isinstance(key, Cue) and key in queue.by_cue:
                self.steps[key] = queue.by_cue[key]
        if self.order == [END]:
            self.restart()
            return notices

        # A step that has gone stays under the cursor, so that the next key cannot hit another.
        seen = self.order[: self._furthest + 1]
        seen = [key for key in seen if key != END and (key in self.steps or key == here)]
        self.order = [*dict.fromkeys([*seen, *waiting, *self.steps]), END]
        self._furthest = len(seen) - 1
        self.position = self.order.index(here)
        return notices

    def restart(self) -> None:
        """Forget all decisions, and go to the start of the queue."""
        self.decisions = {}
        self._index_decisions()
        self._undo = []
        self.steps = {step_key(step): step for step in steps_of(self.queue)} if self.queue else {}
        self.order = [*self.steps, END]
        self.position = 0
        self._furthest = 0

    def clear(self) -> None:
        """Forget all decisions and the queue, which writing them has put out of date."""
        self.queue = None
        self.restart()

    def go_to(self, key: Hashable) -> None:
        """Put the cursor on a step, or on any cue. One that is not in the queue is put in."""
        if key not in self.order:
            if not isinstance(key, Cue) or key not in self.cues:
                return
            self.steps[key] = self.cues[key]
            self.order.insert(self.position, key)
            self._furthest += 1
        if self.step is None and self.key not in (END, key):  # It leaves a step that has gone.
            del self.order[self.position]
            self._furthest -= 1
        self.position = self.order.index(key)
        if key != END:
            self._furthest = max(self._furthest, self.position)

    def move(self, distance: int) -> None:
        """Move the cursor by so many steps, at most to the start or the end."""
        position = max(self.position + distance, 0)
        self.go_to(self.order[position] if position < len(self.order) else END)

    def clashing(self, new: Sequence[Decision]) -> list[Decision]:
        """The earlier decisions that cannot stand beside the `new` ones."""
        groups = self._clash_groups(new)
        replaced = {step_key(decision.step) for decision in new}
        earlier = dict.fromkeys(key for group in groups for key in group if key not in replaced)
        return [self.decisions[key] for key in earlier]

    def without_clashes(self, new: Sequence[Decision]) -> list[Decision]:
        """`new`, less each that clashes with an earlier decision or with one before it in `new`."""
        places = {step_key(decision.step): place for place, decision in enumerate(new)}
        beaten: set[Hashable] = set()
        for group in self._clash_groups(new):
            first, *later = sorted(group, key=lambda key: places.get(key, -1))
            beaten.update(later or [first])  # A decision may also contradict itself.
        return [decision for decision in new if step_key(decision.step) not in beaten]

    def decide(self, new: Sequence[Decision]) -> None:
        """Record decisions in place of any that they clash with, and move on to an open step."""
        changes: dict[Hashable, Decision | None] = {
            step_key(decision.step): None for decision in self.clashing(new)
        }
        for decision in [*self._sharing_a_fix(new), *new]:
            changes[step_key(decision.step)] = decision
        self._undo.append((self.key, {key: self.decisions.get(key) for key in changes}))
        self._apply(changes)
        if self.key in changes or self.step is None:
            later = self.order[self.position :]
            self.go_to(next(filter(self._is_undecided, later), END))

    def undo(self) -> list[str]:
        """Take back the last `decide`, and return to where it was. Notices as `take_queue`."""
        key, before = self._undo.pop()
        stale = self._stale_among(before)
        self._apply(before | dict.fromkeys(stale))
        self.go_to(key)
        return list(stale.values())

    def _apply(self, changes: dict[Hashable, Decision | None]) -> None:
        """Set the decision of each step in `changes`. None makes a step undecided."""
        for key, decision in changes.items():
            if decision is None:
                self.decisions.pop(key, None)
                continue
            self.decisions[key] = decision
            if key not in self.steps:
                self.steps[key] = decision.step
                if key not in self.order:
                    here = self.key
                    self.order.insert(len(self.order) - 1, key)
                    self.position = self.order.index(here)
        self._index_decisions()

    def _index_decisions(self) -> None:
        actions = actions_in(self.decisions.values())
        self._moves = _moves_in(actions)
        self._merges = {each.cue: each.into for each in actions if isinstance(each, Merge)}

    def _sharing_a_fix(self, new: Sequence[Decision]) -> list[Decision]:
        """One fix may settle several cues. Repeat it at each of their steps that is still open."""
        fixes = {fix.finding.key: fix for fix in actions_in(new) if isinstance(fix, ApplyFix)}
        if not fixes:
            return []
        repeated = []
        for step in self.undecided():
            if isinstance(step, QueueEntry) and not step.proposed and len(step.findings) == 1:
                fix = fixes.get(step.findings[0].key)
                if fix:
                    repeated.append(Decision(step, (fix,)))
        return repeated

    def _clash_groups(self, new: Sequence[Decision]) -> list[set[Hashable]]:
        """The keys of the steps in each clash that the `new` decisions would bring about."""
        fresh = {step_key(decision.step): decision for decision in new}
        owned = [
            (key, action)
            for key, decision in (self.decisions | fresh).items()
            for action in decision.actions
        ]
        found = clashes([action for _, action in owned])
        groups = [{owned[position][0] for position in clash.positions} for clash in found]

        # A fix is looked for again in the end, and is not found if another action took its cue.
        displaced = {action.cue: key for key, action in owned if isinstance(action, _DISPLACING)}
        for key, action in owned:
            if not isinstance(action, ApplyFix):
                continue
            for cited in action.finding.citations:
                cue = Cue(folder_of(self.source.root, cited), cited.text)
                if cue in displaced:
                    groups.append({key, displaced[cue]})
        return [group for group in groups if not group.isdisjoint(fresh)]

    def _stale_among(self, decisions: Mapping[Hashable, Decision | None]) -> dict[Hashable, str]:
        """The key of each decision that no longer applies, with a notice that it is dropped."""
        return {
            key: f"Your decision to {decision.verb} was dropped: {why}"
            for key, decision in decisions.items()
            if decision and (why := self._why_stale(decision))
        }

    def _why_stale(self, decision: Decision) -> str | None:
        folder = folder_of_step(decision.step)
        hook = self.source.hook(folder) if folder else None
        if hook and hook.errors:
            return None  # Someone may be halfway through an edit. The preview checks again.
        actions = decision.actions
        if isinstance(decision.step, QueueEntry) and isinstance(actions[0], ApplyFix):
            actions = (Delete(decision.step.cue),)  # A fix needs its cue unchanged, as this does.
        return next(filter(None, (why_stale(self.source, action) for action in actions)), None)


def actions_in(decisions: Iterable[Decision]) -> list[Action]:
    return [action for decision in decisions for action in decision.actions]


def _moves_in(actions: Iterable[Action]) -> dict[Cue, str]:
    return {each.cue: each.to for each in actions if isinstance(each, Move)}


def proposals_answered(decisions: Iterable[Decision]) -> list[Action]:
    """The proposed actions that the decisions accept or overrule."""
    answered: list[Action] = []
    for decision in decisions:
        if isinstance(decision.step, Add):
            answered.append(decision.step)
        elif isinstance(decision.step, QueueEntry):
            answered += decision.step.proposed
    return answered


def prepare_decisions(source: HookSource, decisions: Sequence[Decision]) -> Change:
    """Make one change of all decisions."""
    change = prepare_change(
        source,
        actions_in(decisions),
        safe_fixes=any(isinstance(decision.step, SafeFixes) for decision in decisions),
        # A keep settles only the findings that were on screen when it was decided.
        findings=[finding for decision in decisions for finding in findings_of(decision.step)],
    )
    dismissed = [
        decision.step.key
        for decision in decisions
        if isinstance(decision.step, Finding) and not decision.actions
    ]
    if not dismissed:
        return change
    title = f"{change.title}, and dismiss" if change.files else "Dismiss"
    return change._replace(
        title=f"{title} {counted(len(dismissed), 'finding')}",
        files=(*change.files, *dismiss(source.root, dismissed).files),
    )
