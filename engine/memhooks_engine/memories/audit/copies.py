"""Memories of one project that say the same, or that may contradict each other."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.memories.audit.context import StoreContext, StoreRule
from memhooks_engine.memories.operations import merging, steps
from memhooks_engine.memories.reading import places
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.similarity.contradictions import Passage, disagreement, has_same_words
from memhooks_engine.similarity.restatements import Restatements, alike_by_words

_TELLING_LENGTH = 60  # A shorter text, such as "TODO", is a copy only under the same title.
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


class _Entry(NamedTuple):
    memory: Memory
    passage: Passage


def copies(context: StoreContext) -> Iterator[Finding]:
    """Find exact copies, and also near-copies and contradictions if those are asked for."""
    projects: dict[tuple[str, ...], list[_Entry]] = {}
    for memory in sorted(context.live, key=lambda m: (m.life.created or context.now, len(m.path))):
        prose = _COMMENT.sub("", merging.prose_of(memory.text or "", memory.body_start))
        entry = _Entry(memory, Passage(memory.title, " ".join(prose.split())))
        projects.setdefault(context.store.project_of(memory), []).append(entry)
    for project in projects.values():
        originals: dict[tuple[str, str], _Entry] = {}
        for entry in project:
            title, text = map(str.casefold, entry.passage)
            key = title if len(text) < _TELLING_LENGTH else "", text
            original = originals.setdefault(key, entry)
            if original is entry or not (title or text):
                continue
            # The texts are the same, but the titles may still disagree.
            how = disagreement(entry.passage, original.passage._replace(text=entry.passage.text))
            if not how:
                yield _copy(context, COPY, entry, original)
            elif not _are_distinct(context, entry.memory, original.memory):
                yield _contradiction(context, entry.memory, original.memory, how)
        if restatements := context.restatements:
            yield from _near_copies(context, list(originals.values()), restatements)


def _near_copies(
    context: StoreContext, project: Sequence[_Entry], restatements: Restatements
) -> Iterator[Finding]:
    passages = [entry.passage for entry in project]
    by_meaning = restatements.among(passages)
    for number, by_words in enumerate(alike_by_words(passages)):
        memory, passage = project[number]
        for older_number in (*by_meaning.get(number, ()), *by_words):
            older, older_passage = project[older_number]
            if _are_distinct(context, memory, older):
                continue
            if how := disagreement(passage, older_passage):
                yield _contradiction(context, memory, older, how)
            else:
                yield _copy(context, NEAR_COPY, project[number], project[older_number])
            break


def _are_distinct(context: StoreContext, one: Memory, other: Memory) -> bool:
    """Someone linked them, or they are events of different days."""
    days = {memory.life.created.date() for memory in (one, other) if memory.life.created}
    if places.type_of(one.namespace) == "episodic" and len(days) > 1:
        return True
    return any(
        target in context.store.targets.meant(source.path, link.target, link.is_wiki)
        for source, target in ((one, other), (other, one))
        for link in source.links
    )


def _copy(context: StoreContext, rule: StoreRule, entry: _Entry, original: _Entry) -> Finding:
    memory = entry.memory
    older = original.memory
    name_of = context.store.name_of
    fixes = (
        context.fix("Merge it into the older one", merging.merge, memory, name_of(older)),
        context.fix("Merge the older one into it", merging.merge, older, name_of(memory)),
    )
    if rule is COPY:
        message = f"it repeats {context.named(older)}"
    elif has_same_words(entry.passage.text, original.passage.text):
        message = f"it has the same words as {context.named(older)}"
    else:
        message = f"it is much like {context.named(older)}; read both to see whether they agree"
    return context.finding(rule, memory, "title", older.title, message, *fixes, other=older)


def _contradiction(context: StoreContext, memory: Memory, older: Memory, how: str) -> Finding:
    name = context.store.name_of(older)
    fixes = (
        context.fix("Link them as `conflicts-with`", steps.link, memory, "conflicts-with", name),
        context.fix("Let it supersede the older one", steps.link, memory, "supersedes", name),
        context.archiving(memory),
    )
    message = f"it may contradict {context.named(older)}: {how}"
    rule = CONTRADICTION
    return context.finding(rule, memory, "title", older.title, message, *fixes, other=older)


COPY = StoreRule(
    "MM204",
    "Copy of a memory",
    grade="review",
    why=(
        "An older memory of the project has the same text, but for spacing and case. "
        "A merge keeps the tags, references and links of both, and archives the copy."
    ),
    find=copies,
)

NEAR_COPY = StoreRule(
    "MM205",
    "Near-copy of a memory",
    grade="hint",
    why=(
        "An older memory of the project is much like it. Unless the two have the same words in "
        "the same order, that is no proof that they agree, so read both. Memories that are "
        "linked, that name different things, or that tell of different days are left alone. "
        "Without the sentence model, only those with one title or one text are compared."
    ),
    find=copies,
    reads=("meaning",),
)

CONTRADICTION = StoreRule(
    "MM211",
    "Possible contradiction",
    grade="hint",
    why=(
        "An older memory of the project says much the same, but the two differ by a negation, a "
        "number, an opposite, a single word, or up to three words that only one has. "
        "Read both. Then link them as a conflict, let one "
        "supersede the other, or archive one. Memories that are linked are left alone."
    ),
    find=copies,
    reads=("meaning",),
)
