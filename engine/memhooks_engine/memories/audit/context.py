"""A store as the rules see it, with helpers that build their findings and fixes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import cached_property
from typing import TypeAlias

from memhooks_engine.core.audit.findings import Citation, Finding, Fix, StoreEdit
from memhooks_engine.core.audit.rules import Rule
from memhooks_engine.core.diagnostics import Diagnostic, Severity
from memhooks_engine.core.display import quoted
from memhooks_engine.core.lines import Lines
from memhooks_engine.memories.operations import steps
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.model import Link, Memory
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.similarity.restatements import Restatements


class StoreContext:
    """What a rule is given."""

    def __init__(self, store: Store, now: datetime, restatements: Restatements | None) -> None:
        self.store = store
        self.now = now
        self.restatements = restatements  # None if no rule that runs compares by meaning
        self.unchecked: list[str] = []  # Rules add each check that could not run in full.

    @cached_property
    def live(self) -> list[Memory]:
        """The memories that can be parsed and are not archived."""
        return [m for m in self.store.in_order if m.body_start and not self.store.is_archived(m)]

    @cached_property
    def _links(self) -> list[tuple[Memory, Link, Memory]]:
        return [
            (source, link, self.store.memories[name])
            for path, links in self.store.backlinks.items()
            if (name := self.store.name_at(path)) in self.store.memories
            for link, source in links
            if source.path != path
        ]

    def related(self, kind: str) -> Iterator[tuple[Memory, Memory, Memory, Link]]:
        """Each subject and object of `kind`, with the one that states it and how it does."""
        for source, link, target in self._links:
            if link.type == kind:
                yield source, target, source, link
            elif link.type == mif.INVERSES[kind]:
                yield target, source, source, link

    def fix(self, title: str, step: Callable[..., None], memory: Memory, *more: object) -> Fix:
        """A fix that calls `step` with a `StoreBuilder`, the name of `memory`, and `more`."""
        return Fix(title, store_edit=StoreEdit(step, (self.store.name_of(memory), *more)))

    def archiving(self, memory: Memory) -> Fix:
        return self.fix("Archive it", steps.archive, memory)

    def named(self, memory: Memory) -> str:
        return f"{quoted(memory.title or memory.slug)} ({self.store.name_of(memory)})"

    def finding(
        self,
        rule: StoreRule,
        memory: Memory,
        at: int | str,
        subject: str,
        message: str,
        *fixes: Fix,
        other: Memory | None = None,
    ) -> Finding:
        """A finding in `memory`, with the usual fix first. `at` is a line, or a frontmatter key."""
        name = self.store.name_of(memory)
        line = at if isinstance(at, int) else _line_of(memory, at)
        source = Lines(memory.text or "").text(line).rstrip()
        column = len(source) - len(source.lstrip()) + 1
        length = len(source.lstrip())
        severity: Severity = "hint" if rule.grade == "hint" else "note"
        found = Diagnostic(
            rule.code, severity, message, memory.path, line, column, length, fixes[0].title
        )
        cited = (Citation(other.path, _line_of(other, "title"), other.title),) if other else ()
        return Finding(
            name, subject, found, fixes[0], rule.grade, name, citations=cited, fixes=fixes
        )


StoreRule: TypeAlias = Rule[StoreContext]


def _line_of(memory: Memory, key: str) -> int:
    head = (memory.text or "")[: memory.body_start]
    found = re.search(rf"(?m)(?:^[ \t]*|[{{,] *){key}:", head)
    return head.count("\n", 0, found.end()) + 1 if found else 1
