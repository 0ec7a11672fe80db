"""Text that YAML takes for syntax: a sign at its start, or a backslash between double quotes."""

import re

from memhooks_engine.core.display import quoted
from memhooks_engine.core.lines import line_start, next_line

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
    """Real lists, mappings and block headers do not count."""
    return bool(_SIGN.match(value))


def sign_problem(value: str) -> str:
    sign = "a backtick" if value[0] == "`" else f"`{value[0]}`"
    return f"text that starts with {sign} needs quotes"


def backslash_problem(escape: str) -> str:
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
