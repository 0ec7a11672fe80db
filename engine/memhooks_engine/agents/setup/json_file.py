"""Edits of a JSON file that leave every other character as it is."""

import json
import re
from typing import NamedTuple, TypeAlias

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.lines import line_start, newline_of, next_line
from memhooks_engine.core.values import Value, list_or_empty, mapping_or_empty

Route: TypeAlias = tuple[str | int, ...]  # keys and indexes, from the top

_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|(//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z))')
_GAP = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"[ \t]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    """Where one entry of an object or a list stands in the text."""

    key: str | int
    start: int  # of its key, if it has one
    value_start: int
    end: int


class JsonFile:
    """A file's `text` and its `value`. Each edit splices the text and parses it again."""

    def __init__(self, name: str, text: str | None, allows_comments: bool = False) -> None:
        self.name = name
        self.original = text
        self._allows_comments = allows_comments
        text = text or ""
        self._newline = newline_of(text)
        if not self._blanked(text).strip():
            text += self._newline if text.lstrip("\ufeff")[-1:] not in ("", "\n") else ""
            text += "{}" + self._newline
        self._load(text)

    def _blanked(self, text: str) -> str:
        """The text with spaces for what `json` cannot read, so that offsets stay the same."""
        text = re.sub(r"\A\ufeff", " ", text)
        if not self._allows_comments:
            return text
        return _STRING_OR_COMMENT.sub(lambda f: re.sub(r".", " ", f[0]) if f[1] else f[0], text)

    def _load(self, text: str) -> None:
        self.text = text
        self._bare = self._blanked(text)
        try:
            self.value: Value = json.loads(self._bare)
        except json.JSONDecodeError as error:
            raise EditError(f"{self.name}:{error.lineno}: {_cause(error)}") from None
        except (RecursionError, ValueError):
            raise EditError(f"{self.name} is nested too deeply, or has a huge number") from None

    def at(self, route: Route) -> Value:
        """The value at the end of a route that exists."""
        value = self.value
        for key in route:
            if isinstance(key, str):
                value = mapping_or_empty(value)[key]
            else:
                value = list_or_empty(value)[key]
        return value

    def replace(self, route: Route, value: str) -> None:
        member = self._member(route)
        self._splice((member.value_start, member.end, json.dumps(value, ensure_ascii=False)))

    def add(self, route: Route, value: Value, key: str | None = None) -> None:
        """Append to the list at `route`, or with a `key` to the object, in the file's layout."""
        parent = self._member(route)
        members = self._members(parent)
        close = parent.end - 1
        label = "" if key is None else json.dumps(key) + ": "
        comma = "," if members else ""
        end = members[-1].end if members else parent.value_start + 1
        on_one_line = self._bare.strip().count("\n") == 0 and bool(self.value)
        if on_one_line or (members and "\n" not in self._bare[parent.value_start : close]):
            self._splice((end, end, (", " if members else "") + label + json.dumps(value)))
            return
        outer = self._indent_at(parent.start)
        step = self._step()
        indent = self._indent_at(members[-1].start) if members else outer + step
        new = "\n" + label + json.dumps(value, indent=step, ensure_ascii=False)
        new = new.replace("\n", self._newline + indent)
        after_comments = len(self.text[:close].rstrip())
        if not members and "\n" not in self.text[after_comments:close]:
            new += self._newline + outer
        self._splice((end, end, comma), (after_comments, after_comments, new))

    def remove(self, route: Route) -> None:
        """Remove a member, its comma, and any lines that it has to itself. Comments stay."""
        member = self._member(route)
        members = self._members(self._member(route[:-1]))
        start, end = member.start, member.end
        if member != members[-1]:
            comma = self._bare.index(",", end)
            self._splice((start, end, ""), (comma, comma + 1, ""))
        elif len(members) > 1:
            comma = self._bare.rindex(",", 0, start)
            self._splice((comma, comma + 1, ""), (start, end, ""))
            start -= 1
        else:
            self._splice((start, end, ""))
        first, last = line_start(self.text, start), next_line(self.text, start)
        if not self.text[first:last].strip():
            self._splice((first, last, ""))

    def _splice(self, *splices: tuple[int, int, str]) -> None:
        text = self.text
        for start, end, new in reversed(splices):
            text = text[:start] + new + text[end:]
        self._load(text)

    def _member(self, route: Route) -> _Member:
        if not route:
            start = self._skip(0)
            return _Member("", start, start, len(self._bare.rstrip()))
        found = [m for m in self._members(self._member(route[:-1])) if m.key == route[-1]]
        if len(found) > 1:
            line = self.text.count("\n", 0, found[1].start) + 1
            raise EditError(f"{self.name}:{line}: `{route[-1]}` is given twice; keep one")
        return found[0]

    def _members(self, parent: _Member) -> list[_Member]:
        members: list[_Member] = []
        start = self._skip(parent.value_start + 1)
        while start < parent.end - 1:
            key, value_start = len(members), start
            if self._bare[parent.value_start] == "{":
                key, key_end = _DECODER.raw_decode(self._bare, start)
                value_start = self._skip(key_end)
            _, end = _DECODER.raw_decode(self._bare, value_start)
            members.append(_Member(key, start, value_start, end))
            start = self._skip(end)
        return members

    def _skip(self, offset: int) -> int:
        return offset + len(_matched(_GAP, self._bare, offset))

    def _indent_at(self, offset: int) -> str:
        return _matched(_INDENT, self.text, line_start(self.text, offset))

    def _step(self) -> str:
        first = self._members(self._member(()))[:1]
        return (first and self._indent_at(first[0].start)) or "  "


def _matched(pattern: re.Pattern[str], text: str, offset: int) -> str:
    return found[0] if (found := pattern.match(text, offset)) else ""


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if "\0" in error.doc:
        return "the file is not UTF-8; it may have been saved as UTF-16"
    if rest.startswith(("//", "/*")):
        return "this agent allows no comments in its settings"
    if rest.startswith("<<<<<<<"):
        return "a merge conflict is not resolved"
    if (before + rest[:1]).endswith((",}", ",]")) or "trailing comma" in error.msg:
        return "JSON allows no comma before a closing bracket"
    return f"not valid JSON: {error.msg.lower()}"
