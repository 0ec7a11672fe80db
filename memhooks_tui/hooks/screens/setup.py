"""The set-up dialog: what is connected, what is wrong, and what setting up would change."""

import asyncio
from collections.abc import Hashable, Iterator
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.events import Mount

from memhooks_engine.agents.setup.registry import root_problems, survey
from memhooks_engine.agents.setup.targets import STATE_WORDS, Setup, SetupStatus, SetupTarget
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_tui.hooks.guidance import FIRST_CUES_REQUEST
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.session import Session
from memhooks_tui.screens.preview import Outcome, ProposingDialog
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.diff_rows import diff_rows
from memhooks_tui.widgets.row_list import Page, RowList
from memhooks_tui.widgets.rows import Row, heading, paragraph, plain

_COPYING_SECONDS = 20  # long enough to copy a notice by hand
_STYLES = {"connected": "success", "incomplete": "error", "absent": "muted"}


class TargetStatus(NamedTuple):
    """One row of the dialog: an agent, or Git."""

    target: SetupTarget
    status: SetupStatus
    setup: Setup | None  # None if its settings cannot be changed as they are


class ConnectionList(RowList[TargetStatus]):
    def key_of(self, item: TargetStatus) -> Hashable:
        return item.target.name

    def draw(self, item: TargetStatus) -> Row:
        mark, words = STATE_WORDS[item.status.state]
        style = _STYLES[item.status.state]
        return Row([item.target.title], lead=[(f"{mark} ", style)], tail=[(words, style)])


class SetupScreen(ProposingDialog[WorkingTree]):
    """Lists the agents and Git, with what connecting the selected one would write."""

    AUTO_FOCUS = "ConnectionList"
    DEFAULT_CSS = """
    SetupScreen.beside #connections { max-width: 42; }
    SetupScreen.stacked #connections { max-height: 8; }
    """
    TERMS = {
        "connected": "The agent gets each folder's cues as it works there",
        "Set up": "Previews the settings that connect the selected agent, or Git",
        "Allow notes": "Also lets the agent add cues without asking you each time",
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "set_up", "Set up", priority=True),
        Binding("a", "allow_notes", "Allow notes"),
        Binding("tab,left,right,h,l", "app.focus_next", "Other side"),
        Binding("escape", "cancel", "Close", priority=True),
        Binding("q", "cancel", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__("Set-up", session)
        self._root = session.tree.root
        self._allows_notes = False  # whether the next preview has the allow rule too
        self._list = ConnectionList("connections")
        self._detail = Page("connection")
        self._list.border_title = "Connections"

    def contents(self) -> ComposeResult:
        yield Container(self._list, self._detail, classes="sides")

    @on(Mount)
    async def start(self) -> None:
        await self.briefly(self._load(), patience=1)

    async def _load(self) -> None:
        self._list.show(await asyncio.to_thread(list, _connections(self._root)))
        for problem in root_problems(self._root):
            self.complain(problem, "⚠")
        self.on_row_list_highlighted()

    def on_row_list_highlighted(self) -> None:
        if connection := self._list.selected:
            self._detail.border_title = plain(connection.target.file)
            self._detail.show(list(_details(connection)), restart=True)

    def intent(self) -> Intent[WorkingTree]:
        if not (connection := self._list.selected):
            raise EngineError("the settings are still being read")
        target = connection.target
        if self._allows_notes:
            if not (prepare := target.prepare_allowing_notes):
                raise EngineError(f"{target.title} has no such rule in a project")
            return Intent(lambda tree: prepare(tree.root))
        if connection.setup and connection.setup.is_empty:
            raise EngineError(f"there is nothing to write for {target.title}")
        return Intent(lambda tree: target.prepare(tree.root))

    async def action_allow_notes(self) -> None:
        self._allows_notes = True
        await self.action_preview()

    async def action_set_up(self) -> None:
        self._allows_notes = False
        connection = self._list.selected
        if connection and connection.setup and connection.setup.lines:
            self.app.copy_to_clipboard(connection.setup.lines)
            self.notify("The lines are on the clipboard, if your terminal allows it.")
        else:
            await self.action_preview()

    async def on_row_list_opened(self) -> None:
        await self.action_set_up()

    def previewed(self, outcome: Outcome | None) -> None:
        if outcome != "written":
            super().previewed(outcome)
        self.run_worker(self._load())


async def open_setup(main: MainScreen) -> None:
    await main.app.push_screen(SetupScreen(main.session), lambda _: main.look_for_agents())


def ask_agent(main: MainScreen) -> None:
    """Copy the words that make an agent propose first cues, and show them too."""
    main.app.copy_to_clipboard(FIRST_CUES_REQUEST)
    title = "Paste this to your agent (copied, if your terminal allows it)"
    main.notify(FIRST_CUES_REQUEST, title=title, markup=False, timeout=_COPYING_SECONDS)


def _connections(root: str) -> Iterator[TargetStatus]:
    for target, status in survey(root):
        try:
            yield TargetStatus(target, status, target.prepare(root))
        except EngineError as error:
            problems = dict.fromkeys((*status.problems, str(error)))
            yield TargetStatus(target, status._replace(problems=tuple(problems)), None)


def _details(connection: TargetStatus) -> Iterator[Row]:
    _, status, setup = connection
    for problem in status.problems:
        yield Row([problem], lead=[("✖ ", "error")], lines=4)
    for warning in status.warnings:
        yield Row([warning], lead=[("⚠ ", "warning")], lines=5)
    if status.state == "connected":
        yield Row(["All is in place."], lead=[("✔ ", "success")])
    if setup is None:
        return
    if setup.offer:
        yield paragraph(setup.offer, "muted")
    if setup.lines and status.state != "connected":
        yield from (paragraph(text) for text in setup.advice)
        yield heading("Enter copies these lines")
        yield from (paragraph(line) for line in setup.lines.splitlines())
    elif setup.is_empty:
        yield from (paragraph(text, "muted") for text in setup.advice[-1:])
    else:
        yield heading("Enter previews this change", gap=bool(status.problems or setup.offer))
        yield from (paragraph(step.description) for step in setup.steps)
        for file in setup.change.files:  # In their own order: the settings before the long skill.
            yield from diff_rows([file])
