"""The patterns of one ignore file, matched as Git matches them."""

import functools
import os
import re
import string

from memhooks_engine.core.files.reading import encode

# pathspec lets a pattern match all that lies below its match, which gets negation wrong.
# Ending both pattern and path in a marker that no name can hold makes the match exact.
_FOLDER_MARK = "/\0d"
_FILE_MARK = "/\0f"
_EITHER_MARK = "/\0?"
_TRAILING_SPACES = re.compile(r"(?<!\\) +$")
# Patterns are bytes, so a character above 255 can stand in for a bracket while pathspec reads one.
_STAND_IN = "\u0100"
# The parts of a pattern that are not literal. It may match too much, never too little.
_WILDCARDS = re.compile(r"\\.?|\[(?:.*\])?|[*?]", re.DOTALL)


def _bytewise(text: str) -> str:
    """Spell a text with one character a byte. Git matches bytes, so `?` does not match `é`."""
    return text if text.isascii() else encode(text).decode("latin-1")


class _Pattern:
    """One line of an ignore file.

    It is compiled only for a name that has its literal parts: `ending`, and the longest, `needle`.
    """

    def __init__(self, line: str, any_case: bool) -> None:
        self.ignores = not line.startswith("!")
        self._any_case = any_case
        self._mark = _FOLDER_MARK if line.endswith("/") else _EITHER_MARK
        self._glob = line.removeprefix("!").removesuffix("/")
        self._is_anchored = "/" in self._glob  # It is matched against the path, not the name.
        outline = _WILDCARDS.sub("*", self._glob.lower() if any_case else self._glob)
        self.ending = re.split("[*/]", outline)[-1]
        self.is_plain_name = "*" not in outline.rpartition("/")[2]
        self.needle = max(re.split("[*/]", outline), key=len)

    def matches(self, path: str, name: str, is_folder: bool) -> bool:
        subject = (path if self._is_anchored else name) + (
            _FOLDER_MARK if is_folder else _FILE_MARK
        )
        return bool(self._regex and self._regex.match(subject))

    @functools.cached_property
    def _regex(self) -> re.Pattern[str] | None:
        # Importing pathspec would add a tenth to each small command, and most never get here.
        from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

        glob = f"{self._glob}/*" if self._glob.endswith("/**") else self._glob
        glob = "*" if glob == "**" else glob.removeprefix("/")
        brackets = []

        def set_aside(found: re.Match[str]) -> str:
            if found[0].startswith("\\"):
                return found[0]
            brackets.append(_bracket_regex(found))
            return _STAND_IN

        try:
            marked = f"/{_BRACKETS.sub(set_aside, glob)}{self._mark}"
            regex, _ = GitIgnoreSpecPattern.pattern_to_regex(marked)
        except ValueError:  # Git matches nothing with a malformed pattern.
            return None
        if not regex:
            return None
        pairs = zip(regex.split(_STAND_IN), [*brackets, ""], strict=True)
        flags = re.DOTALL | re.ASCII | (re.IGNORECASE if self._any_case else 0)
        return re.compile("".join(part + bracket for part, bracket in pairs), flags)


class PatternFile:
    """The patterns of an ignore file in `folder`, indexed so that most names need no matching."""

    def __init__(self, text: str, folder: str, any_case: bool) -> None:
        self._prefix = len(folder.rstrip(os.sep)) + 1
        self._any_case = any_case
        lines = _bytewise(text.removeprefix("\ufeff")).split("\n")
        globs = (_TRAILING_SPACES.sub("", line.removesuffix("\r")) for line in reversed(lines))
        self._patterns = [_Pattern(g, any_case) for g in globs if g.strip("!/") and g[0] != "#"]
        self._names = {each.ending for each in self._patterns if each.is_plain_name}
        others = [each for each in self._patterns if not each.is_plain_name]
        self._endings = tuple({each.ending for each in others if each.ending})
        self._needles = {each.needle for each in others if not each.ending}

    def verdict(self, path: str, name: str, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches ignores it; None if none matches."""
        name = _bytewise(name)
        path = _bytewise(path[self._prefix :]).replace(os.sep, "/")
        last, whole = (name.lower(), path.lower()) if self._any_case else (name, path)
        if (
            last in self._names
            or last.endswith(self._endings)
            or any(needle in whole for needle in self._needles)
        ):
            for pattern in self._patterns:
                is_likely = last.endswith(pattern.ending) and pattern.needle in whole
                if is_likely and pattern.matches(path, name, is_folder):
                    return pattern.ignores
        return None


# pathspec knows no classes or escapes inside `[...]`, so brackets are translated here.
# A match without `members` is an escaped character, or a bracket that is never closed.
_BRACKETS = re.compile(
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


def _bracket_regex(found: re.Match[str]) -> str:
    """Translate one `[...]`. Raises ValueError where Git gives up on the whole pattern."""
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
