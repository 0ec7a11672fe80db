"""The Coverage screen: what each cue recalls, and which memories no cue recalls.

It asks the connected backend, whichever that is. Only a local store can list its memories.
"""

import asyncio
from collections.abc import Callable, Hashable, Iterator
from typing import Any, ClassVar, NamedTuple

from textual.binding import Binding, BindingType

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.recall.coverage import Coverage, CueRequest, placed_requests
from memhooks_engine.recall.interface import Answer, RecallRequest, closeness
from memhooks_engine.recall.signs import best_score, why_nothing
from memhooks_tui.hooks.recalling import answers_to, failure_row, memory_row
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.keys import key_of
from memhooks_tui.memories.browsing import open_memories
from memhooks_tui.memories.columns import title_of
from memhooks_tui.screens.help import Sections
from memhooks_tui.screens.panes import NextStep, PaneScreen
from memhooks_tui.widgets.bars import Hint
from memhooks_tui.widgets.rows import Row, Span, label, paragraph
from memhooks_tui.widgets.tables.pane import TablePane
from memhooks_tui.widgets.tables.table_data import Column, TableData

_FOLLOW_SECONDS = 0.2
_WORDS = {
    "cue": "A question that an agent asks the store before it works",
    "recall": "To find the memories that match a cue",
    "60% match": "How close the cue's best memory is. A close one need not be an answer",
    "no match": "The cue finds no close memory. Perhaps that is not written yet",
    "poor match": "A memory too far from the cue to count; agents are not given it",
    "outdated": "The cue's close memories are all expired or superseded",
    "not recalled": "No cue finds this memory. Only known for a local store",
    "not asked": "The cue was not sent to the store; select it to see why",
}


class CueResult(NamedTuple):
    """A row of the table: a cue, and what it recalls."""

    cue: Placed
    request: RecallRequest
    answer: Answer

    @property
    def ref(self) -> Ref:
        return Ref.to(self.cue.hook, QUERIES, self.cue.item)

    @property
    def text(self) -> str:
        if generated.is_generated(self.cue.item):
            return f"Automatic cue on {', '.join(self.request.names)}"
        return wording.brief(self.cue.item.text) or "(a cue without text)"

    @property
    def place(self) -> str:
        return label(self.cue.hook.folder)

    @property
    def result(self) -> str:
        if self.answer.not_asked:
            return "not asked"
        if not self.answer.current:
            return "outdated" if self.answer.close else "no match"
        return closeness(self.score)

    @property
    def score(self) -> float | None:
        """The score of the nearest memory that still holds."""
        return best_score(Answer(tuple(self.answer.current)))

    @property
    def kinds(self) -> list[str]:
        return ["cue", "gap"] if self.answer.is_gap else ["cue"]

    def details(self) -> list[Row]:
        answer = self.answer
        if answer.not_asked:
            return [paragraph(f"Not asked: {answer.not_asked}", "warning")]
        if not answer.memories:
            return [paragraph(f"It {why_nothing(answer)}.", "muted")]
        return list(map(memory_row, [*answer.memories, *answer.withheld]))


class UnrecalledMemory(NamedTuple):
    """A row of the table: a memory that no cue recalls."""

    memory: Memory
    name: str
    nearest_to: str  # a cue that finds it first, but only as a distant memory

    @property
    def text(self) -> str:
        return title_of(self.memory)

    @property
    def place(self) -> str:
        return self.memory.namespace

    @property
    def result(self) -> str:
        return "not recalled"

    @property
    def kinds(self) -> list[str]:
        return ["memory", "gap"]

    def details(self) -> list[Row]:
        rows = [paragraph(f"No cue recalls {self.name}.", "muted")]
        if self.nearest_to:
            rows.append(paragraph(f"It is the nearest to {quoted(self.nearest_to)}.", "muted"))
        return rows


CoverageRow = CueResult | UnrecalledMemory

_COLUMNS: list[Column[CoverageRow]] = [
    Column(
        ("text",),
        "Cue or memory",
        lambda row: row.text,
        words=lambda row: [row.text],
        style="",
        overflow="wrap",
    ),
    Column(
        ("is",),
        "Result",
        lambda row: row.result,
        words=lambda row: row.kinds,
        width=12,
        style="strong",
    ),
    Column(
        ("in",),
        "Where",
        lambda row: row.place,
        words=lambda row: [row.place],
        width=30,
        rank=1,
        style="accent",
        overflow="cut start",
    ),
]


def _weakest_first(row: CoverageRow) -> tuple[bool, bool, float]:
    """Sort the gaps first, then the other cues by their best match, then those not asked."""
    if isinstance(row, UnrecalledMemory) or row.answer.is_gap:
        return False, False, 0
    return True, bool(row.answer.not_asked), row.score or 0


class CoveragePane(TablePane[CoverageRow]):
    """The table. While there are no answers to list, a notice takes its room."""

    NAME = "Coverage"
    EXAMPLES = "word  is:gap  is:cue  is:memory  in:api  -word"

    def __init__(self, yield_to_ui: Callable[[], None]) -> None:
        super().__init__(_COLUMNS, {})
        self._yield_to_ui = yield_to_ui
        self._notice: Row | None = None

    def update(self) -> None:
        self.show_selected()

    def show_rows(self, rows: list[CoverageRow], notice: Row | None = None) -> None:
        def stages() -> Iterator[TableData[CoverageRow]]:
            by_key: dict[Hashable, CoverageRow] = {
                row.ref if isinstance(row, CueResult) else row.name: row for row in rows
            }
            yield TableData(_COLUMNS, by_key, self._yield_to_ui)

        self._notice = notice
        self.set_class(bool(notice), "unanswered")
        self.fill(stages())

    def count_text(self, count: int) -> str:
        order = ", the weakest first" if self.rows.sorted_by is None else ""
        return "" if self._notice else counted(count, "row") + order

    def describe(self, record: CoverageRow) -> list[Row]:
        return record.details()

    def show_selected(self) -> None:
        if self._notice:
            self._detail.show([self._notice])
        else:
            super().show_selected()


class CoverageScreen(PaneScreen[Any]):
    """Keeps the table in step with the hooks and the store.

    Its `workspace`, in which undo works, is whichever of those two changed last.
    """

    AUTO_FOCUS = "RecordTable"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "clear", show=False, priority=True),
    ]
    table: CoveragePane

    def __init__(self, main: MainScreen) -> None:
        self.main = main
        self.recall = main.session.recall
        self.table = CoveragePane(main.session.live.pace.yield_to_ui)
        self._coverage: Coverage | None = None
        self._progress = ""  # set by the thread that asks
        self._hooks: object = None  # those that were last asked about
        self._store: object = None
        self._connection = self.recall.connection
        super().__init__(main.session, [])

    def on_mount(self) -> None:
        self.set_focus(self.table.rows)
        self.table.show_rows([], paragraph("Asking…", "muted"))
        self.set_interval(_FOLLOW_SECONDS, self.follow)
        self.follow()

    def on_screen_resume(self) -> None:
        self.follow()  # After a write, the next key must not meet the old rows.

    def follow(self) -> None:
        """Ask again if the hooks or the store have changed, and show the progress."""
        hooks = self.main.session.overview.hooks
        self.recall.connect()
        store = self.recall.store and self.recall.store.latest
        is_new_store = store is not self._store or self.recall.connection != self._connection
        if hooks is not self._hooks:
            self.workspace = self.main.session
        if hooks is not self._hooks or is_new_store:
            self._hooks = hooks
            self._store = store
            self._connection = self.recall.connection
            self.run_worker(self._ask, exclusive=True, group="coverage")  # type: ignore[arg-type]
        if self._progress != self._activity:
            self.show_activity(self._progress)

    def rescan(self) -> None:
        self.main.rescan()
        self._hooks = None
        self.follow()

    async def _ask(self) -> None:
        def report(done: int, total: int) -> None:
            self._progress = f"asking: {done:,} of {total:,} cues" if done < total else ""

        try:
            requests = await asyncio.to_thread(self._requests)
            asked = [request for _, request in requests]
            async for answers in answers_to(self.recall, asked, report):
                self._coverage, rows = await asyncio.to_thread(self._rows, requests, answers)
                self.table.show_rows(rows)
                self.table.resubtitle(self._remark())
                self.show_activity()
        except EngineError as error:
            self._coverage = None
            self.table.show_rows([], failure_row(error, f"{key_of('rescan')} tries again"))
        self._progress = ""
        self.show_activity("")
        self.show_hints()

    def _requests(self) -> list[CueRequest]:
        session = self.main.session
        source = session.source if session.shows_history else session.snapshot()
        return placed_requests(source, source.hooks())

    def _rows(
        self, requests: list[CueRequest], answers: list[Answer]
    ) -> tuple[Coverage, list[CoverageRow]]:
        live = None if self.recall.is_remote else self.recall.store
        coverage = Coverage.of(requests, answers, live.own_memories() if live else {})
        cues = [CueResult(*each, answer) for each, answer in zip(requests, answers, strict=True)]
        nearest_to = {row.answer.memories[0].id: row.text for row in cues if row.answer.memories}
        memories = [
            UnrecalledMemory(memory, live.latest.name_of(memory), nearest_to.get(memory.path, ""))
            for memory in coverage.unreached
            if live
        ]
        return coverage, sorted([*cues, *memories], key=_weakest_first)

    def _remark(self) -> str:
        if self.recall.is_remote:
            return "it is only searched, so memories that no cue recalls are unknown"
        by_meaning = self._coverage and self._coverage.by_meaning
        method = "compared by meaning" if by_meaning else "compared by shared words only"
        if self._coverage and (skipped := self._coverage.skipped):
            return f"{method}; {counted(skipped, 'unreadable file')} skipped"
        return method

    def status(self) -> list[Span]:
        spans: list[Span] = [("memhooks  ", "strong accent"), self.recall.source]
        if marked := len(self.table.rows.marks):
            spans.append((f"  ✔ {marked:,} marked", "warning strong"))
        if not (coverage := self._coverage):
            return spans
        asked = sum(not answer.not_asked for answer in coverage.answers.values())
        figures = [f"{asked - len(coverage.silent):,} of {counted(asked, 'cue')} match"]
        if unasked := len(coverage.answers) - asked:
            figures.append(f"{unasked:,} not asked")
        if total := len(coverage.own):
            recalled = total - len(coverage.unreached)
            figures.append(f"{recalled:,} of {counted(total, 'memory', 'memories')} recalled")
        return spans + [(f"  {figure}", "muted") for figure in figures]

    @property
    def selected(self) -> CoverageRow | None:
        return self.table.rows.record

    def chosen(self) -> list[Hashable]:
        """The keys of the marked rows, or of the selected one: a cue's Ref, or a memory's name."""
        rows = self.table.rows
        marked = [key for key in rows.marks if key in rows.data.positions]
        return marked or ([] if rows.selected is None else [rows.mark_of(rows.selected)])

    def next_step(self) -> NextStep | None:
        row = self.selected
        if not (coverage := self._coverage):
            return None
        if isinstance(row, UnrecalledMemory):
            return NextStep.by_action("add a cue that finds this memory", "coverage-add")
        if row and row.answer.is_gap and row.answer.close:
            return NextStep.by_action("write a newer memory for this cue", "coverage-create")
        if row and row.answer.is_gap:
            return NextStep.by_action("try other words for this cue", "memory-recall")
        if coverage.silent or coverage.unreached:
            return NextStep("go to the top, where the gaps are", "g", "focused.edge(-1)")
        rest = ", and every memory is recalled" if coverage.own else ""
        return NextStep(f"Every cue that was asked recalls a memory{rest}.")

    def idle_actions(self) -> set[str]:
        hooks = self.main.session
        has_written = hooks.has_written or self.workspace is not hooks
        return set() if has_written else {"undo"}

    def pane_hints(self) -> list[Hint]:
        back = Hint("Esc", "Back", "clear")
        if not (row := self.selected):
            return [back, *self.hints_for(rescan="Ask again")]
        if self.table.rows.marks:
            own = self.hints_for("coverage-delete", "unmark")
        elif isinstance(row, UnrecalledMemory):
            own = self.hints_for("coverage-add", "coverage-delete", "coverage-archive")
        else:
            # A cue that recalls nothing may only lack its memory, so deleting is not suggested.
            own = self.hints_for("memory-recall", "coverage-edit", "coverage-create")
        rest = self.hints_for("coverage-filter", rescan="Ask again")
        return [*own, back, Hint("Enter", "Go to it", "open"), *rest]

    def pane_help(self) -> Sections:
        return {"Keys here": self.first_keys(), "Words": _WORDS}

    async def action_clear(self) -> None:
        if self.back_out():
            return
        if self.table.rows.marks:
            self.clear_marks()
        else:
            await self.app.pop_screen()

    async def action_open(self) -> None:
        if self.focused is self.table.search:
            self.table.leave_filter()
        elif isinstance(row := self.selected, CueResult):
            await self.back_to_hooks()
            self.main.reveal(row.cue.hook.folder, QUERIES, row.cue.item)
        elif row:
            await self.back_to_hooks()
            await open_memories(self.main, row.memory)

    async def back_to_hooks(self) -> None:
        """Close this screen, and the Memories screen if it was opened from there."""
        app = self.app
        while app.screen is not self.main:
            app.pop_screen()
