"""A screen or dialog that has the actions of the tables that name it."""

import contextlib
import inspect
import pkgutil
from collections.abc import Iterator
from typing import TypeVar

from textual.binding import Binding
from textual.screen import Screen

from memhooks_engine.core.display import printable
from memhooks_engine.core.errors import EngineError, Remedy
from memhooks_tui.actions import keys
from memhooks_tui.actions.catalog import ACTIONS, BY_SCREEN
from memhooks_tui.actions.model import Action

Answer = TypeVar("Answer")


class ActingScreen(Screen[Answer]):
    read_only = False

    @classmethod
    def table_name(cls) -> str:
        return f"{cls.__module__.removeprefix('memhooks_tui.')}.{cls.__name__}"

    def offered(self) -> list[Action]:
        """The actions for the footer and the palette."""
        own = BY_SCREEN.get(self.table_name(), [])
        return [action for action in own if not (action.writes and self.read_only)]

    def on_compose(self) -> None:
        # Textual's keymap can neither unbind a key nor hide one, so the bindings are made here.
        # With priority, a dialog is open before the next key is delivered, however fast that comes.
        offered = self.offered()
        for action in BY_SCREEN.get(self.table_name(), []):
            show = action.in_footer and action in offered
            perform = f"perform('{action.id}')"
            for key in keys.keys_of(action):
                self._bindings.key_to_bindings[key] = [
                    Binding(key, perform, action.label, show, priority=True, tooltip=action.help)
                ]

    def require_allowed(self, action: Action) -> None:
        if action.writes and self.read_only:
            raise EngineError("this session is read-only")

    async def action_perform(self, name: str) -> None:
        action = ACTIONS[name]
        with self.explaining(action.label):
            self.require_allowed(action)
            result = pkgutil.resolve_name(f"memhooks_tui.{action.flow}")(self)
            if inspect.isawaitable(result):
                await result

    def with_key(self, text: str, remedy: Remedy | None) -> str:
        return keys.with_key(text, remedy, self.offered())

    @contextlib.contextmanager
    def explaining(self, title: str) -> Iterator[None]:
        """Show an expected failure instead of raising it."""
        try:
            yield
        except EngineError as error:
            message = self.with_key(printable(str(error)), error.remedy)
            self.notify(message, title=title, severity="warning", markup=False)
