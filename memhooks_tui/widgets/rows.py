"""Rows of styled text, and laying one out. All repository text reaches the screen through here."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple, TypeAlias

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from memhooks_engine.core.display import printable
from memhooks_engine.core.files import folders

Span: TypeAlias = str | tuple[str, str]  # text, or text and the names of its styles
Spans: TypeAlias = Sequence[Span]

UNCUT = 10_000  # as `Row.lines`, for a text that must be shown whole
_PAST_DIFFERENCE = 20  # characters, so that the word in which two texts differ can be read
_LEAST_TAIL = 22  # cells that a row's tail may always take


class Row(NamedTuple):
    """One item of a list, as styled text that has not been fitted to a width yet."""

    body: Spans
    lead: Spans = ()  # in a column of its own on the left
    tail: Spans = ()  # against the right edge of the first line
    lines: int = 1  # how many lines the body may take
    more: Sequence[Spans] = ()  # paragraphs below the body, each allowed as many lines
    band: str = ""  # a background for the whole row
    gap: bool = False  # a blank line above


def heading(title: str, note: str = "", gap: bool = True) -> Row:
    return Row([(title, "strong accent"), (f"  {note}", "muted")], gap=gap, lines=2)


def paragraph(text: str, style: str = "", gap: bool = False) -> Row:
    """A row of text that wraps over several lines."""
    return Row([(text, style)], lines=12, gap=gap)


def label(folder: str) -> str:
    """Name a folder on screen. The brackets tell the root from a folder that is called `root`."""
    return "(root)" if folder == folders.ROOT else folder


def plain(text: str) -> Text:
    """Make text safe for a title or label, which Textual would otherwise read as markup."""
    return Text(printable(text))


def shortened(text: str, length: int) -> str:
    """Cut a text to `length` characters, the last of which is then `…`."""
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def shortened_apart(texts: Iterable[str], length: int) -> dict[str, str]:
    """Map each text to its first `length` characters, or to more if another one starts alike."""
    lengths = dict.fromkeys(sorted(texts), length)
    # In sorted order, the text that shares the longest start with another is its neighbour.
    for pair in pairwise(list(lengths)):
        shared = takewhile(lambda both: both[0] == both[1], zip(*pair, strict=False))
        needed = len(list(shared)) + _PAST_DIFFERENCE
        for text in pair:
            lengths[text] = max(lengths[text], needed)
    return {text: shortened(text, needed) for text, needed in lengths.items()}


def lay_out(row: Row, width: int, style_of: Callable[[str], Style], console: Console) -> list[Text]:
    """Wrap and cut a row into lines of `width` cells."""

    def styled(spans: Spans) -> Text:
        text = Text(end="")
        room = width * (row.lines + 1)
        for span in spans:
            content, names = (span, "") if isinstance(span, str) else span
            text.append(printable(content[:room]), style_of(names))
        return text

    def wrapped(text: Text, room: int) -> list[Text]:
        if text.cell_len <= room:
            return [text]
        if row.lines == 1:
            text.truncate(room, overflow="ellipsis")
            return [text]
        lines = list(text.wrap(console, room, overflow="fold"))
        if len(lines) > row.lines:
            lines[row.lines - 1].truncate(room - 1)
            lines[row.lines - 1].rstrip()
            lines[row.lines - 1].append("…")
        return lines[: row.lines]

    lead = styled(row.lead)
    tail = styled(row.tail)
    lead.truncate(max(width * 2 // 3, 0))
    room = max(width - lead.cell_len, 2)
    if tail.cell_len > (longest := max(room * 2 // 5, _LEAST_TAIL)):  # A place's end says most.
        tail = Text("…", style_of("muted")) + tail[1 - longest :]
    first, *rest = wrapped(styled(row.body), max(room - tail.cell_len - bool(tail), 2))
    padding = " " * (room - cell_len(first.plain) - tail.cell_len) if tail else ""
    rest += [line for spans in row.more for line in wrapped(styled(spans), room)]
    indent = " " * lead.cell_len
    return [Text.assemble(lead, first, padding, tail), *(Text(indent) + line for line in rest)]
