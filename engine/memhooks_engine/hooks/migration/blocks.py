"""Read the notes and file names (anchors) that releases 0.2 to 0.5.0 kept in a hook's body."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.lines import line_start, newline_of, next_line
from memhooks_engine.core.values import Fields, Value, is_list, is_mapping, text_or_empty, trim
from memhooks_engine.hooks.edits.commands.notes import require_writable
from memhooks_engine.hooks.migration.boilerplate import around_boilerplate
from memhooks_engine.hooks.reading.markers import Damage, Marker, marker_pairs

_BULLET = re.compile(r"- (.*\S.*\n(?:[ \t]++(?![-*+] |<!--|```|~~~)\S.*\n)*)")
_ANCHOR = re.compile(r"- `((?:[^`\n]|\n(?![-\r\n]))++)`[ \t]*\r?\n")
_FENCE = re.compile(r"[ \t]*+(`{3,}+(?!.*`)|~{3,}+)(.*)\n")
_NOTES_FENCE = re.compile(r"^```(?:json[ \t]*\r?\n|[ \t]*\r?\n\s*+\[)", re.MULTILINE | re.I)
# A glob, a placeholder, a variable, or a place within a file.
_TYPED_BY_HAND = re.compile(r"[*?<{]|^[~$]|\.\w+(?:[#:]|[ \t]*\()")
_HTML_COMMENT = re.compile(r"[ \t]*<!--(?s:.*?)(?:-->.*\n|\Z)")


class Blocks(NamedTuple):
    """What a legacy hook's body holds."""

    notes: list[Fields]
    anchors: list[str]
    prose: str  # the body without them


def read_blocks(
    text: str, body_start: int, exists: Callable[[str], bool] = lambda _: False
) -> Blocks:
    """Take the notes and anchors out of a body. `exists` tells whether a name is a file.

    Raises Damage unless every line of every block is accounted for.
    """
    blocks = Blocks([], [], "")
    pieces = []
    done = body_start
    for opening, closing in marker_pairs(text, body_start):
        pieces += [text[done : opening.start], *_read_block(text, opening, closing, blocks, exists)]
        done = next_line(text, closing.start)
    prose = _joined([*pieces, text[done:]], newline_of(text))
    if pieces and any(marker_pairs(prose, 0)):
        raise Damage("a code fence in this block or one above it is never closed", opening.start)
    return Blocks(blocks.notes, list(dict.fromkeys(blocks.anchors)), prose)


def _read_block(
    text: str, opening: Marker, closing: Marker, found: Blocks, exists: Callable[[str], bool]
) -> Iterator[str]:
    """Collect the cues of one block in `found`, and yield the prose that people added to it."""
    offset = prose_start = next_line(text, opening.start)
    limit = closing.start
    has_notes = opening.kind == "notes"
    array = _NOTES_FENCE.search(text, offset, limit) if has_notes else None
    while offset < limit:
        kept = ""
        if fence := _FENCE.match(text, offset, limit):
            last = _closing_fence(text, fence, limit)
            end = next_line(text, last)
            if array and array.start() == offset:
                found.notes.extend(_json_notes(text[fence.end() : last], fence.end()))
            else:
                kept = text[offset:end]
        elif comment := _HTML_COMMENT.match(text, offset, limit):
            kept = comment[0]
            end = comment.end()
        elif has_notes and not array and (bullet := _BULLET.match(text, offset, limit)):
            found.notes.append({"query": " ".join(map(trim, trim(bullet[1]).split("\n")))})
            end = bullet.end()
        elif (
            not has_notes
            and (anchor := _ANCHOR.match(text, offset, limit))
            and (_is_machine_made(name := anchor[1].replace("\r\n", "\n")) or exists(name))
        ):
            found.anchors.append(name)
            end = anchor.end()
        else:
            offset = next_line(text, offset)
            continue
        yield from around_boilerplate(text[prose_start:offset])
        yield kept
        offset = prose_start = end
    yield from around_boilerplate(text[prose_start:limit])


def _is_machine_made(name: str) -> bool:
    """Whether the old tools could have written this: a tidy relative path with a suffix."""
    is_tidy = posixpath.normpath(name) == name and not name.startswith(("/", "../"))
    is_phrase = " " in name and "/" not in name
    return (
        is_tidy
        and not (is_phrase or _TYPED_BY_HAND.search(name))
        and bool(posixpath.splitext(name)[1][1:])
    )


def _closing_fence(text: str, fence: re.Match[str], limit: int) -> int:
    """The offset of the line that closes a code fence."""
    offset = fence.end()
    while offset < limit:
        line = _FENCE.match(text, offset, limit)
        if line and line[1].startswith(fence[1]) and not line[2].strip():
            return offset
        offset = next_line(text, offset)
    raise Damage("this code fence is never closed", fence.start())


def _joined(pieces: list[str], newline: str) -> str:
    """Join what is left of a body. Where text was cut out, the blank lines around it become one."""
    if len(pieces) == 1:
        return pieces[0]
    joined = []
    gap = False
    for piece in pieces:
        if not piece.strip():
            gap = gap or bool(piece)
            continue
        start = line_start(piece, len(piece) - len(piece.lstrip()))
        end = next_line(piece, len(piece.rstrip()))
        joined += [newline if gap or start else "", piece[start:end]]
        gap = end < len(piece)
    return "".join(joined)


def _json_notes(source: str, offset: int) -> list[Fields]:
    """Parse a JSON array of notes into cues. `offset` is where it starts in the file."""
    try:
        notes: Value = json.loads(source, object_pairs_hook=_refuse_repeated_keys)
        require_writable(notes)
    except json.JSONDecodeError as error:
        raise Damage(f"the notes are not valid JSON: {error.msg}", offset + error.pos) from None
    except (EngineError, ValueError, RecursionError) as error:
        raise Damage(f"the notes cannot be read: {error}", offset) from None
    if not is_list(notes):
        raise Damage("the notes must be a JSON array", offset)
    cues = [note if is_mapping(note) else {"query": note} for note in notes]
    for number, cue in enumerate(cues, 1):
        if not trim(text_or_empty(cue.get("query"))):
            raise Damage(f"note {number} has no `query` text", offset)
    return [
        {
            key: _with_name_keys(key, value)
            for key, value in cue.items()
            if value not in (None, [], {})
        }
        for cue in cues
    ]


def _refuse_repeated_keys(pairs: list[tuple[str, Value]]) -> Fields:
    fields: Fields = {}
    for key, value in pairs:
        if fields.setdefault(key, value) != value:
            raise ValueError(f"the key {quoted(key)} is given twice")
    return fields


def _with_name_keys(key: str, value: Value) -> Value:
    """Rename `text` to `name` in entities and resources, as 0.5.0 accepted both."""
    if key not in ("entities", "resources") or not is_list(value):
        return value
    return [
        {"name" if field == "text" else field: part for field, part in item.items()}
        if is_mapping(item) and "name" not in item
        else item
        for item in value
    ]
