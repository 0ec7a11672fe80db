"""Entities, resources and backend settings as rows of cells, and back."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.frontmatter.editing.rendering import inline_text
from memhooks_engine.core.frontmatter.reading.parser import parse_value
from memhooks_engine.core.values import (
    Fields,
    Value,
    is_list,
    is_mapping,
    leaves,
    mapping_or_empty,
    overlay_fields,
)

Cells = tuple[str, ...]


class FieldColumn(NamedTuple):
    """One cell of each row, and the key of the entry that it holds."""

    key: str
    hint: str
    width: str
    kind: str = ""  # of the values that complete it
    read: Callable[[str], Value] = str.strip


class WrittenRow(NamedTuple):
    """A row as the file has it. What its cells do not show or change is kept."""

    cells: Cells
    value: Value
    path: tuple[str, ...] = ()


def text_of(value: Value) -> str:
    return value if isinstance(value, str) else inline_text(value)


class RowFormat:
    """Converts a list of entries to rows of cells, and back."""

    def __init__(self, *columns: FieldColumn) -> None:
        self.columns = columns

    def rows(self, value: Value) -> list[WrittenRow] | None:
        """Split a value into rows; None if it is too malformed for that."""
        if not is_list(entries := [] if value is None else value):
            return None
        rows = [WrittenRow(self._cells(entry), entry) for entry in entries]
        return rows if all(row.cells[0].strip() for row in rows) else None

    def _cells(self, entry: Value) -> Cells:
        fields = entry if is_mapping(entry) else {"name": entry}
        values = (fields.get(column.key) for column in self.columns)
        return tuple("" if value is None else text_of(value) for value in values)

    def value(self, rows: list[tuple[Cells, WrittenRow | None]]) -> Value:
        """Join edited rows, each with the row that it was, into a value."""
        return [self._entry(cells, written) for cells, written in rows]

    def _entry(self, cells: Cells, written: WrittenRow | None) -> Value:
        if written and cells == written.cells:
            return written.value
        entry = dict(mapping_or_empty(written and written.value))
        for number, (column, text) in enumerate(zip(self.columns, cells, strict=True)):
            if not text.strip():
                entry.pop(column.key, None)
            elif not (written and column.key in entry and text == written.cells[number]):
                entry[column.key] = column.read(text)
        return entry["name"] if list(entry) == ["name"] else entry

    def words(self, cells: Cells) -> Iterator[tuple[str, str]]:
        """List the values in a row that could be typos, as (kind, value)."""
        words = {c.kind: text.strip() for c, text in zip(self.columns, cells, strict=True)}
        if words.get("kind") == "file":
            words["file"] = words.pop("resource")
        return ((kind, word) for kind, word in words.items() if kind and word)


class SettingRowFormat(RowFormat):
    """A row for each value, after its path: `mem0.top_k` and `5`."""

    def rows(self, value: Value) -> list[WrittenRow] | None:
        if not is_mapping(settings := {} if value is None else value):
            return None
        return [WrittenRow((".".join(p), inline_text(v)), v, p) for p, v in leaves(settings)]

    def value(self, rows: list[tuple[Cells, WrittenRow | None]]) -> Value:
        settings: Fields = {}
        for (name, text), written in rows:
            path = tuple(part.strip() for part in name.split("."))
            if written and name == written.cells[0]:
                path = written.path  # Its keys may hold dots.
            elif len(path) < 2 or not all(path):
                raise EngineError(f"write {quoted(name)} as provider.key, such as mem0.top_k")
            if not text.strip():
                raise EngineError(f"{quoted(name)} needs a value")
            value = written.value if written and text == written.cells[1] else parse_value(text)
            for key in reversed(path):
                value = {key: value}
            settings = overlay_fields(settings, mapping_or_empty(value))
        return settings
