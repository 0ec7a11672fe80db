"""Ranks local memories by the words that they share with a question."""

import functools
import math
import re
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Collection

from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.similarity.vagueness import is_vague
from memhooks_engine.similarity.words import FRAME, STOP_WORDS, stems_of, word_of

_MAX_KEYWORDS = 24
_LEAST_PREFIX = 6
_MOST_WORDS_KEPT = 2_500
_FORGET = "INSERT INTO texts(texts, rowid, title, tags, body) VALUES('delete', ?, ?, ?, ?)"
_WORD = re.compile(r"[^\W_]+")
# Words that only shape a question. They are searched for if it has no others.
_OF_NO_SUBJECT = FRAME | stems_of(
    """architectural important relevant decided convention gotcha pitfall issue problem learn
    rule requirement rather"""
)
# A memory that holds the words of "What is important in this project?" need not answer it.
_WEIGHT_IF_VAGUE = 0.1


def keywords(text: str) -> list[str]:
    """The words of a text in lower case, each once, without the stop words."""
    words = _WORD.findall(text.lower())
    return list(dict.fromkeys(word for word in words if word not in STOP_WORDS))


class WordIndex:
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
        """Index the memory at `path` anew, or forget it if it is None."""
        with self._lock:
            if (row := self._rows.pop(path, None)) is not None:
                # An index that keeps no text has to be told what it is to forget.
                self._database.execute(_FORGET, (row, *_columns(self._memories.pop(row))))
            if memory and memory.body_start:
                row = self._next_row
                self._rows[path] = row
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


class WordSearch:
    """Searches some of the memories of an index, given by their paths."""

    def __init__(self, index: WordIndex, paths: Collection[str]) -> None:
        self._index = index
        self._paths = paths
        self._holders = functools.lru_cache(_MOST_WORDS_KEPT)(self._look_up)

    def scores(self, question: str) -> dict[str, float]:
        """A score below 1 for each memory that holds any of the question's words, best first.

        It is the share of those words that the memory holds, in which rare words count more. The
        question counts as one word longer than it is, since one word in common shows little:
        all of one word scores at most 1/2, and all of four at most 4/5.
        """
        words = keywords(question)
        topical = [word for word in words if word_of(word).stem not in _OF_NO_SUBJECT]
        scale = 1 if topical and not is_vague(question) else _WEIGHT_IF_VAGUE
        found = [self._holders(word) for word in (topical or words)[:_MAX_KEYWORDS]]
        weights = [scale * self._rarity(len(holders)) for holders in found]
        total = sum(weights) + 1
        shares: defaultdict[str, float] = defaultdict(float)
        bm25: defaultdict[str, float] = defaultdict(float)
        for weight, holders in zip(weights, found, strict=True):
            for path, score in holders:
                shares[path] += weight / total
                bm25[path] += score
        order = sorted(shares, key=lambda path: (-shares[path], -bm25[path], path))
        return {path: shares[path] for path in order}

    def _rarity(self, holders: int) -> float:
        """Inverse document frequency, scaled to 1 for a word that at most one memory holds."""
        count = len(self._paths) + 1
        return math.log(1 + count / max(holders, 1)) / math.log(1 + count)

    def _look_up(self, word: str) -> list[tuple[str, float]]:
        return [(path, score) for path, score in self._index.search(word) if path in self._paths]
