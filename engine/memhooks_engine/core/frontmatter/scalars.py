"""What a scalar means, by the YAML 1.2 core schema."""

import functools
import math
import re

from memhooks_engine.core.values import Value, is_number

CORE_TAG = "tag:yaml.org,2002:"
CUT_BY_COMMENT = re.compile(r" #[^\s#][^\r\n]*")  # after plain text, as in `PR #12`

WORDS: dict[str, Value] = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
    **dict.fromkeys([".nan", ".NaN", ".NAN"], math.nan),
    **dict.fromkeys([".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF"], math.inf),
    **dict.fromkeys(["-.inf", "-.Inf", "-.INF"], -math.inf),
}
NUMBER_STARTS = frozenset("0123456789+-.")
# Bounded digits: longer runs are no 128-bit integer, and `int` takes quadratic time on them.
_INTEGER = re.compile(
    r"[-+]?(?:0|[1-9][0-9]{0,38}|0x[0-9a-fA-F]{1,32}|0o[0-7]{1,43}|0b[01]{1,128})"
)
_LEADING_ZERO = re.compile(r"[-+]?0[0-9]+")
_FLOAT = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]++(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")
_TAGGED_TYPES = {"int": (int,), "float": (int, float), "bool": (bool,), "null": (type(None),)}


def plain_value(text: str) -> Value:
    if text in WORDS:
        return WORDS[text]
    if text[0] not in NUMBER_STARTS:
        return text
    number = _number(text)
    return text if number is None else number


@functools.lru_cache(256)  # The same few priorities come again and again.
def _number(text: str) -> float | None:
    if _INTEGER.fullmatch(text):
        return int(text, 0)
    if _FLOAT.fullmatch(text) and not _LEADING_ZERO.fullmatch(text):
        number = float(text)
        return number if math.isfinite(number) else None
    return None


def tagged_value(tag: str, text: str, plain: bool) -> Value:
    """Raises ValueError when `text` is not what a core tag says it is."""
    if not tag.startswith(CORE_TAG):
        return {tag: plain_value(text) if plain else text}
    name = tag.removeprefix(CORE_TAG)
    if name not in _TAGGED_TYPES:
        return text
    value = plain_value(text)
    if type(value) not in _TAGGED_TYPES[name]:
        raise ValueError(f"this value is not what its tag !!{name} says")
    return float(value) if name == "float" and is_number(value) else value
