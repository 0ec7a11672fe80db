"""The data behind a table: its columns, its filter language and its sort orders."""

import operator
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError
from memhooks_tui.widgets.rows import shortened_apart

Record = TypeVar("Record")

_TERM = re.compile(r'(-?)(?:([a-z]+)(<=|>=|[:<>=]))?(?:"([^"]*)"?|(\S*))')
_NUMBER_AND_UNIT = re.compile(r"([\d.,]+)([a-z]*)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?")  # as the table prints them: 1,200
_DECIMAL = re.compile(r"\d+\.?\d*|\.\d+")
_WRAPPED_LENGTH = 120  # characters, past which a cell is cut unless it would then look like another
_COMPARE = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Column(NamedTuple, Generic[Record]):
    """How to show, sort and filter one property of the records.

    Filter terms use its `names`: `name:word` asks its `words`, and `name<5` its `number`.
    """

    names: tuple[str, ...]
    title: str  # empty for one that is only filtered by
    text: Callable[[Record], str]
    number: Callable[[Record], float | None] | None = None
    words: Callable[[Record], Sequence[str]] | None = None
    width: int = 5  # at most; the first column takes what is left
    rank: int = 0  # where room is short, higher ones give way first
    style: str = "muted"
    units: Mapping[str, float] = {}  # what may follow a number in a term
    is_count: bool = False  # It prints whole numbers with commas, as in 1,200.
    overflow: Literal["cut end", "cut start", "wrap"] = "cut end"  # Only the first column can wrap.


class Term(NamedTuple):
    """One part of a filter, such as `-role:ops`. A word alone asks the first column."""

    column: int
    relation: str
    value: str
    negated: bool


class _Cells:
    """One column of all records: its texts, numbers and words, and both of its sort orders."""

    def __init__(
        self, column: Column[Record], records: Sequence[Record], yield_to_ui: Callable[[], None]
    ) -> None:
        self.texts: list[str] = []
        self.numbers: list[float | None] = []
        self.lines: list[str] = []  # a record's words, each between two line breaks
        self.known: set[str] = set()
        for record in records:
            yield_to_ui()
            self.texts.append(column.text(record))
            if column.number:
                self.numbers.append(column.number(record))
            if column.words:
                words = column.words(record)
                self.lines.append("\n".join(["", *words, ""]).casefold() if words else "")
                self.known.update(map(str.casefold, words))
        self.width = min(max(map(len, self.texts), default=0), column.width)
        self.shown = self.texts
        if column.overflow == "wrap":
            short = shortened_apart(self.texts, _WRAPPED_LENGTH)
            self.shown = [short[text] for text in self.texts]
        keys: Sequence[Any] = self.numbers or [text.casefold() or None for text in self.texts]
        present = [n for n, key in enumerate(keys) if key is not None]
        absent = [n for n, key in enumerate(keys) if key is None]
        self.orders = {}
        for descending in (False, True):
            yield_to_ui()
            self.orders[descending] = sorted(present, key=keys.__getitem__, reverse=descending)
            self.orders[descending] += absent


class TableData(Generic[Record]):
    """Records laid out by column. It is built off the interface's thread, and never changed."""

    def __init__(
        self,
        columns: Sequence[Column[Record]],
        records: Mapping[Hashable, Record],
        yield_to_ui: Callable[[], None] = lambda: None,
    ) -> None:
        self.columns = columns
        self.keys = list(records)
        self.records = list(records.values())
        self.cells = [_Cells(column, self.records, yield_to_ui) for column in columns]
        self.positions = {key: n for n, key in enumerate(self.keys)}
        self._every = list(self.positions.values())

    def terms(self, typed: str) -> Iterator[Term]:
        """Parse a filter. A term that still lacks its value is left out, as it is being typed."""
        named = {name: n for n, column in enumerate(self.columns) for name in column.names}
        for found in _TERM.finditer(typed.casefold()):
            minus, name, relation, phrase, word = found.groups("")
            value = phrase or word
            if name and name not in named:  # Such as `memhooks:auto`.
                yield Term(0, "", name + relation + value, bool(minus))
            elif value:
                yield Term(named.get(name, 0), relation, value, bool(minus))

    def select(self, typed: str, column: int | None = None, descending: bool = False) -> list[int]:
        """The positions of the records that meet every term, in the order of `column`."""
        rows = self._every if column is None else self.cells[column].orders[descending]
        for term in self.terms(typed):
            met = set(self._rows_matching(term, rows))
            rows = [row for row in rows if (row in met) != term.negated]
        return rows

    def _rows_matching(self, term: Term, rows: list[int]) -> list[int]:
        column = self.columns[term.column]
        cells = self.cells[term.column]
        if term.relation and term.value == "none" and term.value not in cells.known:
            return [n for n in rows if not cells.texts[n]]
        if column.words and term.relation not in _COMPARE:
            # `role:ops` must not bring in `devops`, but `role:op` is still being typed.
            whole = term.value.rstrip("/").removeprefix("./")
            is_whole = term.relation and whole in cells.known
            needle = f"\n{whole}\n" if is_whole else term.value
            lines = cells.lines
            return [n for n in rows if needle in lines[n]]
        if not column.number:
            raise EngineError(f"{column.names[0]} is no number; write {column.names[0]}:word")
        bound = _read_number(term.value, column)
        holds = _COMPARE.get(term.relation, operator.eq)
        numbers = cells.numbers
        return [n for n in rows if (number := numbers[n]) is not None and holds(number, bound)]


def _read_number(
    typed: str,
    column: Column[Any],
) -> float:
    """Read a filter term's number, with its unit. Raises EngineError if it is none, or ambiguous.

    In a column of counts, commas group thousands, as the table prints them. Elsewhere `0,5` is
    a half.
    """
    name = column.names[0]
    found = _NUMBER_AND_UNIT.fullmatch(typed)
    if not found or (found[2] and found[2] not in column.units):
        raise EngineError(f"{name} takes a number, not {quoted(typed)}")
    digits, unit = found.groups()
    if column.is_count and _THOUSANDS.fullmatch(digits):
        digits = digits.replace(",", "")
    elif column.is_count and ("," in digits or _THOUSANDS.fullmatch(digits.replace(".", ","))):
        raise EngineError(f"{quoted(typed)} is ambiguous; write a number like 1200 or 1,200")
    elif _THOUSANDS.fullmatch(digits):
        raise EngineError(f"{quoted(typed)} is ambiguous; write a number like 1200 or 1.2")
    else:
        digits = digits.replace(",", ".")
    if not _DECIMAL.fullmatch(digits):
        raise EngineError(f"{name} takes a number, not {quoted(typed)}")
    return float(digits) * column.units.get(unit, 1)
