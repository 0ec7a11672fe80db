"""Records by column, ready to be filtered and sorted between two keys. It knows no widget."""

import operator
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from itertools import filterfalse
from typing import Any, Generic, NamedTuple, TypeVar

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError

Record = TypeVar("Record")

_TERM = re.compile(r'(-?)(?:([a-z]+)(<=|>=|[:<>=]))?(?:"([^"]*)"?|(\S*))')
_NUMBER = re.compile(r"(\d+[.,]?\d*|[.,]\d+)([a-z]*)")
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_BATCH = 500


class Column(NamedTuple, Generic[Record]):
    """Filter terms use its `names`: `name:word` asks its `words`, and `name<5` its `number`."""

    names: tuple[str, ...]
    title: str  # empty for one that is only filtered by
    text: Callable[[Record], str]
    number: Callable[[Record], float | None] | None = None
    words: Callable[[Record], Sequence[str]] | None = None
    width: int = 5  # at most; the first column takes what is left
    rank: int = 0  # where room is short, higher ones give way first
    style: str = "muted"
    units: Mapping[str, float] = {}  # what may follow a number in a term


class Term(NamedTuple):
    column: int
    relation: str
    value: str
    negated: bool


class _Cells:
    """One column of all records."""

    def __init__(
        self, column: Column[Record], records: Sequence[Record], yield_to_ui: Callable[[], None]
    ) -> None:
        self.texts: list[str] = []
        self.numbers: list[float | None] = []
        self.lines: list[str] = []  # a record's words, each between two line breaks
        self.known: set[str] = set()
        for start in range(0, len(records), _BATCH):
            yield_to_ui()
            batch = records[start : start + _BATCH]
            self.texts += map(column.text, batch)
            self.numbers += map(column.number, batch) if column.number else ()
            for words in map(column.words, batch) if column.words else ():
                self.lines.append("\n".join(["", *words, ""]).casefold() if words else "")
                self.known.update(map(str.casefold, words))
        self.width = min(max(map(len, self.texts), default=0), column.width)
        keys: Sequence[Any] = self.numbers or [text.casefold() or None for text in self.texts]
        present = [n for n, key in enumerate(keys) if key is not None]
        absent = [n for n, key in enumerate(keys) if key is None]
        self.orders = {}
        for descending in (False, True):
            yield_to_ui()
            self.orders[descending] = sorted(present, key=keys.__getitem__, reverse=descending)
            self.orders[descending] += absent


class TableData(Generic[Record]):
    """Made off the interface's thread, for good. A word alone asks the first column."""

    def __init__(
        self,
        columns: Sequence[Column[Record]],
        records: Mapping[Hashable, Record],
        yield_to_ui: Callable[[], None] = lambda: None,
    ) -> None:
        self.columns, self.keys, self.records = columns, list(records), list(records.values())
        self.cells = [_Cells(column, self.records, yield_to_ui) for column in columns]
        self.positions = {key: n for n, key in enumerate(self.keys)}
        self._every = list(self.positions.values())
        self._narrowings: dict[Term, tuple[list[int], list[int]]] = {}  # rows before and after

    def terms(self, typed: str) -> Iterator[Term]:
        """One that still lacks its value is left out, so that typing it empties nothing."""
        named = {name: n for n, column in enumerate(self.columns) for name in column.names}
        for found in _TERM.finditer(typed.casefold()):
            minus, name, relation, phrase, word = found.groups("")
            value = phrase or word
            if name and name not in named:  # Such as `memhooks:auto`.
                name, relation, value = "", "", name + relation + value
            if value:
                yield Term(named.get(name, 0), relation, value, bool(minus))

    def select(self, typed: str, column: int | None = None, descending: bool = False) -> list[int]:
        """The positions of the records that meet every term, in the order of `column`."""
        rows = self._every if column is None else self.cells[column].orders[descending]
        earlier, self._narrowings = self._narrowings, {}
        for term in self.terms(typed):
            # A key changes only the last term, so those before it are not asked again.
            given, left = earlier.get(term, (None, rows))
            if given is not rows:
                met = self._meeting(term, rows)
                left = list(filterfalse(set(met).__contains__, rows)) if term.negated else met
            self._narrowings[term], rows = (rows, left), left
        return rows

    def _meeting(self, term: Term, rows: list[int]) -> list[int]:
        column, cells = self.columns[term.column], self.cells[term.column]
        if term.relation and term.value == "none" and term.value not in cells.known:
            return [n for n in rows if not cells.texts[n]]
        if column.words and term.relation not in _COMPARE:
            # `role:ops` must not bring in `devops`, but `role:op` is still being typed.
            whole = term.value.rstrip("/").removeprefix("./")
            is_whole = term.relation and whole in cells.known
            needle, lines = f"\n{whole}\n" if is_whole else term.value, cells.lines
            return [n for n in rows if needle in lines[n]]
        if not column.number:
            raise EngineError(f"{column.names[0]} is no number; write {column.names[0]}:word")
        found = _NUMBER.fullmatch(term.value)
        if not found or (found[2] and found[2] not in column.units):
            raise EngineError(f"{column.names[0]} takes a number, not {quoted(term.value)}")
        bound = float(found[1].replace(",", ".")) * column.units.get(found[2], 1)
        holds, numbers = _COMPARE.get(term.relation, operator.eq), cells.numbers
        return [n for n in rows if (number := numbers[n]) is not None and holds(number, bound)]
