"""The Coverage view: cues that recall nothing, and memories that no cue reaches."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from memhooks_engine.core.display import counted
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import EMPTY, Placed
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.recall.coverage import Coverage
from memhooks_engine.recall.interface import Answer, RecallRequest
from memhooks_engine.recall.signs import why_nothing
from memhooks_tui.memories.columns import title_of
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.widgets.rows import Row, label, paragraph
from memhooks_tui.widgets.tables.pane import TablePane
from memhooks_tui.widgets.tables.table_data import Column, TableData


class Gap(NamedTuple):
    """A cue that recalls nothing, or a memory that no cue finds."""

    subject: Placed | Memory
    text: str
    place: str
    why: str

    @property
    def is_cue(self) -> bool:
        return isinstance(self.subject, Placed)


_COLUMNS: list[Column[Gap]] = [
    Column(("text",), "Cue or memory", lambda g: g.text, words=lambda g: [g.text], style=""),
    Column(
        ("is",),
        "Problem",
        lambda gap: "no match" if gap.is_cue else "not recalled",
        words=lambda gap: ["cue" if gap.is_cue else "memory"],
        width=12,
        style="warning",
    ),
    Column(("in",), "Where", lambda g: g.place, None, lambda g: [g.place], 30, 1, "accent"),
]


def _why_silent(answer: Answer) -> str:
    if withheld := [memory for memory in answer.withheld if not memory.distant]:
        return f"All that it finds is withheld by the exclusion `{withheld[0].excluded_by}`."
    if answer.memories:
        return f"It may recall only distant memories. The nearest: {answer.memories[0].title}"
    return f"It {why_nothing(answer)}."


class CoveragePane(TablePane[Gap]):
    NAME = "Coverage"
    EXAMPLES = "word  is:cue  is:memory  in:api  -word"

    def __init__(self, session: StoreSession) -> None:
        super().__init__(_COLUMNS, {})
        self.session = session

    def update(self) -> None:
        if coverage := self.session.coverage:
            cues = len(coverage.answers)
            memories = len(coverage.own)
            answered = sum(bool(answer.close) for answer in coverage.answers.values())
            self.resubtitle(
                f"Local store: {answered:,} of {counted(cues, 'cue')} match, "
                f"{memories - len(coverage.unreached):,} of {memories:,} memories recalled, "
                + ("by meaning" if coverage.by_meaning else "by words")
            )
        self.fill(self._stages(coverage) if coverage else iter(()))

    def _stages(self, coverage: Coverage) -> Iterator[TableData[Gap]]:
        gaps: dict[Hashable, Gap] = {}
        near: dict[str, str] = {}
        for cue in coverage.silent:
            hook, item = cue
            why = _why_silent(answer := coverage.answers[hook, item.position])
            if answer.memories:
                near[answer.memories[0].id] = f" It is the nearest to: {wording.brief(item.text)}"
            if not coverage.own:
                why = "The store holds no current memory of this repository's project."
            text = wording.brief(item.text)
            if generated.is_generated(item):
                text = f"Files: {', '.join(RecallRequest.of_cue(EMPTY, item).names)}"
            gaps[Ref.to(hook, QUERIES, item)] = Gap(cue, text, label(hook.folder), why)
        for memory in coverage.unreached:
            name = self.session.store.name_of(memory)
            why = f"No cue recalls {name}.{near.get(memory.path, '')}"
            gaps[name] = Gap(memory, title_of(memory), memory.namespace, why)
        yield TableData(_COLUMNS, gaps, self.session.yield_to_ui)

    def describe(self, record: Gap) -> list[Row]:
        return [Row([record.text], lines=2), Row([(record.why, "muted")], lines=2)]

    def show_selected(self) -> None:
        super().show_selected()
        if self._loaded and not self.rows.data.records:
            self._detail.show(
                [
                    paragraph(
                        "✔ Every cue recalls a memory, and every memory is recalled.", "success"
                    )
                ]
            )

    def chosen(self) -> list[Hashable]:
        """The marked or the selected: a cue's `Ref`, or a memory's name."""
        rows = self.rows
        marked = [key for key in rows.marks if key in rows.data.positions]
        return marked or ([] if rows.selected is None else [rows.mark_of(rows.selected)])
