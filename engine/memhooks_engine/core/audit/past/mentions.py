"""The paths and the names in code that a text mentions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_URL = re.compile(r"\b\w++://\S+")
_PLAIN_PROSE = re.compile(r"(?:[A-Za-z][a-z]*+(?:[ ,?'-]++|\.?$))*+")
_TOKEN = re.compile(r"[\w@./\\-]+", re.ASCII)
_WORD = re.compile(r"[A-Za-z_]\w++", re.ASCII)
_MARKED_WORD = re.compile(r"(\w++)(`|\(\)|)", re.ASCII)
_FILE = re.compile(r".*\.[A-Za-z]\w{0,9}")
_CODE_SHAPE = re.compile(r"[A-Za-z0-9]_+[A-Za-z0-9]|^_+[A-Za-z]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}")
_A_FOLDER = re.compile(r"`? (?:folder|directory)\b")
_VERBS = r"(?:remove|delete|drop(?:pe)?|rename|retire|replace)d?"
_AFTER_REMOVAL = re.compile(rf"(?i)\b(?:did \w+ |we ){_VERBS} (?:the )?`?$")
_BEFORE_REMOVAL = re.compile(rf"(?i)(?:\(\))?`? (?:was |were |get |got )?{_VERBS}(?<=d)\b")


class Mention(NamedTuple):
    """A path, or else a name in code."""

    name: str
    is_path: bool


def mentions(text: str) -> Iterator[Mention]:
    """Find what `text` names. A plain word counts only if backticks or `()` mark it as code."""
    if _PLAIN_PROSE.fullmatch(text) and not _A_FOLDER.search(text):
        return
    text = _URL.sub(" ", text)
    for token in _TOKEN.finditer(text):
        name = token[0].rstrip(".-")
        start = token.start()
        end = start + len(name)
        is_code = text[end : end + 1] == "`" or text[end : end + 2] == "()"
        is_folder = _A_FOLDER.match(text, end) and text[:start][-5:].rstrip("` ").endswith("the")
        if (name.isalpha() and name[1:].islower() and not (is_code or is_folder)) or not name:
            continue
        if _AFTER_REMOVAL.search(text[max(start - 40, 0) : start]) or (
            _BEFORE_REMOVAL.match(text, end)
        ):
            continue  # It asks about the removal itself.
        has_steps = "/" in name or "\\" in name
        if (has_steps or is_folder or _FILE.fullmatch(name)) and name[0] not in "/\\":
            yield Mention(name, True)
        if not has_steps:
            for word in _WORD.findall(name):
                if _CODE_SHAPE.search(word) or (is_code and word == name):
                    yield Mention(word, False)


def code_words(text: str) -> set[str]:
    """Quickly, and roughly: the names in code that `mentions` would find in a large text."""
    words = set(_MARKED_WORD.findall(text))
    return {word for word, mark in words if mark or _CODE_SHAPE.search(word)}


def renamed(text: str, old: str, new: str) -> str:
    """`text` with each whole mention of `old` replaced by `new`."""
    before = r"[\w/.-]" if "/" in old else r"[\w/-]"
    return re.sub(rf"(?<!{before}){re.escape(old)}(?![\w/-])", lambda _: new, text, flags=re.ASCII)
