"""The second and third pane of the Memories screen: the selected memory, and diagnostics."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from textual.app import ComposeResult

from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.live.overview import Problem
from memhooks_engine.memories.operations.edits import repair_for
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.rules import LEGACY_CODES, Violation
from memhooks_engine.memories.reading.store import Store
from memhooks_tui.keys import key_of
from memhooks_tui.memories.columns import MemoryRecord, title_of
from memhooks_tui.memories.session import StoreSession, short_name
from memhooks_tui.widgets.pane import Pane, Target
from memhooks_tui.widgets.problem_list import ProblemList
from memhooks_tui.widgets.row_list import ColumnTitles, LazyList, RowList
from memhooks_tui.widgets.rows import Row, Span, heading, label, paragraph, plain

_MOST_CUES = 25
# A line break within a paragraph, which the pane wraps anew.
_SOFT_BREAK = re.compile(r"(?<=[\w,.;])\n(?=[^\W\d_])")

StoreProblem = tuple[Memory, Violation]


class MemoryLine(NamedTuple):
    """One row of a memory's details. The cursor stops on its text, and on what Enter can follow."""

    row: Row
    leads_to: Memory | Placed | None = None
    is_text: bool = False


class MemoryDetails(RowList[MemoryLine]):
    def draw(self, item: MemoryLine) -> Row:
        return item.row

    def can_select(self, item: MemoryLine) -> bool:
        return bool(item.leads_to or item.is_text)


class MemoryPane(Pane):
    """The selected memory: its facts, its relationships, the cues that find it, and its text."""

    NAME = "Memory"
    rows: MemoryDetails

    def __init__(self, session: StoreSession) -> None:
        super().__init__()
        self.session = session
        self.rows = MemoryDetails()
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
        if record.archived:
            yield MemoryLine(paragraph("It is archived, so no cue finds it.", "muted", gap=True))
        elif not coverage:
            yield MemoryLine(heading("Cues that would find it", "looking…"))
        else:
            yield from _finding_cues(coverage.finders.get(memory.path, ()))
        yield MemoryLine(heading("Text"))
        body = (memory.text or "")[memory.body_start :].replace("\r\n", "\n").strip()
        if "```" not in body:
            body = _SOFT_BREAK.sub(" ", body)
        for line in body.split("\n"):
            style = "strong" if line.startswith("#") else ""
            yield MemoryLine(Row([(line, style)], lines=30), is_text=True)


def _finding_cues(finders: Sequence[tuple[Placed, int]]) -> Iterator[MemoryLine]:
    """The cues that recall a memory, those that rank it highest first."""
    yield MemoryLine(heading("Cues that would find it", f"{key_of('memory-cue')} adds one"))
    for cue, rank in sorted(finders, key=itemgetter(1))[:_MOST_CUES]:
        place = f"{label(cue.hook.folder)} line {cue.hook.lines.number(cue.item.start)}"
        lead = (f"rank {rank:<3}", "accent")
        yield MemoryLine(Row([wording.brief(cue.item.text)], [lead], [(place, "muted")], 3), cue)
    if len(finders) > _MOST_CUES:
        yield MemoryLine(paragraph(f"and {len(finders) - _MOST_CUES:,} more", "muted"))
    elif not finders:
        yield MemoryLine(paragraph("None does.", "muted"))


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


def _one_row_for_old_formats(problems: Sequence[StoreProblem]) -> list[list[StoreProblem]]:
    """Group the warnings that one migration of a memory settles. Each other problem is alone."""
    rows: dict[Hashable, list[StoreProblem]] = {}
    for number, (memory, problem) in enumerate(problems):
        key = memory.path if problem.code in LEGACY_CODES else number
        rows.setdefault(key, []).append((memory, problem))
    return list(rows.values())


class StoreProblemsPane(Pane):
    """The errors and warnings of all memories, or of the selected one."""

    NAME = "Diagnostics"
    rows: ProblemList

    def __init__(self, session: StoreSession) -> None:
        super().__init__()
        self.session = session
        self.rows = ProblemList(
            lambda _: self.fix_title(), lambda name: short_name(session.store, name), "memory-fix"
        )
        self.whole_store = True
        self._titles = ColumnTitles()
        self._problems: Sequence[StoreProblem] = []
        self._groups: list[list[StoreProblem]] = []  # for each row

    def compose(self) -> ComposeResult:
        self._titles.set_titles("  Rule  File:line:column")
        yield self._titles
        yield self.rows

    def update(self) -> None:
        store = self.session.store
        problems = store.problems
        key = key_of("memory-reach")
        if self.whole_store:
            self.resubtitle(f"all · {key}: this memory")
        else:
            self.resubtitle(f"this memory · {key}: all")
            current = store.memories.get(self.session.selected or "")
            problems = [pair for pair in problems if pair[0] is current]
        self._titles.display = bool(problems)
        if problems is not self._problems or not problems:
            self._problems = problems
            self._groups = _one_row_for_old_formats(problems)
            listed = LazyList(self._groups, self._listed)
            self.rows.show(listed or [paragraph("✔ No problems", "success")])

    def _listed(self, group: list[StoreProblem]) -> Problem:
        memory, problem = group[0]
        diagnostic = problem.diagnostic(memory.path)
        if len(group) > 1:
            message = f"It is in an old format, which causes {counted(len(group), 'warning')}"
            diagnostic = diagnostic._replace(message=message)
        return Problem(self.session.store.name_of(memory), diagnostic)

    def problem(self) -> StoreProblem | None:
        """The selected problem; the first, if its row stands for several."""
        return self._groups[self.rows.cursor][0] if self._groups else None

    def fix_title(self) -> str:
        """What fixing the selected problem does; empty if there is no fix."""
        pair = self.problem()
        if not pair or self.session.read_only:
            return ""
        store = self.session.store
        return _repair_title(store, store.name_of(pair[0]), pair[1])

    def target(self) -> Target | None:
        if not (pair := self.problem()):
            return None
        memory, problem = pair
        return Target(self.session.store.name_of(memory), problem.line or 1, problem.column or 1)


@lru_cache(maxsize=1)  # The row, the footer and the next step all ask.
def _repair_title(store: Store, name: str, problem: Violation) -> str:
    memory = store.memories.get(name)
    try:
        repair = repair_for(store, memory, problem) if memory else None
    except EngineError:
        return ""
    return repair[0] if repair else ""
