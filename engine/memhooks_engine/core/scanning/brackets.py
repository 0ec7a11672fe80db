"""`[...]` in an ignore pattern, as Git reads it: pathspec knows no classes or escapes there."""

import re
import string

# A match without `members` is an escaped character, or a bracket that is never closed.
BRACKETS = re.compile(
    r"\\.|\[(?P<negated>[!^]?+)(?P<members>\]?+(?:\[:[^]]*:\]|\\.|[^]\\])*+)\]|\[", re.DOTALL
)
_MEMBER = re.compile(r"\[:([^]]*):\]|\\?+(.)(?:-\\?+(.))?", re.DOTALL)
_GRAPHIC = string.ascii_letters + string.digits + string.punctuation
_CLASSES = {
    "alnum": string.ascii_letters + string.digits,
    "alpha": string.ascii_letters,
    "blank": " \t",
    "cntrl": "".join(map(chr, [*range(32), 127])),
    "digit": string.digits,
    "graph": _GRAPHIC,
    "lower": string.ascii_lowercase,
    "print": _GRAPHIC + " ",
    "punct": string.punctuation,
    "space": " \t\n\r",
    "upper": string.ascii_uppercase,
    "xdigit": string.hexdigits,
}


def bracket_regex(found: re.Match[str]) -> str:
    """Raises ValueError where Git gives up on the whole pattern."""
    if found["members"] is None:
        raise ValueError("the bracket is not closed")
    members = set[str]()
    for member in _MEMBER.finditer(found["members"]):
        name, first, last = member.groups()
        if name is None:
            members.update(first, map(chr, range(ord(first), ord(last or first) + 1)))
        elif name in _CLASSES:
            members.update(_CLASSES[name])
        else:
            raise ValueError("there is no such class")
    return f"(?!/)[{'^' if found['negated'] else ''}{re.escape(''.join(sorted(members)))}]"
