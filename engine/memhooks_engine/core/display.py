"""Make repository text safe to show, and word counts and lists for messages."""

import json
import re
from collections.abc import Callable, Sequence

# Controls, line separators, direction overrides, byte-order marks and undecodable bytes.
_UNSAFE = (
    "\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff"
)
UNSAFE_IN_TEXT = re.compile(f"[{_UNSAFE}]")
UNSAFE_IN_LINE = re.compile(f"[\t\n{_UNSAFE}]")
_CONTROL_PICTURES = 0x2400


def stand_in(character: str) -> str:
    """One visible character to show in place of an unsafe one."""
    if character == "\t":
        return " "
    return chr(_CONTROL_PICTURES + ord(character)) if character < " " else "\ufffd"


def printable(text: str) -> str:
    """`text` as one harmless line of the same length, so that columns still match."""
    return (
        text if text.isprintable() else UNSAFE_IN_LINE.sub(lambda found: stand_in(found[0]), text)
    )


def escape_unsafe(json_text: str) -> str:
    """Escape the unsafe characters that `json.dumps` leaves as they are."""
    if json_text.isascii() and "\x7f" not in json_text:
        return json_text
    return UNSAFE_IN_TEXT.sub(lambda found: f"\\u{ord(found[0]):04x}", json_text)


def to_json(value: object, indent: int | None = None) -> str:
    """JSON that is safe to print in a terminal."""
    separators = None if indent else (",", ":")
    text = json.dumps(
        value, indent=indent, separators=separators, ensure_ascii=False, check_circular=False
    )
    return escape_unsafe(text)


def shorten(text: str, limit: int = 60) -> str:
    """Cut a text to `limit` characters, ending in an ellipsis if anything is cut."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quoted(text: str) -> str:
    """`text` in backticks, shortened for a message."""
    return f"`{shorten(text)}`"


def code_span(text: str) -> str:
    """Markdown in which `text` is only text: no link, mention, emphasis or HTML."""
    text = printable(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if len(fence) > 1 or not text.strip() else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def counted(count: int, noun: str, plural: str = "") -> str:
    """A number with its noun, as in "1 hook" or "1,200 hooks"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Sequence[str], quote: Callable[[str], str] = str, limit: int = 8) -> str:
    """Names joined by commas, ending in "and 3 more" past `limit`."""
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(map(quote, names[:limit])) + more
