"""Type to narrow a list, then choose from it."""

import asyncio
from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.inputs.line import LineInput
from memhooks_tui.widgets.row_list import FittedList
from memhooks_tui.widgets.rows import Row, plain
from memhooks_tui.widgets.themes import FOCUSED_CURSOR

Picked = TypeVar("Picked")


class PickerResults(FittedList[Picked], can_focus=False):
    """The matches below a picker's text box."""

    UNFOCUSED = FOCUSED_CURSOR  # The keys move it while the text box has the focus.

    def __init__(self, look: Callable[[Picked], Row]) -> None:
        super().__init__()
        self._look = look

    def draw(self, item: Picked) -> Row:
        return self._look(item)


class PickerScreen(Dialog[Picked], Generic[Picked]):
    """A text box above a list of what `search` finds for it. It answers with the chosen item."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "pick", "Choose", priority=True),
        Binding("down,ctrl+n", "move(1)", show=False, priority=True),
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("pagedown", "move(10)", show=False, priority=True),
        Binding("pageup", "move(-10)", show=False, priority=True),
    ]

    def __init__(
        self,
        title: str,
        hint: str,
        search: Callable[[str], Sequence[Picked]],
        look: Callable[[Picked], Row],
    ) -> None:
        """`search` runs off the interface's thread. `look` draws one result."""
        super().__init__(title)
        self._search = search
        self._input = LineInput("", hint, compact=True)
        self._results = PickerResults(look)
        self._nothing = Static(id="nothing")
        self._results.display = False
        self._nothing.display = False
        self._answered: str | None = None
        self._searching = asyncio.Lock()

    def contents(self) -> ComposeResult:
        yield self._input
        yield self._results
        yield self._nothing

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.run_worker(self._catch_up())

    async def _catch_up(self) -> None:
        """Search until the results are those of the text that is in the box now."""
        async with self._searching:
            while (typed := self._input.value) != self._answered:
                try:
                    found = await asyncio.to_thread(self._search, typed)
                except EngineError as error:
                    found = ()
                    self.complain(error)
                self._answered = typed
                self._results.show(found, restart=True)
                self._results.display = bool(found)
                self.highlighted(self._results.selected)
                self._nothing.display = bool(typed.strip()) and not found
                self._nothing.update(plain(f"Nothing matches {quoted(typed)}."))

    def highlighted(self, item: Picked | None) -> None:
        """Called when the cursor is on another result, for a subclass that shows more of it."""

    def action_move(self, step: int) -> None:
        self._results.action_move(step)
        self.highlighted(self._results.selected)

    async def action_pick(self) -> None:
        await self._catch_up()
        if self._results.selected is not None:
            self.finish(self._results.selected)

    async def on_row_list_opened(self) -> None:
        await self.action_pick()
