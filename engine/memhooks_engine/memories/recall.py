"""What a keyword search would return for a cue. A real backend may rank otherwise."""

import re
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.hooks import generated
from memhooks_engine.hooks.model import Hook, Item, name_of
from memhooks_engine.hooks.sources import HookSource
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.plans.resolver import Placed, Resolver

LIMIT = 10
_MAX_KEYWORDS = 24
_CANDIDATE_CUES = 25
_FORGET = "INSERT INTO texts(texts, rowid, title, tags, body) VALUES('delete', ?, ?, ?, ?)"
_WORD = re.compile(r"[^\W_]+")
_COMMON_WORDS = frozenset(
    """a about after all an and any are as at be been before but by can could did do does each
    every for from had has have here how i if in into is it its may must never no not of off on or
    our out per should so still than that the their then there these they this to up us was we
    were what when where which while who why will with without would""".split()
)


def keywords(text: str) -> list[str]:
    words = (word for word in _WORD.findall(text.lower()) if word not in _COMMON_WORDS)
    return list(dict.fromkeys(words))[:_MAX_KEYWORDS]


def cue_keywords(cue: Item) -> list[str]:
    """Of its text and its own entities; for a generated cue, of its files."""
    entries, text = (cue.resources, "") if generated.is_generated(cue) else (cue.entities, cue.text)
    names = map(name_of, entries)
    return keywords(" ".join([text, *(re.sub(r"^.*/|\.\w+$", "", name) for name in names)]))


def _query(words: Iterable[str], operator: str) -> str:
    """Each word is letters and digits in quotes, so no cue can act as query syntax."""
    return f" {operator} ".join(f'"{word}"' for word in words)


def _open(columns: str) -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", check_same_thread=False)
    tokenizer = "porter unicode61 remove_diacritics 2"
    database.execute(
        f"CREATE VIRTUAL TABLE texts USING fts5({columns}, content='', tokenize='{tokenizer}')"
    )
    return database


class Recalled(NamedTuple):
    memory: Memory
    excluded_by: str = ""  # the exclusion that keeps it from the agent


class RecallIndex:
    """Derived data, kept in memory only. Any thread may use it."""

    def __init__(self) -> None:
        self._database = _open("title, tags, body")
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
                self._memories[row], self._next_row = memory, row + 1
                add = "INSERT INTO texts(rowid, title, tags, body) VALUES(?, ?, ?, ?)"
                self._database.execute(add, (row, *_columns(memory)))

    def recall(self, words: Sequence[str], exclusions: Sequence[str]) -> list[Recalled]:
        """The best matches, then those among them that an exclusion withholds."""
        if not words:
            return []
        with self._lock:
            # An exclusion withholds the memories that have every one of its keywords.
            withheld = {
                row: exclusion
                for exclusion in exclusions
                if (its_words := keywords(exclusion))
                for (row,) in self._database.execute(
                    "SELECT rowid FROM texts(?)", [_query(its_words, "AND")]
                )
            }
            ranked = "SELECT rowid FROM texts(?) ORDER BY bm25(texts, 4, 2, 1), rowid LIMIT ?"
            rows = [
                row
                for (row,) in self._database.execute(
                    ranked, (_query(words, "OR"), LIMIT + len(withheld))
                )
            ]
            sent = [Recalled(self._memories[row]) for row in rows if row not in withheld][:LIMIT]
            return sent + [
                Recalled(self._memories[r], withheld[r]) for r in rows[:LIMIT] if r in withheld
            ]


def _columns(memory: Memory) -> tuple[str, str, str]:
    return (
        memory.title,
        " ".join([*memory.tags, *memory.code_files]),
        (memory.text or "")[memory.body_start :],
    )


class CueIndex:
    """The other direction: from a memory to the cues that find it."""

    def __init__(self, source: HookSource, hooks: Iterable[Hook]) -> None:
        self._source = source
        self._cues = [Placed(hook, cue) for hook in hooks for cue in hook.queries]
        self._database = _open("words")
        rows = ((number, " ".join(cue_keywords(cue.item))) for number, cue in enumerate(self._cues))
        self._database.executemany("INSERT INTO texts(rowid, words) VALUES(?, ?)", rows)
        self._lock = threading.Lock()

    def finding(self, memory: Memory, index: RecallIndex) -> Iterator[tuple[Placed, int]]:
        """Each with the rank that it gives the memory. Only the likeliest are tried."""
        title, tags, body = _columns(memory)
        common = Counter(
            w for w in _WORD.findall(body.lower()) if w not in _COMMON_WORDS
        ).most_common(200)
        if not (words := [*keywords(f"{title} {tags}"), *(word for word, _ in common)]):
            return
        with self._lock:
            nearest = "SELECT rowid FROM texts(?) ORDER BY rank LIMIT ?"
            rows = self._database.execute(
                nearest, (_query(dict.fromkeys(words), "OR"), _CANDIDATE_CUES)
            ).fetchall()
        resolver = Resolver(self._source)
        for cue in (self._cues[row] for (row,) in rows):
            exclusions = [
                entry.item.text
                for entry in resolver.plan(cue.hook.folder).unions["exclude"].values()
            ]
            sent = [
                hit.memory.path
                for hit in index.recall(cue_keywords(cue.item), exclusions)
                if not hit.excluded_by
            ]
            if memory.path in sent:
                yield cue, sent.index(memory.path) + 1
