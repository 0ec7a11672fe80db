"""What the lists say of each memory, and the columns of their table."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime
from operator import attrgetter
from typing import NamedTuple

from memhooks_engine.memories.audit.housekeeping import FADED_BELOW
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.rules import Violation
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.recall.coverage import Coverage
from memhooks_tui.hooks.panes.cue_columns import DAYS, count_column, span_text
from memhooks_tui.widgets.rows import Span
from memhooks_tui.widgets.tables.table_data import Column


def title_of(memory: Memory) -> str:
    return memory.title or memory.slug


def _day(moment: datetime | None) -> str:
    return moment.date().isoformat() if moment else ""


class MemoryRecord(NamedTuple):
    """What the lists show of one memory. None means that it does not apply, or is not known."""

    memory: Memory
    name: str
    project: str
    archived: bool
    age: int | None  # days since it was last changed
    strength: float | None
    days_left: float | None  # below zero once it has expired
    links: int  # the relationships that lead to it
    cues: int | None
    problems: Sequence[Violation]

    @classmethod
    def of(cls, store: Store, memory: Memory, coverage: Coverage | None = None) -> MemoryRecord:
        life = memory.life
        now = datetime.now(UTC)
        path = memory.path
        changed = life.modified or life.created
        counts = coverage and (path in coverage.own or path in coverage.finders)
        return cls(
            memory,
            store.name_of(memory),
            "/".join(store.project_of(memory)),
            store.is_archived(memory),
            max((now - changed).days, 0) if changed else None,
            life.strength(now),
            (life.expires - now).total_seconds() / 86_400 if life.expires else None,
            sum(source is not memory for _, source in store.backlinks.get(path, ())),
            len(coverage.finders.get(path, ())) if coverage and counts else None,
            store.problems_of(memory),
        )

    @property
    def states(self) -> list[str]:
        if self.archived:
            return ["archived"]
        states = {
            "expired": self.days_left is not None and self.days_left < 0,
            "faded": self.strength is not None and self.strength < FADED_BELOW,
        }
        return [name for name, holds in states.items() if holds]

    def in_brief(self) -> Span:
        """Its most pressing fact, for the narrow list."""
        if self.states and not self.archived:
            return self.states[0], "warning"
        if self.strength is not None:
            return f"strength {self.strength:.0%}", "muted"
        age = span_text(self.age)
        return (f"{age} old" if age else ""), "muted"

    def facts(self) -> Iterator[tuple[str, str, str]]:
        """The name, value and style of each fact that the details show."""
        memory = self.memory
        life = self.memory.life
        states = self.states
        facts = {
            "project": self.project,
            "namespace": memory.namespace,
            "created": _day(life.created),
            "modified": _day(life.modified),
            "strength": "" if self.strength is None else f"{self.strength:.2f}",
            "expired" if "expired" in states else "expires": _day(life.expires),
            "tags": ", ".join(memory.tags),
            "code": ", ".join(memory.code_files),
            # Its problems use the short name, which nothing else on the screen explains.
            "format": "MIF, the Memory Interchange Format" if self.problems else "",
        }
        for name, value in facts.items():
            if name == "strength" and "faded" in states:
                yield name, f"{value}, faded", "warning"
            elif value:
                yield name, value, "warning" if name == "expired" else ""


def _words(
    names: tuple[str, ...],
    title: str,
    words: Callable[[MemoryRecord], Sequence[str]],
    rank: int = 0,
) -> Column[MemoryRecord]:
    return Column(names, title, lambda each: " ".join(words(each)), None, words, 24, rank)


def _path(
    names: tuple[str, ...], title: str, path: Callable[[MemoryRecord], str], rank: int
) -> Column[MemoryRecord]:
    return Column(names, title, path, None, lambda r: [path(r), *path(r).split("/")], 26, rank)


def _kinds(record: MemoryRecord) -> list[str]:
    """The words that `is:` matches."""
    kinds = list(record.states)
    if not record.links:
        kinds.append("orphan")
    if record.cues == 0:
        kinds.append("unreached")
    return kinds


MEMORY_COLUMNS: list[Column[MemoryRecord]] = [
    _words(("title",), "Title", lambda each: [title_of(each.memory)])._replace(style=""),
    _path(("project", "in"), "Project", attrgetter("project"), 5)._replace(style="accent"),
    _path(("namespace", "ns"), "Namespace", lambda each: each.memory.namespace, 6),
    _words(("created",), "Created", lambda each: _day(each.memory.life.created).split(), 9),
    Column(("age",), "Age", lambda r: span_text(r.age), attrgetter("age"), rank=2, units=DAYS),
    Column(
        ("strength",),
        "Strength",
        lambda each: "" if each.strength is None else f"{each.strength:.2f}",
        attrgetter("strength"),
        rank=3,
    ),
    Column(
        ("expires",),
        "Expires",
        lambda each: _day(each.memory.life.expires),
        attrgetter("days_left"),
        width=10,
        rank=4,
        units=DAYS,
    ),
    count_column("links", 10),
    count_column("cues", 8),
    _words(("is",), "State", _kinds, 1)._replace(
        text=lambda each: " ".join(each.states), style="warning"
    ),
    _words(
        ("problem", "problems"), "Problems", lambda r: sorted({p.code for p in r.problems}), 7
    )._replace(number=lambda each: len(each.problems), width=11, style="warning"),
    _words(("tag", "tags"), "Tags", lambda each: each.memory.tags, 11),
    _words(("file",), "", lambda each: [each.name]),
    _words(("code",), "", lambda each: each.memory.code_files),
]
