"""What the lists say of each memory, and the columns of their table."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from operator import attrgetter
from typing import NamedTuple

from memhooks_engine.core.display import counted
from memhooks_engine.memories.audit.housekeeping import FADED_BELOW
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.rules import Violation
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.recall.coverage import Coverage
from memhooks_tui.hooks.panes.cue_columns import DAYS, count_column, span_text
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
    cues: int | None  # those that recall it
    problems: Sequence[Violation]

    @classmethod
    def of(cls, store: Store, memory: Memory, coverage: Coverage | None = None) -> MemoryRecord:
        life = memory.life
        now = datetime.now(UTC)
        path = memory.path
        changed = life.modified or life.created
        cues = None  # Another project's memory is not meant for this repository's cues.
        if coverage and (path in coverage.own or path in coverage.finders):
            cues = len(coverage.finders.get(path, ()))
        return cls(
            memory=memory,
            name=store.name_of(memory),
            project="/".join(store.project_of(memory)),
            archived=store.is_archived(memory),
            age=max((now - changed).days, 0) if changed else None,
            strength=life.strength(now),
            days_left=(life.expires - now) / timedelta(days=1) if life.expires else None,
            links=sum(source is not memory for _, source in store.backlinks.get(path, ())),
            cues=cues,
            problems=store.problems_of(memory),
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

    def in_brief(self) -> tuple[str, str]:
        """The text and style of its most pressing fact, for the narrow list."""
        if self.states and not self.archived:
            return self.states[0], "warning"
        if self.strength is not None:
            return f"strength {self.strength:.2f}", "muted"
        if self.age == 0:
            return "today", "muted"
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


def _word_column(
    names: tuple[str, ...],
    title: str,
    words: Callable[[MemoryRecord], Sequence[str]],
    rank: int = 0,
) -> Column[MemoryRecord]:
    """A column of words, any of which a filter can match."""
    return Column(
        names, title, lambda each: " ".join(words(each)), words=words, width=24, rank=rank
    )


def _path_column(
    names: tuple[str, ...], title: str, path: Callable[[MemoryRecord], str], rank: int
) -> Column[MemoryRecord]:
    """A column of paths. A filter can match the whole path, or any of its parts."""

    def words(record: MemoryRecord) -> list[str]:
        return [path(record), *path(record).split("/")]

    return Column(names, title, path, words=words, width=26, rank=rank, overflow="cut start")


def _kinds(record: MemoryRecord) -> list[str]:
    """The words that `is:` matches."""
    kinds = list(record.states)
    if not record.links:
        kinds.append("orphan")
    if record.cues == 0:
        kinds.append("unreached")
    return kinds


def _problem_count(record: MemoryRecord) -> str:
    """Count a memory's errors or, if it has none, its warnings."""
    if errors := sum(problem.severity == "error" for problem in record.problems):
        return counted(errors, "error")
    return counted(len(record.problems), "warning") if record.problems else ""


# Where room is short, the highest `rank` goes first. A column without a title is only for filters.
MEMORY_COLUMNS: list[Column[MemoryRecord]] = [
    _word_column(("title",), "Title", lambda each: [title_of(each.memory)])._replace(
        style="", overflow="wrap"
    ),
    _path_column(("project", "in"), "Project", attrgetter("project"), rank=5)._replace(
        style="accent"
    ),
    _path_column(("namespace", "ns"), "Namespace", lambda each: each.memory.namespace, rank=6),
    _word_column(
        ("created",), "Created", lambda each: _day(each.memory.life.created).split(), rank=9
    ),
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
    count_column("links", rank=10, title="Links to it"),
    count_column("cues", rank=8, title="Its cues"),
    Column(
        ("is",),
        "State",
        lambda each: " ".join(each.states),
        words=_kinds,
        width=24,
        rank=1,
        style="warning",
    ),
    Column(
        ("problem", "problems"),
        "Problems",
        _problem_count,
        lambda each: len(each.problems),
        lambda each: sorted({problem.code for problem in each.problems}),
        width=11,
        rank=7,
        style="warning",
    ),
    _word_column(("tag", "tags"), "Tags", lambda each: each.memory.tags, rank=11),
    _word_column(("file",), "", lambda each: [each.name]),
    _word_column(("code",), "", lambda each: each.memory.code_files),
]
