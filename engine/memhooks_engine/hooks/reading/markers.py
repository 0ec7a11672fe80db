"""Find the comment lines that fenced blocks of cues in a hook's body, up to release 0.5.0."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memhooks_engine.core.errors import EngineError

_LINE = re.compile(
    r"^[ \t]*(?:<!-- memhooks:(?P<kind>auto|notes):(?P<side>start|end) -->[ \t]*\r?$"
    r"|(?P<fence>```|~~~))",
    re.MULTILINE,
)


class Damage(EngineError):
    """A block in a legacy hook's body is malformed at `offset`, so it cannot be migrated."""

    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


class Marker(NamedTuple):
    """A line such as `<!-- memhooks:notes:start -->`, at the offset `start`."""

    kind: str
    opens: bool
    start: int


def markers(text: str, start: int = 0) -> Iterator[Marker]:
    """Each marker from `start` on, but not those in a code sample that merely shows a block."""
    if "<!-- memhooks:" not in text:
        return
    found = list(_LINE.finditer(text, start))
    last_fences = {line["fence"]: line for line in found}
    in_block = False
    open_fence = None
    for line in found:
        fence = line["fence"]
        if not fence:
            if open_fence is None:
                in_block = line["side"] == "start"
                yield Marker(line["kind"], in_block, line.start())
        elif fence == open_fence:
            open_fence = None
        elif not in_block and open_fence is None and line is not last_fences[fence]:
            open_fence = fence  # A fence that is never closed starts no sample.


def marker_pairs(text: str, start: int) -> Iterator[tuple[Marker, Marker]]:
    """The opening and closing marker of each block. Raises Damage if they are unbalanced."""
    opening = None
    for marker in markers(text, start):
        if opening and (marker.opens or marker.kind != opening.kind):
            break
        if opening:
            yield opening, marker
            opening = None
        elif marker.opens:
            opening = marker
        else:
            raise Damage(
                f"this `memhooks:{marker.kind}:end` marker has no start; if a note held the "
                "marker, the lines above it are what is left of that note",
                marker.start,
            )
    if opening:
        raise Damage(f"this `memhooks:{opening.kind}:start` marker has no end", opening.start)
