"""The store by namespace, the selected memory, and the store's problems."""

from __future__ import annotations

import asyncio
import contextlib
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from textual.app import ComposeResult
from textual.message import Message

from memhooks_engine.errors import EngineError
from memhooks_engine.live.overview import Overview, Problem
from memhooks_engine.memories import mif
from memhooks_engine.memories.edits import repair_for
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.rules import Violation
from memhooks_engine.memories.recall import CueIndex
from memhooks_engine.memories.store import Store
from memhooks_engine.plans import wording
from memhooks_engine.plans.resolver import Placed
from memhooks_tui.actions.keys import key_of
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.panes.base import Pane, Target
from memhooks_tui.panes.diagnostics import ProblemList
from memhooks_tui.session import Session
from memhooks_tui.widgets.row_list import LazyList, RowList
from memhooks_tui.widgets.rows import Row, Span, heading, label, paragraph, plain

_SOFT_BREAK = re.compile(r"(?<=[\w,.;])\n(?=[^\W\d_])")


def title_of(memory: Memory) -> str:
    return memory.title or memory.slug


class StoreList(RowList[Memory | Row]):
    @dataclass
    class MemorySelected(Message):
        pass

    def __init__(self, session: StoreSession) -> None:
        super().__init__()
        self.session = session
        self.counts: Counter[tuple[str, str]] = Counter()

    def draw(self, item: Memory | Row) -> Row:
        if isinstance(item, Row):
            return item
        marks = (("✖", "error"), ("⚠", "warning"))
        tail: list[Span] = [
            (f" {mark}{n}", kind) for mark, kind in marks if (n := self.counts[item.path, kind])
        ]
        return Row([title_of(item)], tail=tail, lines=2)

    def key_of(self, item: Memory | Row) -> Hashable:
        return None if isinstance(item, Row) else item.path

    def can_select(self, item: Memory | Row) -> bool:
        return isinstance(item, Memory)

    def cursor_moved(self) -> None:
        if isinstance(self.selected, Memory):
            self.session.selected = self.session.store.name_of(self.selected)
            self.screen.post_message(self.MemorySelected())


class StorePane(Pane):
    NAME = "Memories"
    rows: StoreList

    def __init__(self, session: StoreSession) -> None:
        super().__init__()
        self.session = session
        self.rows = StoreList(session)

    def compose(self) -> ComposeResult:
        yield self.rows

    def update(self) -> None:
        session, store = self.session, self.session.store
        items: list[Memory | Row] = []
        for namespace, memories in store.by_namespace.items():
            items += [heading(namespace or "(no namespace)", f"{len(memories):,}"), *memories]
        self.rows.counts = Counter(
            (memory.path, problem.severity) for memory, problem in store.problems
        )
        current = store.memories.get(session.selected or "")
        self.rows.show(items or [self._why_empty()], current.path if current else None)
        shown = self.rows.selected
        session.selected = store.name_of(shown) if isinstance(shown, Memory) else session.selected

    def _why_empty(self) -> Row:
        live = self.session.live
        if live.failures:
            return paragraph(str(live.failures[-1]), "error")
        waiting = "Reading…" if live.scanning else "This store has no *.memory.md files."
        return paragraph(waiting, "muted")


class MemoryLine(NamedTuple):
    row: Row
    leads_to: Memory | Placed | None = None
    is_text: bool = False


class LineList(RowList[MemoryLine]):
    def draw(self, item: MemoryLine) -> Row:
        return item.row

    def can_select(self, item: MemoryLine) -> bool:
        return bool(item.leads_to or item.is_text)


@lru_cache(maxsize=1)
def _cue_index(hooks: Session, overview: Overview) -> CueIndex:
    return CueIndex(hooks.source, overview.hooks.values())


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
        moved, self._shown = name != self._shown, name
        self.retitle(plain(f"Memory  {memory.slug if memory else ''}".strip()))
        self.rows.show(list(self._lines(memory, None)) if memory else [], restart=moved)
        if memory:
            self.run_worker(self._add_cues, exclusive=True)  # type: ignore[arg-type]

    async def _add_cues(self) -> None:
        session = self.session
        await asyncio.sleep(0.1)  # Not while someone is only passing through.

        def find(memory: Memory) -> list[tuple[Placed, int]]:
            session.hooks.snapshot()
            index = _cue_index(session.hooks, session.hooks.overview)
            return sorted(index.finding(memory, session.live.index), key=lambda pair: pair[1])

        if memory := session.store.memories.get(session.selected or ""):
            cues = await asyncio.to_thread(find, memory)
            self.rows.show(list(self._lines(memory, cues)))

    def _lines(self, memory: Memory, cues: list[tuple[Placed, int]] | None) -> Iterator[MemoryLine]:
        store = self.session.store
        yield MemoryLine(paragraph(title_of(memory), "strong"))
        facts = {
            "namespace": memory.namespace,
            "tags": ", ".join(memory.tags),
            "code": ", ".join(memory.code_files),
        }
        for name, value in (facts | {"file": store.name_of(memory)}).items():
            if value:
                yield MemoryLine(Row([value], [(f"{name:<10}", "muted")], lines=3))
        if relationships := list(_relationships(store, memory)):
            yield from (MemoryLine(heading("Relationships")), *relationships)
        yield MemoryLine(heading("Cues that would find it", "by keywords; a adds one"))
        for cue, rank in cues or ():
            place = [(f"{label(cue.hook.folder)}:{cue.hook.lines.number(cue.item.start)}", "muted")]
            yield MemoryLine(
                Row([wording.brief(cue.item.text)], [(f"#{rank:<3}", "accent")], place, lines=3),
                cue,
            )
        if not cues:
            yield MemoryLine(paragraph("Looking…" if cues is None else "None does.", "muted"))
        yield MemoryLine(heading("Text"))
        body = (memory.text or "")[memory.body_start :].replace("\r\n", "\n").strip()
        for line in (body if "```" in body else _SOFT_BREAK.sub(" ", body)).split("\n"):
            yield MemoryLine(
                Row([(line, "strong" if line.startswith("#") else "")], lines=30), is_text=True
            )


def _relationships(store: Store, memory: Memory) -> Iterator[MemoryLine]:
    for link in memory.links:
        meant = store.targets.meant(memory.path, link.target)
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
            lambda name: name.rpartition("/")[2].removesuffix(mif.SUFFIX),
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
            f"store · {key}: this memory" if self.whole_store else f"this memory · {key}: store"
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
