"""A screen or dialog that binds and performs the actions that are declared for its class."""

import contextlib
import inspect
from collections.abc import Iterator
from typing import Any, TypeVar

from textual.binding import Binding
from textual.screen import Screen

from memhooks_engine.core.display import printable
from memhooks_engine.core.errors import EngineError, Remedy
from memhooks_tui import keys
from memhooks_tui.actions import Action
from memhooks_tui.widgets.bars import Hint, KeyBar, NextStepBar

Answer = TypeVar("Answer")

FAILURE_SECONDS = 20  # for a notice of a failure: long enough to copy the log's path


class ActingScreen(Screen[Answer]):
    """The base of every screen and dialog. Its actions come from `memhooks_tui.keys`."""

    read_only = False

    def why_read_only(self) -> str | None:
        """Say why actions that write are refused, if they are."""
        return "this session is read-only" if self.read_only else None

    def why_unavailable(self, action: Action[Any]) -> str | None:
        """Say why an action cannot be done now; None if it can."""
        if action.writes and (reason := self.why_read_only()):
            return reason
        return action.unavailable(self) if action.unavailable else None

    def offered(self) -> list[Action[Any]]:
        """List the actions that can be done now, for the footer and the palette."""
        own = keys.actions_of(type(self))
        return [action for action in own if not self.why_unavailable(action)]

    def idle_actions(self) -> set[str]:
        """Name the actions that have nothing to act on now. The footer leaves them out.

        A dialog may name those of its fixed keys too, and calls `refresh_bindings` on a change.
        """
        return set()

    def hints_for(self, *names: str, **labelled: str) -> list[Hint]:
        """Make hints for the named actions that are offered now and have a key.

        A keyword gives an action another label.
        """
        offered = {action.id for action in self.offered() if keys.keys_of(action.id)}
        offered -= self.idle_actions()
        labels = {
            name: keys.action_named(name).label for name in names if name in offered
        } | labelled
        return [
            Hint(keys.key_of(name), label, f"perform('{name}')", keys.action_named(name).help)
            for name, label in labels.items()
            if name in offered
        ]

    def on_compose(self) -> None:
        # Textual's keymap can neither unbind a key nor hide one, so the bindings are made here.
        # With priority, a dialog is open before the next key is delivered, however fast that comes.
        offered = self.offered()
        for action in keys.actions_of(type(self)):
            show = action.in_footer and action in offered
            perform = f"perform('{action.id}')"
            for key in keys.keys_of(action.id):
                self._bindings.key_to_bindings[key] = [
                    Binding(key, perform, action.label, show, priority=True, tooltip=action.help)
                ]

    def on_screen_suspend(self) -> None:
        self._show_key_bars(False)  # A dialog is translucent, and these keys do not work in it.

    def on_screen_resume(self) -> None:
        self._show_key_bars(True)

    def _show_key_bars(self, is_shown: bool) -> None:
        for child in self.children:
            if isinstance(child, KeyBar | NextStepBar):
                child.visible = is_shown

    async def action_perform(self, name: str) -> None:
        """Do the action with this id, or say why it cannot be done."""
        action = keys.action_named(name)
        with self.explaining(action.label):
            if reason := self.why_unavailable(action):
                raise EngineError(reason)
            result = action.run(self)
            if inspect.isawaitable(result):
                await result

    def with_key(self, text: str, remedy: Remedy | None) -> str:
        """Add to a message the key of the action that would remedy it."""
        return keys.with_key(text, remedy, self.offered())

    @contextlib.contextmanager
    def explaining(self, title: str) -> Iterator[None]:
        """Show an expected failure instead of raising it."""
        try:
            yield
        except EngineError as error:
            self.show_failure(title, error)

    def show_failure(self, title: str, error: EngineError) -> None:
        message = self.with_key(printable(str(error)), error.remedy)
        self.notify(message, title=title, severity="warning", markup=False)
