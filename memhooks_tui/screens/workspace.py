"""Preparing a change for its preview, whether the files are hooks or memories.

An `Intent` is prepared on a snapshot of a `Workspace`. That gives a `PreparedChange`, to show and
to commit.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Concatenate, Generic, NamedTuple, ParamSpec, Protocol, TypeVar

from memhooks_engine.agents.setup.targets import Setup
from memhooks_engine.core.files.changes import Change, ExpectedContent
from memhooks_engine.core.writing import writer
from memhooks_engine.core.writing.undo import Undo, commit_undo
from memhooks_tui.widgets.diff_rows import deletion_note, diff_rows
from memhooks_tui.widgets.rows import Row, paragraph

State = TypeVar("State")


class Workspace(Protocol[State]):
    """The hooks or memories behind a screen. No method is for the interface's thread."""

    @property
    def read_only(self) -> bool: ...

    def snapshot(self) -> State:
        """The state that an intent is prepared on."""

    def consequences(self, state: State, change: Change) -> Iterator[list[Row]]:
        """What `change` does, beyond its diff. The first is quick; each replaces the last."""

    def refresh(self, names: Iterable[str]) -> None:
        """Read these files again, after a write."""


Arguments = ParamSpec("Arguments")
State_contra = TypeVar("State_contra", contravariant=True)


class Intent(Generic[State_contra]):
    """A change that can be prepared on any snapshot: a `partial` whose types are checked."""

    def __init__(
        self,
        prepare: Callable[Concatenate[State_contra, Arguments], Change | Undo | Setup],
        /,
        *arguments: Arguments.args,
        **keywords: Arguments.kwargs,
    ) -> None:
        self.prepare: Callable[[State_contra], Change | Undo | Setup] = lambda state: prepare(
            state, *arguments, **keywords
        )


class PreparedChange(NamedTuple):
    """A prepared change, with the rows of its preview and the function that writes it."""

    change: Change
    commit: Callable[..., object]
    diff: list[Row]
    effects: list[Row]  # what is known at once
    fuller_effects: Iterator[list[Row]]  # each replaces the last; not for the interface's thread
    can_commit: bool

    @property
    def files_read(self) -> list[str]:
        """The files that the change writes or relies on."""
        names = [file.name for file in self.change.files]
        for file in self.change.files:
            names += [each.name for each in file.relies_on if isinstance(each, ExpectedContent)]
        return list(dict.fromkeys(names))


def prepare(workspace: Workspace[State], intent: Intent[State]) -> PreparedChange:
    """Prepare `intent` on the workspace as it is now. Not for the interface's thread."""
    source = workspace.snapshot()
    prepared = intent.prepare(source)
    if isinstance(prepared, Setup) and not prepared.changes_hooks:
        return _of_setup(prepared)
    change = prepared if isinstance(prepared, Change) else prepared.change
    commit: Callable[..., object] = partial(writer.commit, change, "person")
    notes = change.notes
    if isinstance(prepared, Setup):
        commit = prepared.commit
    if isinstance(prepared, Undo):
        commit = partial(commit_undo, prepared)
        notes = (*(f"Passed over: {why}" for why in prepared.passed_over), *notes)
    warnings = [paragraph(f"⚠ {note}", "warning") for note in notes]
    if deleted := deletion_note(change.files):
        warnings.insert(0, paragraph(f"✘ {deleted}", "warning"))
    effects = (warnings + rows for rows in workspace.consequences(source, change))
    diff = list(diff_rows(change.files)) or [paragraph("No file changes.", "muted")]
    can_commit = bool(change.files) or isinstance(prepared, Undo)
    return PreparedChange(change, commit, diff, next(effects), effects, can_commit)


def _of_setup(setup: Setup) -> PreparedChange:
    """Propose connecting an agent. That changes no plan, so its effects are advice."""
    # The files keep their own order, in which the settings come before the long skill.
    diff = [row for file in setup.change.files for row in diff_rows([file])]
    diff += (paragraph(step.description) for step in setup.steps)
    effects = [paragraph(f"⚠ {note}", "warning") for note in setup.change.notes]
    effects += map(paragraph, setup.advice)
    return PreparedChange(setup.change, setup.commit, diff, effects, iter(()), not setup.is_empty)
