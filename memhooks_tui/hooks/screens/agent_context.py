"""The dialog with the exact text that an agent is sent, for any agent and budget."""

import re
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, Label

from memhooks_engine.agents.budgets import budget_for_agent
from memhooks_engine.agents.contracts import CONTRACTS
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.settings import MAX_CHARS
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_tui.hooks.session import Session
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.inputs.line import LineInput
from memhooks_tui.widgets.row_list import Page
from memhooks_tui.widgets.rows import Row, label, paragraph

# Up to 500 characters of compact JSON, ending before the next item.
_PIECE = re.compile(r'(?:(?!\{"source":).){1,500}|\{"source":(?:(?!\{"source":).){0,500}')


def text_rows(text: str) -> list[Row]:
    """Make rows of a text. A long line is broken at each item, so that compact JSON can be read."""
    pieces = (_PIECE.findall(line) if len(line) > 300 else [line] for line in text.split("\n"))
    return [Row([piece], lines=30) for line in pieces for piece in line]


class ContextScreen(Dialog[None]):
    """Shows the selected folder's context. The agent and budget chosen here stay in force."""

    DEFAULT_CSS = "ContextScreen #box > Label { margin: 0 1 1 1; }"
    AUTO_FOCUS = "Input"
    TERMS = {
        "the text": "Exactly what the highlighted agent is sent in this folder",
        "Budget": "The most that it accepts at once; type a number to see what would fit",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter", "cancel", "Close", priority=True),
        Binding("ctrl+y", "copy", "Copy", priority=True),
        Binding("tab", "switch(1)", "Next agent", priority=True),
        Binding("shift+tab", "switch(-1)", show=False, priority=True),
        Binding("down", "scroll(1)", show=False, priority=True),
        Binding("up", "scroll(-1)", show=False, priority=True),
        Binding("pagedown", "scroll(8)", show=False, priority=True),
        Binding("pageup", "scroll(-8)", show=False, priority=True),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(f"What an agent receives in {label(session.folder)}")
        self.session = session
        self._text = ""
        self._page = Page()
        self._agents = Label()
        self._unit = Label()
        self._cap = LineInput(str(session.budget.cap), compact=True, restrict=r"\d{0,7}")

    def contents(self) -> ComposeResult:
        yield self._agents
        yield Horizontal(Label("Budget, until you quit"), self._cap, self._unit, id="cap")
        yield self._page

    def on_input_changed(self, event: Input.Changed) -> None:
        try:
            cap = MAX_CHARS.parse(event.value)
        except EngineError:
            self.complain(f"the budget is a number from 1 to {MAX_CHARS.maximum:,}")
            return
        self.complain("")
        self._show(self.session.budget._replace(cap=cap))

    def action_switch(self, step: int) -> None:
        names = list(CONTRACTS)
        position = names.index(self.session.budget.agent.name) + step
        self._show(budget := budget_for_agent(names[position % len(names)]))
        self._cap.value = str(budget.cap)
        self._cap.select_all()

    def _show(self, budget: Budget) -> None:
        session = self.session
        session.budget = budget
        tabs = (
            (f" {agent.title} ", "bold reverse" if agent.name == budget.agent.name else "dim")
            for agent in CONTRACTS.values()
        )
        self._agents.update(Content.assemble(*tabs))
        self._unit.update(f" {budget.unit}")
        self._text = budget.text(
            session.source, session.folder, session.plan().for_roles(session.roles)
        )
        self.box.border_subtitle = f"{budget.format.size(self._text):,} {budget.unit} sent"
        is_empty = not budget.size_in(session.source, session.folder)
        why = "its hooks are empty" if is_empty else "not even the label fits"
        rows = text_rows(self._text) if self._text else [paragraph(f"Nothing: {why}.", "muted")]
        if self._text and session.recall.connection.memories_for_agents:
            memories = "The memories that these cues recall follow, in the room that is left."
            rows.append(paragraph(memories, "muted", gap=True))
        self._page.show(rows)

    def action_scroll(self, step: int) -> None:
        self._page.action_move(step)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self._text)
        self.notify("Copied")
