"""The application: it joins the screens, keys and themes, and catches background failures."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from textual import events
from textual.app import App, SystemCommand
from textual.screen import Screen
from textual.theme import Theme
from textual.worker import WorkerFailed, get_current_worker

from memhooks_engine.core import preferences
from memhooks_engine.core.display import counted, printable
from memhooks_engine.core.errors import EngineError
from memhooks_engine.live.failures import record
from memhooks_tui import keys
from memhooks_tui.opening import LaunchOptions, OpeningScreen
from memhooks_tui.screens.acting import FAILURE_SECONDS, ActingScreen
from memhooks_tui.screens.dialog import Dialog, QuestionScreen
from memhooks_tui.screens.help import HelpScreen
from memhooks_tui.widgets.row_list import RowList
from memhooks_tui.widgets.rows import paragraph
from memhooks_tui.widgets.themes import DARK, LIGHT

if TYPE_CHECKING:
    from memhooks_tui.hooks.screens.main import MainScreen
    from memhooks_tui.hooks.session import Session

Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


class SupervisedThreads(ThreadPoolExecutor):
    """The threads behind `asyncio.to_thread`.

    A crash in one is logged and raised as an EngineError, which every screen knows how to show.
    """

    def submit(
        self,
        work: Callable[Arguments, Returned],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Returned]:
        def supervised() -> Returned:
            try:
                return work(*args, **kwargs)
            except EngineError:
                raise
            except Exception as error:
                raise EngineError(record(error)) from error

        return super().submit(supervised)


class Workbench(App[EngineError]):
    """The Textual app. If it cannot open what it was asked to, its result says why."""

    TITLE = "memhooks"
    CSS_PATH = "workbench.tcss"

    def __init__(self, options: LaunchOptions) -> None:
        super().__init__()
        self._options = options
        self._main: MainScreen | None = None  # until it is loaded
        self._quit_question: QuestionScreen | None = None
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        remembered = preferences.read_theme()
        self.theme = self._saved_theme = (
            remembered if remembered in self.available_themes else DARK.name
        )

    @property
    def session(self) -> Session:
        assert self._main, "it is still loading"
        return self._main.session

    def get_default_screen(self) -> OpeningScreen:
        return OpeningScreen(self._options.location.root)

    async def on_ready(self) -> None:
        await self._load()

    async def _load(self) -> None:
        """Cover the first frame with the main screen, unless that has been done."""
        if self._main or self.return_value:
            return
        # This takes as long as starting Textual does, so the first frame does not wait for it.
        from memhooks_tui.loading import load_main_screen

        try:
            self._main = load_main_screen(self._options)
        except EngineError as error:
            self.exit(error)
            return
        await self.push_screen(self._main)  # A mode of its own would parse the styles twice more.

    def on_load(self) -> None:
        asyncio.get_running_loop().set_default_executor(SupervisedThreads())

    def _handle_exception(self, error: Exception) -> None:
        """Show a worker's failure and carry on.

        Textual would end the app, and has no public hook for the failures of all workers.
        """
        if not (isinstance(error, WorkerFailed) and isinstance(error.error, Exception)):
            super()._handle_exception(error)
        elif isinstance(dialog := get_current_worker().node, Dialog) and dialog.is_current:
            dialog.complain(record(error.error))
        else:
            text = printable(record(error.error))
            self.notify(text, severity="error", markup=False, timeout=FAILURE_SECONDS)

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._remember_theme)

    def _remember_theme(self, theme: Theme) -> None:
        if theme.name != self._saved_theme:
            self._saved_theme = theme.name
            preferences.save_theme(theme.name)

    async def action_explain_dialog(self) -> None:
        """Open help for the dialog on top. It is here because help is a dialog itself."""
        dialog = self.screen
        if isinstance(dialog, Dialog):
            own_keys = {hint.key: hint.help or hint.label for hint in dialog.hints()}
            own_keys.pop(keys.key_of("help"), None)
            await self.push_screen(HelpScreen({"What you see": dialog.TERMS, "Keys": own_keys}))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "explain_dialog" or not isinstance(self.screen, HelpScreen)

    async def action_quit(self) -> None:
        dialogs = [screen for screen in self.screen_stack if isinstance(screen, Dialog)]
        work = [unsaved for dialog in dialogs if (unsaved := dialog.unsaved()) is not None]
        if work and not dialogs[-1].may_lose(work, "Ctrl+Q"):
            return
        decisions = len(self._main.queue.progress.decisions) if self._main else 0
        if decisions and self.screen is not self._quit_question:
            lost = f"The review holds {counted(decisions, 'unwritten decision')}."
            advice = f"To write, open it with {keys.key_of('prune')} and preview them there."
            rows = [paragraph(lost, "warning"), paragraph(advice)]
            self._quit_question = QuestionScreen("Quit without writing?", rows, "y quits")
            await self.push_screen(self._quit_question, lambda yes: self.exit() if yes else None)
        else:
            self.exit()

    def on_unmount(self) -> None:
        if self._main:
            self.session.close()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            await self._load()  # A key that was typed ahead is meant for the main screen.
        if isinstance(event, events.Key | events.MouseDown) and self._main:
            self.session.live.pause_background_work()
        if isinstance(event, events.Key) and not event.is_forwarded:
            await self._finish_typing()
        await super().on_event(event)

    async def _finish_typing(self) -> None:
        """Wait for typed text to arrive, since keys with priority would overtake it."""
        widget = self.focused
        caught_up = asyncio.Event()
        if widget and not isinstance(widget, RowList) and widget.call_later(caught_up.set):
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(caught_up.wait(), 0.5)

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        if isinstance(screen, ActingScreen):
            for action in screen.offered():
                perform = partial(screen.action_perform, action.id)
                yield SystemCommand(action.label, action.help, perform)
        yield SystemCommand("Theme", "Choose among all the themes", self.action_change_theme)
