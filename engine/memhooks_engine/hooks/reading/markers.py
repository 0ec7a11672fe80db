"""The comment lines that fenced cues in a hook's body, up to release 0.5.0."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memhooks_engine.core.errors import EngineError

_LINE = re.compile(
    r"^[ \t]*(?:<!-- memhooks:(auto|notes):(start|end) -->[ \t]*\r?$|(```|~~~))", re.MULTILINE
)


class Damage(EngineError):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


class Marker(NamedTuple):
    kind: str
    opens: bool
    start: int


def markers(text: str, start: int = 0) -> Iterator[Marker]:
    """Only whole lines count, and not in a code sample that merely shows a block."""
    if "<!-- memhooks:" not in text:
        return
    found = list(_LINE.finditer(text, start))
    last = {line[3]: line for line in found}
    in_block, sample = False, None
    for line in found:
        if not line[3]:
            if sample is None:
                in_block = line[2] == "start"
                yield Marker(line[1], in_block, line.start())
        elif line[3] == sample:
            sample = None
        elif not in_block and sample is None and line is not last[line[3]]:
            sample = line[3]


def marker_pairs(text: str, start: int) -> Iterator[tuple[Marker, Marker]]:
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
