"""Dialogs: a titled box over the panes, with a line for what went wrong."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from memhooks_tui.keys import key_label, keys_of
from memhooks_tui.screens.acting import ActingScreen, Answer
from memhooks_tui.widgets.bars import Hint, KeyBar
from memhooks_tui.widgets.row_list import FittedPage
from memhooks_tui.widgets.rows import Row, plain

PATIENCE = 0.3  # seconds for which background work may hold up the next key
_HELP = "app.explain_dialog"


class Dialog(ModalScreen[Answer | None], ActingScreen[Answer | None]):
    """A modal box. Subclasses supply `contents`, and `finish` with an answer.

    Wherever the help key does not type text, it lists the footer's keys and the `TERMS`.
    """

    TERMS: ClassVar[Mapping[str, str]] = {}
    """The words and symbols that the dialog shows, each with its meaning."""
    HORIZONTAL_BREAKPOINTS = [(0, "stacked"), (110, "beside")]
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel", "Cancel", priority=True)]

    def __init__(self, title: str) -> None:
        super().__init__()
        self.box = Vertical(id="box")
        self.box.border_title = plain(title)
        self._complaint = Static(id="complaint")
        self._complaint.display = False
        self._footer = KeyBar("footer")
        self._warned_of: object = None
        self._close_on_return: Callable[[], object] | None = None

    def contents(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.contents()
            yield self._complaint
        yield self._footer

    def on_compose(self) -> None:
        for key in keys_of("help"):
            # This is tried last, so a dialog's own use of the key wins.
            bindings = self._bindings.key_to_bindings.get(key, [])
            for_help = Binding(key, _HELP, "Help", priority=True)
            self._bindings.key_to_bindings[key] = [*bindings, for_help]

    def on_mount(self) -> None:
        self.app.clear_notifications()
        # Focus is wanted at once, not a message later: the next key may be waiting already.
        self.set_focus(self.query(self.AUTO_FOCUS).first())
        self.bindings_updated_signal.subscribe(self, lambda _: self._show_footer())
        self._show_footer()

    def _show_footer(self) -> None:
        self._footer.update(self.hints(), kept=2)

    def hints(self) -> list[Hint]:
        """List the keys that work with the present focus. Help and the way out come last."""
        hints: dict[str, Hint] = {}
        idle = self.idle_actions()
        idle |= {f"perform('{name}')" for name in idle}
        for key, active in self.active_bindings.items():
            binding = active.binding
            if binding.show and active.enabled and binding.action not in idle:
                label = binding.key_display or key_label(key)
                press = f"app.simulate_key({key!r})"
                hint = Hint(label, binding.description, press, binding.tooltip)
                hints.setdefault(binding.action, hint)
        return sorted(
            hints.values(),
            key=lambda hint: (hint.key == "Esc", hint.label == "Help", hint.key == "Tab"),
        )

    async def briefly(
        self, work: Coroutine[object, object, None], patience: float = PATIENCE
    ) -> None:
        """Run `work` in the background, but let it finish before the next key if it is quick."""
        task = asyncio.ensure_future(work)
        self.run_worker(task)
        await asyncio.wait([task], timeout=patience)

    def complain(self, problem: object, mark: str = "✖") -> None:
        """Show a problem below the contents, or progress with the mark `…`. No text clears it."""
        self._complaint.update(plain(f"{mark} {problem}"))
        self._complaint.set_class(mark == "…", "progress")
        self._complaint.display = bool(problem)
        self._warned_of = None  # A warning counts only while it can be read.

    def finish(self, result: Answer | None = None) -> None:
        """Close with this answer. If another screen is on top, such as help, wait for that."""
        if self.is_active:
            self.dismiss(result)
        else:
            self._close_on_return = partial(self.finish, result)

    def on_screen_resume(self) -> None:
        if self._close_on_return:
            self._close_on_return()

    def unsaved(self) -> object:
        """Return the work that closing would lose; None if there is none."""
        return None

    def unsaved_file(self) -> tuple[str, str] | None:
        """Return the name and text of an edited file, to be kept if a signal ends the app."""
        return None

    def may_lose(self, work: object, key: str) -> bool:
        """Warn that `work` would be lost, and agree only when `key` is pressed a second time."""
        if work in (None, self._warned_of):
            return True
        self.complain(f"There are changes that are not written; {key} again discards them.", "⚠")
        self._warned_of = work
        return False

    def action_cancel(self) -> None:
        if self.may_lose(self.unsaved(), "Esc"):
            self.finish()


class ReadingScreen(Dialog[None]):
    """A page to read and close."""

    AUTO_FOCUS = "Page"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel", "Close", priority=True),
        Binding("q,enter", "cancel", show=False, priority=True),
    ]

    def __init__(self, title: str, rows: Sequence[Row]) -> None:
        super().__init__(title)
        self.page = FittedPage()
        self.page.show(rows)

    def contents(self) -> ComposeResult:
        yield self.page


class QuestionScreen(Dialog[bool]):
    """Asks for a yes. `yes` says what that does, such as `y downloads`."""

    AUTO_FOCUS = "Page"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "agree", "Yes", priority=True),
        Binding("n", "cancel", show=False),
    ]

    def __init__(self, question: str, rows: Sequence[Row], yes: str) -> None:
        super().__init__(question)
        self.box.border_subtitle = f"{yes}, Esc cancels"
        self._page = FittedPage()
        self._page.show(rows)

    def contents(self) -> ComposeResult:
        yield self._page

    def action_agree(self) -> None:
        self.finish(True)
