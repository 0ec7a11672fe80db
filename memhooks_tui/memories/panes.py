"""The selected memory, and the store's problems."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from textual.app import ComposeResult

from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.live.overview import Problem
from memhooks_engine.memories.operations.edits import repair_for
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.rules import Violation
from memhooks_engine.memories.reading.store import Store
from memhooks_tui.keys import key_of
from memhooks_tui.memories.columns import MemoryRecord, title_of
from memhooks_tui.memories.session import StoreSession, short_name
from memhooks_tui.widgets.pane import Pane, Target
from memhooks_tui.widgets.problem_list import ProblemList
from memhooks_tui.widgets.row_list import LazyList, RowList
from memhooks_tui.widgets.rows import Row, Span, heading, label, paragraph, plain

_MOST_CUES = 25
_SOFT_BREAK = re.compile(r"(?<=[\w,.;])\n(?=[^\W\d_])")


class MemoryLine(NamedTuple):
    row: Row
    leads_to: Memory | Placed | None = None
    is_text: bool = False


class LineList(RowList[MemoryLine]):
    def draw(self, item: MemoryLine) -> Row:
        return item.row

    def can_select(self, item: MemoryLine) -> bool:
        return bool(item.leads_to or item.is_text)


class MemoryPane(Pane):
    NAME = "Memory"
    rows: LineList

    def __init__(self, session: StoreSession) -> None:
        super().__init__()
        self.session = session
        self.rows = LineList()
        self._shown: str | None = None

    def compose(self) -> ComposeResult:
        yield self.rows

    def update(self) -> None:
        name = self.session.selected
        memory = self.session.store.memories.get(name or "")
        moved = name != self._shown
        self._shown = name
        self.retitle(plain(f"Memory  {memory.slug if memory else ''}".strip()))
        self.rows.show(list(self._lines(memory)) if memory else [], restart=moved)

    def _lines(self, memory: Memory) -> Iterator[MemoryLine]:
        store = self.session.store
        coverage = self.session.coverage
        record = MemoryRecord.of(store, memory, coverage)
        yield MemoryLine(paragraph(title_of(memory), "strong"))
        for name, value, style in (*record.facts(), ("file", record.name, "")):
            yield MemoryLine(Row([(value, style)], [(f"{name:<10}", "muted")], lines=3))
        if relationships := list(_relationships(store, memory)):
            yield from (MemoryLine(heading("Relationships")), *relationships)
        cues = sorted(coverage.finders.get(memory.path, ()), key=itemgetter(1)) if coverage else []
        yield MemoryLine(heading("Cues that would find it", f"{key_of('memory-cue')} adds one"))
        for cue, rank in cues[:_MOST_CUES]:
            place = [
                (f"{label(cue.hook.folder)} line {cue.hook.lines.number(cue.item.start)}", "muted")
            ]
            yield MemoryLine(
                Row(
                    [wording.brief(cue.item.text)],
                    [(f"match #{rank:<3}", "accent")],
                    place,
                    lines=3,
                ),
                cue,
            )
        if len(cues) > _MOST_CUES:
            yield MemoryLine(paragraph(f"and {len(cues) - _MOST_CUES:,} more", "muted"))
        elif not cues:
            none = "None: it is archived." if record.archived else "None does."
            yield MemoryLine(paragraph(none if coverage else "Looking…", "muted"))
        yield MemoryLine(heading("Text"))
        body = (memory.text or "")[memory.body_start :].replace("\r\n", "\n").strip()
        for line in (body if "```" in body else _SOFT_BREAK.sub(" ", body)).split("\n"):
            yield MemoryLine(
                Row([(line, "strong" if line.startswith("#") else "")], lines=30), is_text=True
            )


def _relationships(store: Store, memory: Memory) -> Iterator[MemoryLine]:
    for link in memory.links:
        meant = store.targets.meant(memory.path, link.target, link.is_wiki)
        target = meant[0] if len(meant) == 1 else None
        why = f"could be any of {len(meant):,} memories" if meant else "not in this store"
        name: Span = title_of(target) if target else (f"{link.target} ({why})", "muted")
        is_open = target and store.name_of(target) in store.memories
        row = Row([(f"{link.type}  ", "accent"), name], ["→ "], lines=2)
        yield MemoryLine(row, target if is_open else None)
    for link, source in store.backlinks.get(memory.path, ()):
        kind = mif.INVERSES.get(link.type, f"{link.type} (inverse)")
        yield MemoryLine(Row([(f"{kind}  ", "accent"), title_of(source)], ["← "], lines=2), source)


class StoreProblemsPane(Pane):
    NAME = "Diagnostics"
    rows: ProblemList

    def __init__(self, session: StoreSession) -> None:
        super().__init__()
        self.session = session
        self.rows = ProblemList(
            self._fix_title,
            lambda name: short_name(session.store, name),
            "memory-fix",
        )
        self.whole_store = True
        self._problems: list[tuple[Memory, Violation]] = []

    def compose(self) -> ComposeResult:
        yield self.rows

    def update(self) -> None:
        store = self.session.store
        problems = store.problems
        if not self.whole_store:
            current = store.memories.get(self.session.selected or "")
            problems = [pair for pair in problems if pair[0] is current]
        key = key_of("memory-reach")
        self.resubtitle(
            f"all memories · {key}: only this one"
            if self.whole_store
            else f"this memory · {key}: all"
        )
        if problems is not self._problems or not problems:
            self._problems = problems
            listed = LazyList(
                problems,
                lambda pair: Problem(store.name_of(pair[0]), pair[1].diagnostic(pair[0].path)),
            )
            self.rows.show(listed or [paragraph("✔ No problems", "success")])

    def problem(self) -> tuple[Memory, Violation] | None:
        return self._problems[self.rows.cursor] if self._problems else None

    def _fix_title(self, shown: Problem) -> str:
        pair = self.problem()
        with contextlib.suppress(EngineError):
            if (
                pair
                and not self.session.read_only
                and (repair := repair_for(self.session.store, *pair))
            ):
                return repair[0]
        return ""

    def target(self) -> Target | None:
        pair = self.problem()
        return pair and Target(
            self.session.store.name_of(pair[0]), pair[1].line or 1, pair[1].column or 1
        )
