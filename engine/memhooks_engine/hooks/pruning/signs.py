"""Cheap signs that a text is a note or a task rather than a cue. They rank, and prove nothing."""

import re
from collections.abc import Iterator

NO_QUESTION = "is not a question"

# In Latin, Chinese and Japanese, Arabic, and Greek writing. The `?` of a URL or of `a?.b` is none.
_QUESTION_MARK = r"(?:\?(?![\w.=])|[？؟\u037e])"
_ASKS = re.compile(_QUESTION_MARK)
_ENDS_BY_ASKING = re.compile(rf"{_QUESTION_MARK}\W*$")

_YEAR = r"20[0-3]\d"
_MOMENTS = {
    "a date": re.compile(
        rf"(?<![\w.:/-])(?:{_YEAR}(?:[-/.]\d\d?){{0,2}}|\d\d?[/.]\d\d?[/.]{_YEAR})(?!\d)"
    ),
    "a pull request or issue": re.compile(r"(?<![\w&])#\d+\b|\b[PM]R[ #!-]*\d+|/pull/\d+"),
    "a commit": re.compile(r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,40}\b"),
}


def is_question(text: str) -> bool:
    """Whether any part of the text is a question."""
    return bool(_ASKS.search(text))


def signs_in(text: str) -> Iterator[str]:
    """Each sign in the text, as a phrase: `names a date (2024-03-01)`."""
    if not is_question(text):
        yield NO_QUESTION
    elif not _ENDS_BY_ASKING.search(text):
        yield "goes on after its question"
    for what, pattern in _MOMENTS.items():
        if found := pattern.search(text):
            yield f"names {what} ({found[0]})"
