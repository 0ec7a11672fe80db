"""Work out what migration makes of each hook, going from the root down its chain of hooks.

A hook's result depends only on its own text and the migrated hooks above it. That is why a
session can stop at any subtree and go on later to the same end.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import Change, FileChange, FileCheck, Precondition
from memhooks_engine.core.files.faults import require_no_new_errors
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.merging.rebasing import rebase_text
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.hooks.edits.builder import chain_above, document_of, faults_of
from memhooks_engine.hooks.merging.rules import HOOK_RULES
from memhooks_engine.hooks.migration import v1
from memhooks_engine.hooks.migration.anchors import NO_SUCH_FILE, Anchor
from memhooks_engine.hooks.migration.convert import Converted, Declared, convert
from memhooks_engine.hooks.migration.decisions import Choices, Decisions
from memhooks_engine.hooks.migration.old_plans import (
    MeaningChange,
    OldPlan,
    differences,
    skipped_by_plugin,
)
from memhooks_engine.hooks.migration.provider_fields import destination
from memhooks_engine.hooks.migration.v1 import generation
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.resolver import EMPTY, Plan
from memhooks_engine.hooks.reading.markers import Damage
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, Hook
from memhooks_engine.hooks.reading.reader import read_hook
from memhooks_engine.hooks.reading.sources import HookSource


class Outcome(NamedTuple):
    """What becomes of one folder."""

    folder: str
    generation: str | None = None  # None if its own hook is current
    text: str | None = None  # its hook once migrated
    problem: str = ""  # why that is left as it is
    line: int | None = None
    anchors: tuple[Anchor, ...] = ()
    remarks: tuple[str, ...] = ()
    errors: tuple[str, ...] = ()  # what was wrong with it before, and still is
    compared: bool = False  # whether its whole chain resolves, so that it could be compared
    differences: tuple[MeaningChange, ...] = ()
    over_budget: int = 0  # the length of its plan, if migration pushes that over the cap
    questions: frozenset[str] = frozenset()  # the decisions that make a difference to it
    skipped_cues: tuple[tuple[str, str], ...] = ()  # by Hindsight's plugin, and for which key


class _ChainState(NamedTuple):
    """The state of a chain after one of its hooks."""

    hook: Hook
    outcome: Outcome
    plan: Plan = EMPTY
    shared: Plan = EMPTY  # the same without Git-ignored hooks, whose content must not be copied
    old: OldPlan = OldPlan()
    unsettled: tuple[Hook, ...] = ()  # hooks that it inherits from and that stay as they are
    touched: bool = False  # whether a hook of the chain is migrated
    edited: bool = False  # whether a person has edited such a migration


class Migrator:
    """Works out what migration would make of each folder. It writes nothing."""

    def __init__(self, source: HookSource, choices: Choices, budget: Budget | None = None) -> None:
        self.source = source
        self.choices = choices
        self.budget = budget or Budget.default()
        self._trail: list[_ChainState] = []

    def outcomes(self, names: Collection[str]) -> Iterator[Outcome]:
        return parallel_map(self.outcome, sorted(names, key=folders.tree_order))

    def outcome(self, folder: str) -> Outcome:
        """Migrate the chain down to `folder` in memory, and say what becomes of that folder."""
        trail = self._trail  # The last chain is remembered, as the next one mostly shares it.
        state = None
        for depth, hook in enumerate(self.source.chain(folder)):
            if depth == len(trail) or trail[depth].hook is not hook:
                trail[depth:] = [self._extended(hook, state or _ChainState(hook, Outcome("")))]
            state = trail[depth]
        return state.outcome if state and state.hook.folder == folder else Outcome(folder)

    def _extended(self, hook: Hook, above: _ChainState) -> _ChainState:
        """The state of a chain once `hook`, migrated if need be, is added to it."""
        folder = hook.folder
        outcome, converted = self._attempt(hook, above)
        new = converted.hook if converted else hook
        declared = converted.declared if converted else Declared(hook)
        plan = above.plan.extended(new)
        if folder in self.source.ignored:
            shared = above.shared
        elif above.shared is above.plan:  # No hook of the chain is ignored.
            shared = plan
        else:
            shared = above.shared.extended(new)
        old = above.old.extended(declared, self.choices.decisions(folder) if converted else None)
        if outcome.problem:
            unsettled = (*above.unsettled, hook)
        else:
            unsettled = above.unsettled if new.inherits else ()
        touched = above.touched or bool(converted)
        edited = above.edited or folder in self.choices.edits
        state = _ChainState(hook, outcome, plan, shared, old, unsettled, touched, edited)
        return self._compared(state) if touched and not plan.errors and not unsettled else state

    def _attempt(self, hook: Hook, above: _ChainState) -> tuple[Outcome, Converted | None]:
        """Migrate one hook if it is old. A failure becomes the outcome's `problem`."""
        outcome = Outcome(hook.folder, generation(hook))
        if not outcome.generation:
            if not hook.parsed:
                outcome = outcome._replace(problem=hook.errors[0].message, line=hook.errors[0].line)
            return outcome, None
        try:
            converted = self._convert(hook, above)
        except (YamlError, Damage) as damage:
            line = hook.lines.number(damage.offset)
            return outcome._replace(problem=str(damage), line=line), None
        except EngineError as error:
            return outcome._replace(problem=str(error)), None
        return outcome._replace(
            text=converted.hook.text,
            anchors=tuple(converted.anchors),
            remarks=tuple(converted.remarks),
            questions=converted.questions,
            errors=tuple(f"line {e.line}: {e.message} [{e.code}]" for e in converted.hook.errors),
        ), converted

    def _convert(self, hook: Hook, above: _ChainState) -> Converted:
        """Convert a hook, apply a person's edits to the result, and refuse any new error."""
        folder = hook.folder
        root = self.source.base_path(folder)
        scope = folders.below(self.source.base(folder), folder)
        inherited = above.plan if folder in self.source.ignored else above.shared
        converted = convert(hook, root, scope, inherited, self.choices, self.source.tracked)
        blockers = above.unsettled if converted.hook.inherits else ()
        for blocker in blockers:
            if why := _why_it_must_wait(converted, blocker, self.choices.decisions(folder)):
                name = folders.hook_name(blocker.folder)
                raise EngineError(f"it waits for {name} to be repaired, because {why}")
        if folder in self.choices.edits:
            text = rebase_text(*self.choices.edits[folder], converted.hook.text or "", HOOK_RULES)
            converted = converted._replace(hook=read_hook(folder, hook.path, text))
        require_no_new_errors(folders.hook_name(folder), faults_of(hook), faults_of(converted.hook))
        if not converted.hook.parsed:
            raise EngineError(converted.hook.errors[0].message)
        return converted

    def _compared(self, state: _ChainState) -> _ChainState:
        """Add to `state` how its plan differs from the old one, and whether it is over budget."""
        folder = state.hook.folder
        cause = "a migrated hook was edited by hand" if state.edited else ""
        if state.shared is not state.plan:
            cause = cause or "nothing of a Git-ignored hook is copied into a shared one"
        found = tuple(differences(state.old, state.plan, cause))
        length = self.budget.measure(self.source, folder, state.plan).total
        cap = self.budget.cap
        resolved = not any(hook.errors for hook in self.source.chain(folder))
        pushed = length > cap and not (resolved and self.budget.size_in(self.source, folder) > cap)
        return state._replace(
            outcome=state.outcome._replace(
                compared=True,
                differences=found,
                over_budget=length if pushed else 0,
                skipped_cues=tuple(skipped_by_plugin(state.plan)),
            )
        )


def _why_it_must_wait(converted: Converted, damaged: Hook, decisions: Decisions) -> str:
    """Why a hook's migration could come out differently once `damaged`, above it, is readable."""
    above = document_of(damaged).root.to_value() if damaged.parsed else None
    for key in v1.UNION_KEYS:
        replaces = (
            converted.declared.provider_fields.get(key) and destination(key, decisions) == "backend"
        )
        if replaces and (above is None or above.get(key)):
            return f"its `{key}` has to include what it inherits"
    if converted.clashed and above is None:
        return "one of its cues is merged with an inherited one"
    letters = _letters(damaged.text or "")
    for cue in converted.hook.queries:
        if _letters(cue.text) in letters and not cue.text.startswith(GENERATED_QUESTION):
            return f"both have the cue {quoted(cue.text)}"
    return ""


def _letters(text: str) -> str:
    """The letters and digits of a text, which do not change with quoting, escapes or folding."""
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), text)
    return re.sub(r"\\[nt]|\W", "", text)


def with_chains(source: HookSource, chosen: Iterable[str]) -> set[str]:
    """The chosen folders, and those above them that have a hook."""
    return {hook.folder for folder in chosen for hook in source.chain(folder)}


def change_for(source: HookSource, outcomes: Iterable[Outcome]) -> Change:
    """The change that writes these outcomes, with a note for each hook that is left as it is."""
    files = []
    notes = []
    for outcome in outcomes:
        hook = source.hook(outcome.folder)
        name = folders.hook_name(outcome.folder)
        if hook and outcome.text is not None and outcome.text != hook.text:
            relies_on: list[Precondition] = [*chain_above(source, outcome.folder)]
            for anchor in outcome.anchors:
                if anchor.remark == NO_SUCH_FILE and not anchor.kept:
                    base = source.base(outcome.folder)
                    relies_on.append(FileCheck(base, anchor.name, exists=False))
            files.append(FileChange(name, hook.text, outcome.text, tuple(relies_on)))
        if outcome.problem:
            line = f":{outcome.line}" if outcome.line else ""
            notes.append(f"{name}{line} is left as it is: {outcome.problem}")
    builder = ChangeBuilder(source.root)
    builder.add(*files)
    return builder.build(f"Migrate {counted(len(files), 'hook')}", notes)
