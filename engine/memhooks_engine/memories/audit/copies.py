"""Memories of one project that say the same."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.memories.audit import rules
from memhooks_engine.memories.audit.context import StoreContext
from memhooks_engine.memories.operations import merging
from memhooks_engine.memories.reading import places
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.similarity.restatements import Passage, Restatements

_TELLING_LENGTH = 60  # A shorter text, such as "TODO", is a copy only under the same title.
_LEAST_RATIO = 75
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


class _Said(NamedTuple):
    memory: Memory
    passage: Passage


def copies(context: StoreContext, restatements: Restatements | None) -> Iterator[Finding]:
    """Near-copies too, if there are `restatements`."""
    projects: dict[tuple[str, ...], list[_Said]] = {}
    for memory in sorted(context.live, key=lambda m: (m.life.created or context.now, len(m.path))):
        prose = _COMMENT.sub("", merging.prose_of(memory.text or "", memory.body_start))
        said = _Said(memory, Passage(memory.title, " ".join(prose.split())))
        projects.setdefault(context.store.project_of(memory), []).append(said)
    for project in projects.values():
        firsts: dict[tuple[str, str], _Said] = {}
        for said in project:
            title, text = map(str.casefold, said.passage)
            first = firsts.setdefault((title * (len(text) < _TELLING_LENGTH), text), said)
            if first is not said and (title or text):
                yield _finding(context, rules.COPY, said.memory, first.memory)
        if restatements:
            yield from _near_copies(context, list(firsts.values()), restatements)


def _near_copies(
    context: StoreContext, project: Sequence[_Said], restatements: Restatements
) -> Iterator[Finding]:
    by_meaning = restatements.among([said.passage for said in project])
    by_title: dict[str, _Said] = {}
    for number, said in enumerate(project):
        older = [project[other] for other in by_meaning.get(number, ())]
        namesake = by_title.setdefault(said.passage.title.casefold(), said)
        if namesake is not said and said.passage.title and _is_reworded(said, namesake):
            older.append(namesake)
        for other, _ in older:
            if not _are_distinct(context, said.memory, other):
                yield _finding(context, rules.NEAR_COPY, said.memory, other)
                break


def _is_reworded(one: _Said, other: _Said) -> bool:
    ratio = fuzz.token_set_ratio(one.passage.opening.lower(), other.passage.opening.lower())
    return ratio >= _LEAST_RATIO and one.passage.agrees_in_numbers(other.passage)


def _are_distinct(context: StoreContext, one: Memory, other: Memory) -> bool:
    """Someone linked them, or they are events of different days."""
    days = {memory.life.created.date() for memory in (one, other) if memory.life.created}
    return (places.type_of(one.namespace) == "episodic" and len(days) > 1) or any(
        target in context.store.targets.meant(source.path, link.target)
        for source, target in ((one, other), (other, one))
        for link in source.links
    )


def _finding(context: StoreContext, code: str, memory: Memory, first: Memory) -> Finding:
    name, theirs = map(context.store.name_of, (memory, first))
    verb = "repeats" if code == rules.COPY else "seems to say the same as"
    fixes = (
        context.fix("Merge it into the older one", merging.merge, memory, theirs),
        context.fix("Merge the older one into it", merging.merge, first, name),
    )
    message = f"it {verb} {context.named(first)}"
    return context.finding(code, memory, "title", first.title, message, *fixes, other=first)
