"""The default backend: a folder of `*.memory.md` files, searched on this machine.

It ranks and does not judge. Without the sentence model, a memory's score comes from the words that
it shares with the question. With the model, the search has two steps: all memories are ordered by
their cosine with the question and by those words, and the nearest are then compared with the
question token by token.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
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
from memhooks_engine.similarity.loading import load_encoder
from memhooks_engine.similarity.model import NoModel, Progress, unreported
from memhooks_engine.similarity.words import is_readable

if TYPE_CHECKING:
    from memhooks_engine.similarity.encoder import Encoder, Vectors

# Shared words find what the model misses: names from code, and all past a memory's opening.
_WEIGHT_OF_WORDS = 0.25
# The second step's part of the final score. Labelled cues do much the same from 0.5 to 1.
_WEIGHT_OF_TOKENS = 0.75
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
        memories: Sequence[Memory],
        successors: Mapping[str, Sequence[Memory]] | None = None,
        index: WordIndex | None = None,
    ) -> None:
        """`successors` has, by a memory's path, those that supersede it.

        Without an `index` that holds the memories, one is made when it is first needed.
        """
        self.memories = {memory.path: memory for memory in memories if memory.body_start}
        self.skipped = tuple(memory.path for memory in memories if not memory.body_start)
        self._successors = successors or {}
        self._index = index
        self._meaning: tuple[Encoder, Vectors] | None = None

    @property
    def by_meaning(self) -> bool:
        return self._meaning is not None

    def use_model(self, progress: Progress = unreported) -> bool:
        """Rank by meaning from now on, if the sentence model is here. Returns whether it does."""
        if self.by_meaning:
            return True
        memories = self.memories.values()
        with contextlib.suppress(NoModel):  # Each answer then says that it is ranked by words.
            encoder = load_encoder()
            vectors = encoder.vectors([_text_for_model(memory) for memory in memories], progress)
            vectors[[not is_readable(memory.title) for memory in memories]] = 0
            self._meaning = encoder, vectors
        return self.by_meaning

    def search(self, request: RecallRequest) -> Ranking:
        unhonoured = tuple(
            f"{quoted(f'backends.{name}')} is ignored: the local store has no settings"
            for name in request.settings
        )
        question = request.query
        by_words = self._words.scores(question)
        if not (self._meaning and is_readable(question)):
            # Few shared words do not show that a memory is about something else: none is distant.
            recalled = self._recalled(by_words, lambda path: by_words.get(path, 0), 0)
            return Ranking(recalled, "words", unhonoured, skipped=self.skipped)

        encoder, vectors = self._meaning
        cosines = (vectors @ encoder.vectors([question])[0]).tolist()
        rough = {
            path: _mixed(cosine, by_words.get(path, 0), _WEIGHT_OF_WORDS)
            for path, cosine in zip(self.memories, cosines, strict=True)
        }

        @functools.cache
        def score(path: str) -> float:
            memory = self.memories[path]
            match = by_words.get(path, 0)  # The words may stand where the model does not read.
            if is_readable(memory.title):
                match = max(match, encoder.token_match(question, _text_for_model(memory)))
            return _mixed(rough[path], match, _WEIGHT_OF_TOKENS)

        order = _reranked(sorted(rough, key=rough.__getitem__, reverse=True), score)
        recalled = self._recalled(order, score, _DISTANT_SCORE)
        return Ranking(recalled, "meaning", unhonoured, skipped=self.skipped)

    @functools.cached_property
    def _words(self) -> WordSearch:
        index = self._index
        if index is None:
            index = WordIndex()
            for path, memory in self.memories.items():
                index.update(path, memory)
        return WordSearch(index, self.memories)

    def _recalled(
        self, order: Iterable[str], score: Callable[[str], float], distant_below: float
    ) -> Iterator[RecalledMemory]:
        """The memories in their order, except that successors move up before what they replace."""
        listed: set[str] = set()

        def with_successors(path: str, distant: bool) -> Iterator[RecalledMemory]:
            if path in listed or path not in self.memories:
                return
            listed.add(path)
            for successor in self._successors.get(path, ()):
                for newer in with_successors(successor.path, distant):
                    yield newer._replace(is_successor=True)
            memory = self.memories[path]
            outdated = self.why_outdated(memory)
            yield RecalledMemory(path, _body(memory), score(path), memory.title, distant, outdated)

        ranked = (
            memory
            for path in order
            for memory in with_successors(path, score(path) < distant_below)
        )
        # Among the nearest, what still holds comes first.
        nearest = list(islice(ranked, LIMIT))
        yield from sorted(nearest, key=lambda memory: (memory.distant, bool(memory.outdated)))
        yield from ranked

    def why_outdated(self, memory: Memory) -> str:
        """Say that a memory is superseded or expired; empty if it still holds."""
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


def _text_for_model(memory: Memory) -> str:
    """What the model reads of a memory: its title once, how its body begins, and its tags."""
    body = _body(memory)[:_OPENING].removeprefix(f"# {memory.title}")
    return f"{memory.title}. {body.strip()} {', '.join(memory.tags)}"


def _mixed(one: float, other: float, weight_of_other: float) -> float:
    return one * (1 - weight_of_other) + other * weight_of_other


def _reranked(paths: Sequence[str], score: Callable[[str], float]) -> Iterator[str]:
    """Sort a few paths at a time, since each score takes a run of the model."""
    for start in range(0, len(paths), LIMIT):
        yield from sorted(paths[start : start + LIMIT], key=score, reverse=True)
