"""The store's memories: by project and namespace, or in one table."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from textual.app import ComposeResult
from textual.message import Message

from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.memories.reading.model import Memory
from memhooks_tui.memories.columns import MEMORY_COLUMNS, MemoryRecord, title_of
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.widgets.mark_list import MARKED, MarkList
from memhooks_tui.widgets.pane import Pane
from memhooks_tui.widgets.problem_list import MARKS
from memhooks_tui.widgets.rows import Row, Span, heading, paragraph
from memhooks_tui.widgets.tables.pane import TablePane
from memhooks_tui.widgets.tables.table_data import TableData


class StoreList(MarkList[Memory | Row]):
    """The memories as rows, between the headings of their projects and namespaces."""

    @dataclass
    class MemorySelected(Message):
        pass

    def __init__(self, session: StoreSession) -> None:
        super().__init__(session.marks)
        self.session = session

    def draw(self, item: Memory | Row) -> Row:
        if isinstance(item, Row):
            return item
        record = MemoryRecord.of(self.session.store, item)
        counts = Counter[str](problem.severity for problem in record.problems)
        tail: list[Span] = [
            (f"{mark}{counts[kind]} ", style)
            for kind, (mark, style) in MARKS.items()
            if counts[kind]
        ]
        fact, fact_style = record.in_brief()
        if tail and fact:
            tail.append(("· ", "muted"))  # Without it, `⚠6 1y old` reads as one number.
        tail.append((fact, fact_style))
        title = title_of(item), "muted" if record.archived else ""
        return Row([title], [MARKED if self.is_marked(item) else "  "], tail, lines=4)

    def key_of(self, item: Memory | Row) -> Hashable:
        return None if isinstance(item, Row) else item.path

    def mark_of(self, item: Memory | Row) -> Hashable:
        return None if isinstance(item, Row) else self.session.store.name_of(item)

    def can_select(self, item: Memory | Row) -> bool:
        return isinstance(item, Memory)

    def all_positions(self) -> range:
        """Those under the cursor's heading."""
        first = last = self.cursor
        while first and self.can_select(self.items[first - 1]):
            first -= 1
        while last < len(self.items) and self.can_select(self.items[last]):
            last += 1
        return range(first, last)

    def cursor_moved(self) -> None:
        super().cursor_moved()
        if isinstance(self.selected, Memory):
            self.session.selected = self.session.store.name_of(self.selected)
            self.screen.post_message(self.MemorySelected())


class StorePane(Pane):
    """The first pane: every memory, under its project and namespace."""

    NAME = "Memories"
    rows: StoreList

    def __init__(self, session: StoreSession) -> None:
        super().__init__()
        self.session = session
        self.rows = StoreList(session)

    def compose(self) -> ComposeResult:
        yield self.rows

    def update(self) -> None:
        session = self.session
        store = self.session.store
        current = store.memories.get(session.selected or "")
        self.rows.show(list(self._items()) or [self._why_empty()], current and current.path)
        shown = self.rows.selected
        session.selected = store.name_of(shown) if isinstance(shown, Memory) else session.selected

    def _items(self) -> Iterator[Memory | Row]:
        groups = self.session.live.groups
        is_flat = not any(group.project or group.archived for group in groups)
        for (archived, project), found in groupby(groups, attrgetter("archived", "project")):
            own = list(found)
            if not is_flat:
                name = ": ".join(filter(None, ["Archive" if archived else "", "/".join(project)]))
                total = sum(len(group.memories) for group in own)
                count = f"  {counted(total, 'memory', 'memories')}", "muted"
                yield Row([(name or "No project", "strong"), count], band="lit", gap=True, lines=2)
            for group in own:
                size = counted(len(group.memories), "memory", "memories")
                yield heading(group.namespace or "(no namespace)", size, is_flat)
                yield from group.memories

    def _why_empty(self) -> Row:
        live = self.session.live
        if live.failures:
            return paragraph(str(live.failures[-1]), "error")
        waiting = "Reading…" if live.scanning else "This store has no memories yet."
        return paragraph(waiting, "muted")


class MemoryTable(TablePane[MemoryRecord]):
    """All memories in a table that sorts and filters."""

    NAME = "Store"
    EXAMPLES = "word  in:shop  ns:decisions  tag:x  is:orphan  age>6mo  strength<0.3"

    def __init__(self, session: StoreSession) -> None:
        super().__init__(MEMORY_COLUMNS, session.marks)
        self.session = session

    def update(self) -> None:
        self.fill(self._stages())

    def count_text(self, count: int) -> str:
        return counted(count, "memory", "memories")

    def _stages(self) -> Iterator[TableData[MemoryRecord]]:
        session = self.session
        records: dict[Hashable, MemoryRecord] = {}
        with contextlib.suppress(EngineError):  # The status bar tells why a store was not read.
            session.snapshot()
        store = session.store
        for memory in (memory for group in session.live.groups for memory in group.memories):
            session.yield_to_ui()
            record = MemoryRecord.of(store, memory, session.coverage)
            records[record.name] = record
        yield TableData(MEMORY_COLUMNS, records, session.yield_to_ui)

    def describe(self, record: MemoryRecord) -> list[Row]:
        facts = " · ".join(f"{name} {value}" for name, value, _ in record.facts())
        rows = [Row([title_of(record.memory)]), Row([(facts, "muted")], lines=2)]
        for problem in record.problems:
            mark, style = MARKS[problem.severity]
            rows.append(Row([(f"{mark} {problem.code} ", style), problem.message()]))
        return rows
