"""The default backend: a folder of `*.memory.md` files, searched on this machine.

It ranks and does not judge. With the sentence model, a memory's score is mostly its cosine with the
question, and partly the share of the question's words that it holds. Without it, that share alone.
"""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from memhooks_engine.core.display import quoted
from memhooks_engine.core.files.roots import git_root
from memhooks_engine.memories.reading.locations import NoStore, default_store, find_store
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.store import Store, open_store
from memhooks_engine.recall.interface import (
    LIMIT,
    BackendError,
    Ranking,
    RecalledMemory,
    RecallRequest,
)
from memhooks_engine.recall.word_search import WordIndex, WordSearch
from memhooks_engine.similarity.model import NoModel, Progress, readiness, unreported
from memhooks_engine.similarity.words import is_readable

if TYPE_CHECKING:
    from memhooks_engine.similarity.encoder import Encoder, Vectors

# Shared words find what the model misses: names from code, and all past a memory's opening.
_WEIGHT_OF_WORDS = 0.25
# A memory with a lower score is still listed, but is marked as distant.
_DISTANT_SCORE = 0.2
_OPENING = 1_000  # characters; more than the model reads


def recallable(store: Store, was_named: bool) -> list[Memory]:
    """The memories that this repository's cues may recall.

    Whoever names a store that holds a single project means that project, whatever its name.
    """
    live = [memory for memory in store.in_order if not store.is_archived(memory)]
    projects = {project for project in map(store.project_of, live) if len(project) > 1}
    if was_named and len(projects) < 2 and not store.projects.own:
        return live
    return list(filter(store.concerns_repository, live))


def none_recallable(folder: str) -> str:
    """The message for a store in which `recallable` finds nothing."""
    return f"the store at {folder} holds no memory of this repository; --memories DIR names another"


class LocalBackend:
    """Searches memories that are read already: by words, or by meaning after `use_model`."""

    name = "local"
    source = "the local store"
    concurrency = 1
    timeout = None

    def __init__(
        self,
        memories: Iterable[Memory],
        successors: Mapping[str, Sequence[Memory]] | None = None,
        index: WordIndex | None = None,
    ) -> None:
        """`successors` has, by a memory's path, those that supersede it.

        Without an `index` that holds the memories, one is made when it is first needed.
        """
        self.memories = {memory.path: memory for memory in memories if memory.body_start}
        self._paths = list(self.memories)
        self._rows = {path: row for row, path in enumerate(self._paths)}
        self._successors = successors or {}
        self._index = index
        self._meaning: tuple[Encoder, Vectors] | None = None

    @property
    def by_meaning(self) -> bool:
        return self._meaning is not None

    def use_model(self, progress: Progress = unreported) -> bool:
        """Rank by meaning from now on, if the sentence model is here. Returns whether it does."""
        if self.by_meaning or readiness() != "ready":
            return self.by_meaning
        from memhooks_engine.similarity.encoder import load_encoder

        memories = self.memories.values()
        with contextlib.suppress(NoModel):  # Each answer then says that it is ranked by words.
            encoder = load_encoder()
            vectors = encoder.vectors([_opening(memory) for memory in memories], progress)
            vectors[[not is_readable(memory.title) for memory in memories]] = 0
            self._meaning = encoder, vectors
        return self.by_meaning

    def search(self, request: RecallRequest) -> Ranking:
        unhonoured = tuple(
            f"{quoted(f'backends.{name}')} is ignored: the local store has no settings"
            for name in request.settings
        )
        shares = self._words.ranked(request.query)
        if not (self._meaning and is_readable(request.query)):
            # Few shared words do not show that a memory is about something else: none is distant.
            return Ranking(self._recalled(shares, 0), "words", unhonoured)
        encoder, vectors = self._meaning
        scores = (vectors @ encoder.vectors([request.query])[0]) * (1 - _WEIGHT_OF_WORDS)
        for path, share in shares:
            scores[self._rows[path]] += share * _WEIGHT_OF_WORDS
        order = (-scores).argsort(kind="stable").tolist()
        scored = zip([self._paths[row] for row in order], scores[order].tolist(), strict=True)
        return Ranking(self._recalled(scored, _DISTANT_SCORE), "meaning", unhonoured)

    @cached_property
    def _words(self) -> WordSearch:
        index = self._index
        if index is None:
            index = WordIndex()
            for path, memory in self.memories.items():
                index.update(path, memory)
        return WordSearch(index, self.memories)

    def _recalled(
        self, scored: Iterable[tuple[str, float]], distant_below: float
    ) -> Iterator[RecalledMemory]:
        """The memories in their order, except that successors move up before what they replace."""
        scores = dict(scored)
        listed: set[str] = set()

        def with_successors(path: str, distant: bool) -> Iterator[RecalledMemory]:
            if path in listed or path not in self.memories:
                return
            listed.add(path)
            for successor in self._successors.get(path, ()):
                yield from with_successors(successor.path, distant)
            memory = self.memories[path]
            outdated = self._why_outdated(memory)
            score = scores.get(path, 0)
            yield RecalledMemory(path, _body(memory), score, memory.title, distant, outdated)

        ranked = (
            memory
            for path, score in scores.items()
            for memory in with_successors(path, score < distant_below)
        )
        # Among the nearest, what still holds comes first.
        nearest = list(islice(ranked, LIMIT))
        yield from sorted(nearest, key=lambda memory: (memory.distant, bool(memory.outdated)))
        yield from ranked

    def _why_outdated(self, memory: Memory) -> str:
        if successors := self._successors.get(memory.path):
            return f"superseded by {quoted(successors[0].title or successors[0].slug)}"
        if memory.life.expires and memory.life.expires < datetime.now(UTC):
            return f"expired on {memory.life.expires.date()}"
        return ""


class StoreFolder:
    """The local backend for a command: the first search reads the store and loads the model."""

    name = LocalBackend.name
    source = LocalBackend.source
    concurrency = 1
    timeout = None

    def __init__(self, root: str, folder: str = "") -> None:
        """Without a `folder`, this is the store that `find_store` finds."""
        self._root = root
        self._folder = folder
        self._store: LocalBackend | None = None
        self._tried_model = False

    def read(self) -> LocalBackend:
        """The store, which is read once. Raises BackendError if there is none."""
        if self._store is None:
            try:
                folder = find_store(self._root, self._folder)
            except NoStore as error:
                raise BackendError(f"{error}, or connect a backend") from None
            store = open_store(folder, git_root(self._root))
            memories = recallable(store, bool(self._folder) or folder != default_store())
            if not memories:
                raise BackendError(none_recallable(folder))
            self._store = LocalBackend(memories, store.successors)
        return self._store

    def search(self, request: RecallRequest) -> Ranking:
        store = self.read()
        if not self._tried_model:
            self._tried_model = True
            store.use_model()
        return store.search(request)


def _body(memory: Memory) -> str:
    return (memory.text or "")[memory.body_start :].strip()


def _opening(memory: Memory) -> str:
    """What the model reads of a memory: its title once, and how its body begins."""
    body = _body(memory)[:_OPENING].removeprefix(f"# {memory.title}")
    return f"{memory.title}. {body.strip()}"
