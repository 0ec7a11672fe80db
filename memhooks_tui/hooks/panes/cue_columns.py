"""The columns of the table of cues."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files import folders
from memhooks_engine.core.values import is_number
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.reading.model import Hook, Item, name_of
from memhooks_engine.hooks.reading.schema import CUE_FIELDS, Field, Shape
from memhooks_tui.widgets.rows import label
from memhooks_tui.widgets.tables.table_data import Column

DAYS = {"d": 1, "w": 7, "m": 30, "mo": 30, "y": 365}


class CueRecord(NamedTuple):
    """A cue with the facts that the table shows. None stands for what is not known, or not yet."""

    hook: Hook
    item: Item
    problems: Sequence[Diagnostic] = ()
    cost: int | None = None
    reach: int | None = None
    age: int | None = None  # in days
    hits: int | None = None  # the memories that it recalls
    sent: int | None = None
    dropped: int | None = None


def count_column(
    name: str, rank: int, title: str = "", aliases: tuple[str, ...] = ()
) -> Column[Any]:
    """Make the column of the records' whole-number attribute `name`.

    A filter calls it by `name` or by one of `aliases`.
    """

    def text(record: object) -> str:
        return "" if (number := getattr(record, name)) is None else f"{number:,}"

    return Column(
        (name, *aliases),
        title or name.capitalize(),
        text,
        attrgetter(name),
        width=7,
        rank=rank,
        is_count=True,
    )


def _names(
    names: tuple[str, ...], title: str, words: Callable[[CueRecord], Sequence[str]], rank: int = 0
) -> Column[CueRecord]:
    return Column(names, title, lambda cue: " ".join(words(cue)), words=words, width=16, rank=rank)


def span_text(days: int | None) -> str:
    """Write a number of days shortly, as `12d`, `3mo` or `2y`."""
    if days is None:
        return ""
    unit = "y" if days >= 365 else "mo" if days >= 60 else "d"
    return f"{days // DAYS[unit]}{unit}"


def _codes(cue: CueRecord) -> list[str]:
    return list(dict.fromkeys(problem.code for problem in cue.problems))


_SIZE_COLUMN = count_column("cost", rank=1, aliases=("bytes", "characters"))
_COLUMNS: list[Column[CueRecord]] = [
    Column(
        ("cue",),
        "Cue",
        lambda cue: wording.brief(cue.item.text),
        words=lambda cue: [" ".join(cue.item.text.split())],
        style="",
        overflow="wrap",
    ),
    Column(
        ("in", "folder"),
        "Folder",
        lambda cue: label(cue.hook.folder),
        words=lambda cue: folders.lineage(cue.hook.folder)[1:] or [folders.ROOT],
        width=30,
        style="accent",
        overflow="cut start",
    ),
    Column(
        ("priority", "pri"),
        "Priority",
        lambda cue: "" if cue.item.priority is None else wording.priority(cue.item),
        lambda cue: cue.item.priority,
        rank=1,
        style="",
    ),
    _names(("role", "roles"), "Roles", lambda cue: cue.item.roles, rank=2),
    _names(("tag", "tags"), "Tags", lambda cue: cue.item.tags, rank=7),
    count_column("hits", rank=3, title="Memories", aliases=("recalls", "memories")),
    _SIZE_COLUMN,
    count_column("reach", rank=8, title="In plans", aliases=("plans",)),
    Column(("age",), "Age", lambda cue: span_text(cue.age), attrgetter("age"), rank=5, units=DAYS),
    count_column("sent", rank=6, title="Times sent"),
    count_column("dropped", rank=9, title="Times dropped"),
    _names(("finding", "findings", "problem", "problems"), "Problems", _codes, rank=4)._replace(
        number=lambda cue: len(cue.problems), width=11, style="warning"
    ),
    _names(("entity", "entities"), "", lambda cue: list(map(name_of, cue.item.entities))),
    _names(("resource", "file"), "", lambda cue: list(map(name_of, cue.item.resources))),
]


def _filter_column(field: Field) -> Column[CueRecord]:
    """Make a column that is not shown, but lets a filter name this field of a cue."""

    def words(cue: CueRecord) -> list[str]:
        return wording.field_values(field, cue.item.fields)

    def number(cue: CueRecord) -> float | None:
        value = field.value_in(cue.item.fields)
        return value if is_number(value) else None

    column = _names((field.singular or field.name, field.name), "", words)
    return column._replace(number=number) if field.shape is Shape.WEIGHT else column


# Every field without a column above can still be filtered by.
_NAMED = {name for column in _COLUMNS for name in column.names}
_COLUMNS += [
    _filter_column(field) for field in CUE_FIELDS if _NAMED.isdisjoint({field.name, field.singular})
]


def cue_columns(unit: str) -> list[Column[CueRecord]]:
    """List the table's columns, with the budget's `unit` as the title of the sizes."""
    sizes = _SIZE_COLUMN._replace(title=unit.capitalize())
    return [sizes if column is _SIZE_COLUMN else column for column in _COLUMNS]
