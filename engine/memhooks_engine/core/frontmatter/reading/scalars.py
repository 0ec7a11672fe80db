"""What a scalar means by the YAML 1.2 core schema, and which text YAML takes for syntax."""

import math
import re

from memhooks_engine.core.display import quoted
from memhooks_engine.core.lines import line_start, next_line
from memhooks_engine.core.values import Value, is_number

CORE_TAG = "tag:yaml.org,2002:"
COMMENT_AFTER_VALUE = re.compile(r"[ \t]+(#[^\r\n]*)")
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
    """What unquoted text means: null, a boolean, a number, or the text itself."""
    if text in WORDS:
        return WORDS[text]
    if text[0] not in NUMBER_STARTS:
        return text
    number = _number(text)
    return text if number is None else number


def _number(text: str) -> float | None:
    if _INTEGER.fullmatch(text):
        return int(text, 0)
    if _FLOAT.fullmatch(text) and not _LEADING_ZERO.fullmatch(text):
        number = float(text)
        return number if math.isfinite(number) else None
    return None


def tagged_value(tag: str, text: str, plain: bool) -> Value:
    """What a scalar with a tag means. Raises ValueError if it is not what a core tag says."""
    if not tag.startswith(CORE_TAG):
        return {tag: plain_value(text) if plain else text}
    name = tag.removeprefix(CORE_TAG)
    if name not in _TAGGED_TYPES:
        return text
    value = plain_value(text)
    if type(value) not in _TAGGED_TYPES[name]:
        raise ValueError(f"this value is not what its tag !!{name} says")
    return float(value) if name == "float" and is_number(value) else value


_LINE = re.compile(
    r"""(\s*+(?:- ++)*+(?:(?:[\w.-][\w@.-]*+|'[^']*'|"[^"]*"): +)?)(\S.*?)(?<=\S)(\s++#\s.*)?\s*+"""
)
_SIGN = re.compile(
    r"""[*&@`%!,\]}] | [-?:](?:\s|$) | [|>](?![-+\d]{0,2}$)
    | (?: \[[^\[\]]*+\] | \[\[[^\[\],]*+\]\] | \{[^{}]*+\} | \{\{[^{}]*+\}\} ) (?![\s,\]}]*$)
    | \[[^\[\],\s]++\ [^\[\],]++$
    | (?: "[^"]*+" | '[^']*+' ) \ .*[^"']$""",
    re.VERBOSE,
)
_ESCAPE = re.compile(r"\\.")
_PATH = re.compile(r"(?<!\w)(?:[A-Za-z]:|\.\.?|~|%\w+%)\\[^\"]|\w\\\w[\w-]*+\.[a-z]{1,4}\b")
# Escapes that nobody means in prose, and those that stand where a word or a folder would.
_UNMEANT = re.compile(r"\\[0abefvNLP_ ]|\\[tr][a-z]|[\s'`(]\\[ntr](?=[\s'`),.?]|\\r|\"$)")


def value_on_line(text: str, offset: int) -> re.Match[str] | None:
    """The line at `offset`. Group 1 is its dashes and key, and group 2 its value."""
    return _LINE.fullmatch(text, line_start(text, offset), next_line(text, offset))


def starts_with_sign(value: str) -> bool:
    """Whether `value` looks like prose that opens with YAML syntax, unlike a real list or block."""
    return bool(_SIGN.match(value))


def sign_problem(value: str) -> str:
    """The message for unquoted text whose first character is YAML syntax."""
    sign = "a backtick" if value[0] == "`" else f"`{value[0]}`"
    return f"text that starts with {sign} needs quotes"


def backslash_problem(escape: str) -> str:
    """The message for a backslash in double quotes that was not meant as an escape."""
    return (
        f"in double quotes a backslash starts an escape, as in {quoted(escape)}; "
        "double each backslash, or use single quotes"
    )


def unmeant_escape(source: str, one_line: bool) -> str:
    """The first escape of double-quoted `source`, if it was likely typed as a plain backslash."""
    escapes = [escape for escape in _ESCAPE.findall(source) if escape != '\\"']
    if not escapes or "\\\\" in escapes or "\n" in source:
        return ""  # Whoever doubles a backslash or folds a line knows the rules.
    breaks_line = one_line and re.search(r"\\[ntr](?!\"$)", source)
    return escapes[0] if breaks_line or _PATH.search(source) or _UNMEANT.search(source) else ""
