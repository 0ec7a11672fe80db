"""Write values as YAML text, in the style of the file that receives them."""

import json
import math
import re
from typing import NamedTuple

from memhooks_engine.core.display import UNSAFE_IN_LINE, escape_unsafe
from memhooks_engine.core.frontmatter.reading.scalars import plain_value
from memhooks_engine.core.values import Value, is_list, is_mapping, list_or_empty

_PLAIN = re.compile(r"(?!\.\.\.)[\w./(](?:[^:#\s]|:(?=\S)|(?<! )#| (?=\S))*+")
_WORD = re.compile(r"[\w:./@+-]+")
_FLOW_PUNCTUATION = re.compile(r"[,\[\]{}?:]")
# Text by YAML 1.2, but not to the many tools that still read YAML 1.1.
_AMBIGUOUS = re.compile(r"yes|no|on|off|y|n|[0-9.][0-9_:.tz +-]*", re.IGNORECASE)
_NONCHARACTERS = re.compile("[\ufdd0\ufdd1\ufffe\uffff]")


class Layout(NamedTuple):
    """The indentation of a file."""

    step: int = 2  # how far a nested mapping is indented
    dash: int = 2  # how far a list's dashes are indented under their key


def scalar_text(value: Value, style: str = "", flow: bool = False) -> str:
    """`value` on one line, in the quoting `style` where that can hold it."""
    if isinstance(value, float) and math.isnan(value):
        return ".nan"
    if isinstance(value, float) and math.isinf(value):
        return ".inf" if value > 0 else "-.inf"
    if not isinstance(value, str):
        return json.dumps(value)
    if value.isprintable() or not (UNSAFE_IN_LINE.search(value) or _NONCHARACTERS.search(value)):
        if style == "'":
            return "'" + value.replace("'", "''") + "'"
        if style != '"' and _can_be_plain(value, flow):
            return value
        if not style and '"' in value and "'" not in value:
            return f"'{value}'"
    text = escape_unsafe(json.dumps(value, ensure_ascii=False))
    return _NONCHARACTERS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def _can_be_plain(text: str, flow: bool) -> bool:
    return bool(
        _PLAIN.fullmatch(text)
        and plain_value(text) is text
        and not _AMBIGUOUS.fullmatch(text)
        and not (flow and _FLOW_PUNCTUATION.search(text))
    )


def inline_text(value: Value, style: str = "", flow: bool = False) -> str:
    """`value` on one line. `flow` says that the line is inside brackets."""
    if is_mapping(value):
        return "{" + ", ".join(pair_text(key, item, style) for key, item in value.items()) + "}"
    if is_list(value):
        return "[" + ", ".join(inline_text(item, style, flow=True) for item in value) + "]"
    return scalar_text(value, style, flow)


def key_text(key: str, flow: bool = False) -> str:
    """A key as it is written in YAML: plain if it can be, or else quoted."""
    return scalar_text(key, "" if _can_be_plain(key, flow) else "'", flow)


def pair_text(key: str, value: Value, style: str = "") -> str:
    """`key: value` on one line, as it may stand inside braces."""
    return f"{key_text(key, flow=True)}: {inline_text(value, style, flow=True)}"


def fits_inline(value: Value) -> bool:
    """Whether `value` goes on its key's line: a scalar, an empty collection or a few words."""
    if is_mapping(value):
        return not value
    if is_list(value):
        words = all(
            not isinstance(item, dict | list) and _WORD.fullmatch(str(item)) for item in value
        )
        return words and sum(len(str(item)) + 2 for item in value) <= 60
    return True


def block_lines(value: Value, layout: Layout, style: str = "") -> list[str]:
    """The entries of a mapping or list, in block style and not indented."""
    entries = value.items() if is_mapping(value) else [(None, v) for v in list_or_empty(value)]
    return [line for key, item in entries for line in entry_lines(key, item, layout, style)]


def entry_lines(key: str | None, value: Value, layout: Layout, style: str = "") -> list[str]:
    """One entry of a block mapping or, without a key, of a block list."""
    lead = "-" if key is None else f"{key_text(key)}:"
    if fits_inline(value):
        return [f"{lead} {inline_text(value, '' if is_list(value) else style)}"]
    if key is None:
        first, *rest = block_lines(value, layout)
        if style and is_mapping(value):  # The first field stands for the item.
            first = entry_lines(*next(iter(value.items())), layout, style)[0]
        return [f"- {first}", *(f"  {line}" for line in rest)]
    indent = " " * (layout.step if is_mapping(value) else layout.dash)
    return [lead, *(indent + line for line in block_lines(value, layout))]
