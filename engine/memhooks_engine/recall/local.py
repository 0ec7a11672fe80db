"""What a search of the store would return for a cue. A real backend may rank otherwise."""

from __future__ import annotations

import functools
import heapq
import math
import re
import sqlite3
import threading
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from memhooks_engine.core.display import quoted
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import Item, name_of
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.similarity.model import Progress
from memhooks_engine.similarity.stems import STOP_WORDS
from memhooks_engine.similarity.words import FRAME, is_readable, stems_of, word_of

if TYPE_CHECKING:
    from memhooks_engine.similarity.encoder import Encoder, Vectors

LIMIT = 10
_MAX_KEYWORDS = 24
_LEAST_PREFIX = 6
_MOST_WORDS_KEPT = 2_500
_OPENING = 1_000  # characters; more than the model reads
# A memory answers a cue if it holds this share of the cue's words, rare words counting more...
_LEAST_SHARE = 0.4
_LEAST_SHARE_OF_ONE_WORD = 0.55
# ...or, with the model, if it holds them all, or its cosine and a part of that share come to this.
_LEAST_FIT = 0.47
_SHARE_IN_FIT = 0.35
_CANDIDATES = 50
_BATCH = 256
_FORGET = "INSERT INTO texts(texts, rowid, title, tags, body) VALUES('delete', ?, ?, ?, ?)"
_WORD = re.compile(r"[^\W_]+")
_OF_NO_SUBJECT = FRAME | stems_of(
    """architectural important relevant decided convention gotcha pitfall issue problem learn
    rule requirement rather"""
)


def keywords(text: str) -> list[str]:
    """The words to search for. Those that only shape a question count if it has no others."""
    words = [word for word in _WORD.findall(text.lower()) if word not in STOP_WORDS]
    topical = [word for word in words if word_of(word).stem not in _OF_NO_SUBJECT]
    return list(dict.fromkeys(topical or words))[:_MAX_KEYWORDS]


class RecallQuery(NamedTuple):
    """What a cue asks of the store."""

    text: str
    names: tuple[str, ...] = ()  # each is searched for by itself

    @classmethod
    def of(cls, cue: Item) -> RecallQuery:
        """Its text and its own entities; for a generated cue, its files."""
        if generated.is_generated(cue):
            files = map(name_of, cue.resources)
            return cls("", tuple(re.sub(r"^.*/|\.\w+$", "", file) for file in files))
        return cls(cue.text, tuple(map(name_of, cue.entities)))


class Recalled(NamedTuple):
    """One memory that a search found."""

    memory: Memory
    excluded_by: str = ""  # the exclusion that keeps it from the agent
    falls_short: bool = False
    outdated: str = ""  # why it no longer holds, such as "expired on 2026-02-01"


class Answer(NamedTuple):
    hits: list[Recalled]  # the best, then those among them that an exclusion withholds
    nearest: Memory | None  # the best of those that fall short

    @property
    def sent(self) -> list[Memory]:
        return [hit.memory for hit in self.hits if not hit.excluded_by]


class RecallIndex:
    """The words of every memory, kept in memory only. Any thread may use it."""

    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._database.execute(
            "CREATE VIRTUAL TABLE texts USING fts5(title, tags, body, content='', "
            "tokenize='porter unicode61 remove_diacritics 2')"
        )
        self._rows: dict[str, int] = {}
        self._memories: dict[int, Memory] = {}
        self._next_row = 1
        self._lock = threading.Lock()

    def update(self, path: str, memory: Memory | None) -> None:
        with self._lock:
            if (row := self._rows.pop(path, None)) is not None:
                # An index that keeps no text has to be told what it is to forget.
                self._database.execute(_FORGET, (row, *_columns(self._memories.pop(row))))
            if memory and memory.body_start:
                row = self._rows[path] = self._next_row
                self._memories[row] = memory
                self._next_row = row + 1
                add = "INSERT INTO texts(rowid, title, tags, body) VALUES(?, ?, ?, ?)"
                self._database.execute(add, (row, *_columns(memory)))

    def search(self, word: str) -> list[tuple[str, float]]:
        """Paths, each with its BM25. A keyword is letters and digits, so never query syntax."""
        search = "SELECT rowid, -bm25(texts, 4, 2, 1) FROM texts(?)"
        with self._lock:
            found = self._database.execute(search, [f'"{word}"']).fetchall()
            if not found and len(word) >= _LEAST_PREFIX:  # such as Postgres, for PostgreSQL
                found = self._database.execute(search, [f'"{word}"*']).fetchall()
            return [(self._memories[row].path, score) for row, score in found]


def _columns(memory: Memory) -> tuple[str, str, str]:
    labels = " ".join([memory.namespace, *memory.tags, *memory.code_files])
    return memory.title, labels, (memory.text or "")[memory.body_start :]


class Recall:
    """Searches some memories by keywords; after `compute_embeddings`, by meaning too."""

    def __init__(
        self,
        index: RecallIndex,
        memories: Iterable[Memory],
        successors: Mapping[str, Sequence[Memory]] | None = None,
    ) -> None:
        """`successors` has, by a memory's path, those that supersede it."""
        self._successors = successors or {}
        self.memories = [memory for memory in memories if memory.body_start]
        self._index = index
        self._numbers = {memory.path: number for number, memory in enumerate(self.memories)}
        self._holders = functools.lru_cache(_MOST_WORDS_KEPT)(self._look_up)
        self._withheld = functools.lru_cache(_MOST_WORDS_KEPT)(self._with_every_word)
        self._meaning: tuple[Encoder, Vectors] | None = None

    @property
    def by_meaning(self) -> bool:
        return self._meaning is not None

    def compute_embeddings(self, encoder: Encoder, progress: Progress) -> None:
        """Give each memory a vector, so that searches go by meaning too."""
        openings = [_opening(memory) for memory in self.memories]
        vectors = encoder.vectors(openings, progress)
        vectors[[not is_readable(memory.title) for memory in self.memories]] = 0
        self._meaning = encoder, vectors

    def ask(self, question: RecallQuery, exclusions: Sequence[str] = ()) -> Answer:
        meaning = self._meaning
        cosines = meaning[1] @ meaning[0].vector(question.text) if meaning else None
        return self._answer(question, exclusions, cosines)

    def ask_all(self, asked: Sequence[tuple[RecallQuery, Sequence[str]]]) -> Iterator[Answer]:
        """For cues that are written down, whose vectors are worth keeping."""
        for start in range(0, len(asked), _BATCH):
            batch = asked[start : start + _BATCH]
            meaning = self._meaning
            texts = [question.text for question, _ in batch]
            cosines = meaning[0].vectors(texts) @ meaning[1].T if meaning else None
            for number, pair in enumerate(batch):
                yield self._answer(*pair, None if cosines is None else cosines[number])

    def _answer(
        self, question: RecallQuery, exclusions: Sequence[str], cosines: Vectors | None
    ) -> Answer:
        withheld = {number: text for text in exclusions for number in self._withheld(text)}
        words = keywords(question.text)
        shares, scores = self._shares(words)
        if cosines is not None and question.text and is_readable(question.text):
            fits = _with_meaning(shares, cosines, _CANDIDATES + len(withheld))
        else:
            held = Counter(chain.from_iterable(self._holders(word)[0] for word in words))
            least = _LEAST_SHARE_OF_ONE_WORD, _LEAST_SHARE
            fits = {number: share / least[held[number] > 1] for number, share in shares.items()}
        for name in question.names:
            for number in self._withheld(name):
                fits[number] = max(fits.get(number, 0), 1)
        best = heapq.nlargest(
            LIMIT + len(withheld) + 1, fits, key=lambda n: (fits[n], scores.get(n, 0), -n)
        )
        met = [number for number in best if fits[number] >= 1]
        now = datetime.now(UTC)
        met.sort(key=lambda number: self._steps_behind(self.memories[number], now))
        sent = [number for number in met if number not in withheld][:LIMIT]
        listed = sent + [number for number in met[:LIMIT] if number in withheld]
        nearest = next((self.memories[number] for number in best if fits[number] < 1), None)
        hits = []
        for number in listed:
            memory = self.memories[number]
            outdated = self._why_outdated(memory, now)
            hits.append(Recalled(memory, withheld.get(number, ""), outdated=outdated))
        return Answer(hits, nearest)

    def _why_outdated(self, memory: Memory, now: datetime) -> str:
        if successors := self._successors.get(memory.path):
            return f"superseded by {quoted(successors[0].title or successors[0].slug)}"
        if memory.life.expires and memory.life.expires < now:
            return f"expired on {memory.life.expires.date()}"
        return ""

    def _steps_behind(self, memory: Memory, now: datetime) -> int:
        """0 for a memory that holds. One that does not has more than any of its successors."""
        outdated = set()
        waiting = [memory]
        while waiting:
            each = waiting.pop()
            if each.path not in outdated and self._why_outdated(each, now):
                outdated.add(each.path)
                waiting += self._successors.get(each.path, ())
        return len(outdated)

    def _shares(self, words: Sequence[str]) -> tuple[dict[int, float], dict[int, float]]:
        """By memory: how much of `words` it holds, and its BM25."""
        found = list(map(self._holders, words))
        count = len(self.memories)
        # A word that no memory has says no more than one that a single memory has.
        weights = [math.log(1 + (count + 1) / max(len(numbers), 1)) for numbers, _ in found]
        shares: dict[int, float] = {}
        scores: dict[int, float] = {}
        for weight, (numbers, own_scores) in zip(weights, found, strict=True):
            share = weight / sum(weights)
            for number, score in zip(numbers, own_scores, strict=True):
                shares[number] = shares.get(number, 0) + share
                scores[number] = scores.get(number, 0) + score
        return shares, scores

    def _look_up(self, word: str) -> tuple[Sequence[int], Sequence[float]]:
        found = [pair for pair in self._index.search(word) if pair[0] in self._numbers]
        numbers = array("i", (self._numbers[path] for path, _ in found))
        return numbers, array("f", (score for _, score in found))

    def _with_every_word(self, text: str) -> set[int]:
        holders = [set(self._holders(word)[0]) for word in keywords(text)]
        return set.intersection(*holders) if holders else set()


def _with_meaning(shares: Mapping[int, float], cosines: Vectors, count: int) -> dict[int, float]:
    """The best fits, of which those from 1 up are hits."""
    fits = cosines / _LEAST_FIT
    whole = [n for n, share in shares.items() if share > 0.99]
    fits[list(shares)] += [share * _SHARE_IN_FIT / _LEAST_FIT for share in shares.values()]
    fits[whole] = fits[whole].clip(min=1)
    return {number: float(fits[number]) for number in (-fits).argsort()[:count].tolist()}


def _opening(memory: Memory) -> str:
    body = (memory.text or "")[memory.body_start :][:_OPENING].strip()
    return f"{memory.title}. {body.removeprefix(f'# {memory.title}').strip()}"
