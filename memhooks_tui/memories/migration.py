"""Migrating memories from an old format, and asking for the values that cannot be inferred."""

import asyncio
from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from textual import on
from textual.events import Mount

from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.memories.migration.upgrade import OpenQuestion, Upgrade, upgrade
from memhooks_engine.memories.operations import edits
from memhooks_engine.memories.reading.rules import LEGACY_CODES
from memhooks_engine.memories.reading.store import Store
from memhooks_tui.memories.columns import title_of
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.screens.migration_dialog import MigrationDialog, aligned
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.checklist import ChecklistLine
from memhooks_tui.widgets.row_list import RowList
from memhooks_tui.widgets.rows import Row, paragraph


def can_migrate(store: Store) -> bool:
    """Whether a memory is in an old format that migrating would change, or would ask about."""
    old = {
        memory.path: memory for memory, problem in store.problems if problem.code in LEGACY_CODES
    }
    upgrades = (upgrade(memory.text or "", store.names_for(memory), {}) for memory in old.values())
    return any(result.changes or result.questions for result in upgrades)


class QuestionLine(NamedTuple):
    """A question about a memory, with its present answer."""

    question: OpenQuestion
    answer: str | None


class QuestionList(RowList[QuestionLine | Row]):
    """The questions about one memory, and then its changes and notes."""

    def draw(self, item: QuestionLine | Row) -> Row:
        if isinstance(item, Row):
            return item
        field, about, _ = item.question
        answer = (item.answer, "accent") if item.answer else ("leave as it is", "warning")
        advice = [(f"{about}; Space here changes the answer", "muted")]
        return Row([f"{field}: ", answer], [("? ", "accent")], lines=3, more=[advice])

    def key_of(self, item: QuestionLine | Row) -> Hashable:
        return item.question.field if isinstance(item, QuestionLine) else None


class MemoryMigrationScreen(MigrationDialog[Store]):
    """Lists the memories in an old format, to tick and to answer questions about."""

    def __init__(self, session: StoreSession) -> None:
        self._questions = QuestionList("decisions")
        super().__init__(session, "Memories in an old format", self._questions)
        self.session = session
        self._found: dict[str, Upgrade] = {}
        self._answers: dict[str, dict[str, str]] = {}

    @on(Mount)
    async def start(self) -> None:
        self.files.show([ChecklistLine(None, (), partial(paragraph, "Preparing…", "muted"))])
        await self.briefly(self._load(), patience=1)

    def _survey(self) -> dict[str, Upgrade]:
        store = self.session.snapshot()
        found = {}
        for memory in store.in_order:
            self.session.live.pace.yield_to_ui()
            if not self.is_attached:
                break
            result = upgrade(memory.text or "", store.names_for(memory), {})
            if result.changes or result.questions:
                found[store.name_of(memory)] = result._replace(text=None)
        return found

    async def _load(self) -> None:
        try:
            self._found = await asyncio.to_thread(self._survey)
        except EngineError:
            self.files.show([])
            raise
        self.files.ticked = set(self._found)
        rows = [ChecklistLine(name, (name,), partial(self._row, name)) for name in self._found]
        self.files.show(
            rows
            or [
                ChecklistLine(None, (), partial(paragraph, "✔ All memories are current", "success"))
            ]
        )
        self.on_checklist_ticked()
        self.refresh_bindings()
        await self.show_selected()

    def _row(self, name: str) -> Row:
        memory = self.session.store.memories.get(name)
        found = self._found[name]
        unanswered = len(found.questions) - len(self._answers.get(name, ()))
        counts = [(counted(len(found.changes), "change"), "muted")]
        if unanswered:
            counts.append((f", {counted(unanswered, 'question')}", "warning"))
        return Row([title_of(memory) if memory else name], lines=2, more=[counts])

    def on_checklist_ticked(self) -> None:
        total = counted(len(self._found), "memory", "memories")
        self.box.border_subtitle = f"{len(self.files.ticked):,} of {total} ticked"

    async def show_selected(self) -> None:
        name = str(self.files.selected and self.files.selected.key)
        store = self.session.store
        if memory := store.memories.get(name):
            text = memory.text or ""
            answers = self._answers.get(name, {})
            result = await asyncio.to_thread(upgrade, text, store.names_for(memory), answers)
            lines: list[QuestionLine | Row] = [
                QuestionLine(q, answers.get(q.field)) for q in result.questions
            ]
            lines += [Row([change], [("~ ", "success")], lines=3) for change in result.changes]
            lines += [Row([(note, "muted")], [("! ", "warning")], lines=3) for note in result.notes]
            self._questions.show(lines)
            self.show_texts(*aligned(text, result.text or text))

    def idle_actions(self) -> set[str]:
        idle = set() if self._found else {"preview", "app.focus_next"}
        if not isinstance(self._questions.selected, QuestionLine):
            idle |= {"decide(True)", "decide(False)"}
        return idle

    async def action_decide(self, for_all: bool) -> None:
        """Go on to the next answer of the selected question, or of all questions like it."""
        asked = self._questions.selected
        if not (isinstance(asked, QuestionLine) and self.files.selected):
            return
        options = [None, *asked.question.answers]
        answer = options[(options.index(asked.answer) + 1) % len(options)]
        answers = {name: dict(own) for name, own in self._answers.items()}
        for name in self._found if for_all else [str(self.files.selected.key)]:
            for question in self._found[name].questions:
                is_alike = question.answers == asked.question.answers
                if question == asked.question or (for_all and is_alike):
                    own = answers.setdefault(name, {})
                    own.pop(question.field, None)
                    own |= {question.field: answer} if answer else {}
        self._answers = answers
        self.files.redraw()
        await self.briefly(self.show_selected())

    def intent(self) -> Intent[Store]:
        names = [name for name in self._found if name in self.files.ticked]
        if not names:
            raise EngineError("nothing is ticked")
        return Intent(edits.migrate, names=names, answers=self._answers)
