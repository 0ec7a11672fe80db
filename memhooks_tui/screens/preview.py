"""The preview that comes before every write: the diff, and what it does to each plan."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, Generic, Literal

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import ItemGrid
from textual.screen import Screen

from memhooks_engine.core.display import counted, printable
from memhooks_engine.core.errors import Conflict, EngineError
from memhooks_tui.screens.dialog import PATIENCE, Dialog
from memhooks_tui.screens.panes import PaneScreen
from memhooks_tui.screens.workspace import Intent, PreparedChange, State, Workspace, prepare
from memhooks_tui.widgets.diff_rows import deletion_note
from memhooks_tui.widgets.row_list import FittedPage
from memhooks_tui.widgets.rows import paragraph, plain

Outcome = Literal["written"] | EngineError  # None when it was simply cancelled


async def propose(
    screen: Screen[Any],
    workspace: Workspace[State],
    intent: Intent[State],
    then: Callable[[Outcome | None], Any] | None = None,
) -> None:
    """Prepare `intent` and show its preview. Raises what a quick one raises."""
    preparing = asyncio.ensure_future(asyncio.to_thread(prepare, workspace, intent))
    await asyncio.wait([preparing], timeout=PATIENCE)
    if preparing.done() and not (quick := preparing.result()).can_commit:
        raise EngineError("; ".join(quick.change.notes) or "that changes nothing")
    await screen.app.push_screen(PreviewScreen(workspace, intent, preparing), then)


class PreviewScreen(Dialog[Outcome], Generic[State]):
    """Shows a prepared change, and writes it on `y`.

    If the files changed meanwhile, it prepares the change again and asks once more.
    """

    AUTO_FOCUS = "#diff"
    TERMS = {
        "Preview": "Nothing is written until you agree",
        "Diff": "The lines that are removed (-) and added (+)",
        "Effect": "What that changes for agents, and which problems come or go",
        "plan": "All that an agent gets in a folder, from its hook and those above",
        "Plan size": "Before → after, beside the budget: the most that an agent accepts",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "write", "Write", priority=True, tooltip="Write these changes to disk"),
        Binding("tab,left,right,h,l", "app.focus_next", "Other side"),
        Binding("n,q", "cancel", show=False),
    ]

    def __init__(
        self,
        workspace: Workspace[State],
        intent: Intent[State],
        preparing: asyncio.Future[PreparedChange],
    ) -> None:
        super().__init__("Preview")
        self.workspace = workspace
        self.intent = intent
        self._preparing = preparing
        self._prepared: PreparedChange | None = None
        self._failure: EngineError | None = None
        self._writing = False
        self._cancelled = False
        self._diff = FittedPage("diff")
        self._effects = FittedPage("effects")
        self._diff.border_title = "Diff"
        self._effects.border_title = "Effect"

    def contents(self) -> ComposeResult:
        yield ItemGrid(self._diff, self._effects, classes="sides")

    def on_mount(self) -> None:
        if self._preparing.done() and not self._preparing.exception():
            self._present(self._preparing.result())
        else:
            self._diff.show([paragraph("Preparing…", "muted")])
            self.run_worker(self._show_when_prepared())

    async def _show_when_prepared(self) -> None:
        try:
            self._present(await self._preparing)
        except EngineError as error:
            self.finish(error)

    def _present(self, prepared: PreparedChange) -> None:
        self._prepared = prepared
        self.refresh_bindings()
        self.box.border_title = plain(f"Preview: {prepared.change.title}")
        verdict = "read-only" if self.workspace.read_only else "y writes, Esc cancels"
        self.box.border_subtitle = f"{counted(len(prepared.change.files), 'file')} · {verdict}"
        self._diff.show(prepared.diff, restart=True)
        self._effects.show(prepared.effects, restart=True)
        self.call_after_refresh(self.run_worker, partial(self._fill_in, prepared), group="effects")

    async def _fill_in(self, prepared: PreparedChange) -> None:
        """Work out the slower effects a step at a time, so that the work ends with the preview."""
        try:
            while rows := await asyncio.to_thread(next, prepared.fuller_effects, None):
                if prepared is not self._prepared:
                    return
                self._effects.show(rows)
        except EngineError as error:
            self.complain(f"Not all effects are known: {error}", "⚠")

    def action_cancel(self) -> None:
        if self._writing:
            self._cancelled = True  # This ends a wait for a lock, but never a write under way.
        else:
            self.finish(self._failure)

    def on_unmount(self) -> None:
        self._cancelled = True  # An app that is ending must not wait for a lock.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        can_commit = self._prepared is None or self._prepared.can_commit
        return action != "write" or (can_commit and not self.workspace.read_only)

    async def action_write(self) -> None:
        if self._prepared and self._prepared.can_commit and not self._writing:
            self._writing = True
            self._cancelled = False
            self.complain("Writing, or waiting for a lock; Esc ends a wait", mark="…")
            await self.briefly(self._write(self._prepared))

    async def _write(self, prepared: PreparedChange) -> None:
        try:
            try:
                await asyncio.to_thread(prepared.commit, cancelled=lambda: self._cancelled)
            finally:
                await asyncio.to_thread(self.workspace.refresh, prepared.files_read)
        except Conflict as conflict:
            self._failure = conflict
            self._prepared = None
            self._preparing = asyncio.ensure_future(
                asyncio.to_thread(prepare, self.workspace, self.intent)
            )
            await self._show_when_prepared()
            self.complain(f"{conflict}. This is your change prepared again; y writes it.", "⚠")
        except EngineError as error:
            self._failure = error
            self.complain(f"{error}. Press y to try again, or Esc to go back.")
        else:
            lines = (prepared.change.title, deletion_note(prepared.change.files))
            self.app.notify(
                "\n".join(printable(line) for line in lines if line),
                title="Written" if prepared.change.files else "Done",
                markup=False,
                timeout=2.5,
            )
            self.finish("written")
        finally:
            self._writing = False


class ProposingDialog(Dialog[Outcome], Generic[State]):
    """A dialog that stays under its preview, so that what was typed or ticked is never lost."""

    def __init__(self, title: str, workspace: Workspace[State]) -> None:
        super().__init__(title)
        self.workspace = workspace
        self.read_only = workspace.read_only

    def intent(self) -> Intent[State]:
        """Return the change that the input stands for. Raises EngineError if it is not ready."""
        raise NotImplementedError

    async def action_preview(self) -> None:
        self.complain("")
        try:
            await propose(self, self.workspace, self.intent(), self.previewed)
        except EngineError as error:
            self.previewed(error)

    def previewed(self, outcome: Outcome | None) -> None:
        """Close if the change was written, or show why it was not."""
        if outcome == "written":
            self.finish(outcome)
        elif outcome:
            self.complain(outcome)


async def preview(
    screen: PaneScreen[State], intent: Intent[State], written: Callable[[], None] | None = None
) -> None:
    """Preview a change straight from the panes. `written` is called if it is written."""

    def closed(outcome: Outcome | None) -> None:
        if outcome == "written" and written:
            written()
        tell_failure(screen, outcome)

    await propose(screen, screen.workspace, intent, closed)


def tell_failure(screen: PaneScreen[State], outcome: Outcome | None) -> None:
    """Show a notice if a preview ended in a failure."""
    if outcome and outcome != "written":
        message = screen.with_key(printable(str(outcome)), outcome.remedy)
        screen.notify(message, severity="error", markup=False)
