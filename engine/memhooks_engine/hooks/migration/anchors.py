"""Turn the file names (anchors) in an old hook's body into its automatic cue.

The old tools took any dotted word for a file, so each anchor is checked first.
"""

import os
import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from memhooks_engine.core.display import UNSAFE_IN_LINE
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.reading import Unreadable, is_file_inside
from memhooks_engine.core.frontmatter.editing.operations import Append, Operation, Remove, Set
from memhooks_engine.core.git import GitError
from memhooks_engine.core.scanning.tracking import Tracked
from memhooks_engine.core.values import Value, mapping_or_empty, union
from memhooks_engine.hooks.migration import v1
from memhooks_engine.hooks.migration.clashes import pooled
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.cue_fields import as_fields, restyled
from memhooks_engine.hooks.reading.entries import KINDS
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, QUERIES, Hook, Item

NO_SUCH_FILE = "there is no such file"


class Anchor(NamedTuple):
    """A file name from a legacy hook's body, and what became of it."""

    written: str
    name: str  # from the root, as v2 has it
    is_file: bool
    remark: str  # why it is no file, or why its name changed
    kept: bool = False
    in_doubt: bool = False  # whether it is a file could not be told


def check_anchor(tracked: Tracked, root: str, scope: str, written: str) -> Anchor:
    """Find the file that an old anchor names, also under a shorter path or a new name."""
    if UNSAFE_IN_LINE.search(written):
        return Anchor(written, written, False, "it is broken over two lines")
    name = posixpath.normpath(written)
    parts = root.split(os.sep)
    # A repository without a root hook used to be maintained from the hook of a folder above it.
    prefixes = ["/".join(parts[-count:]) + "/" for count in range(1, len(parts))]
    spellings = [name.removeprefix(prefix) for prefix in ["", *filter(name.startswith, prefixes)]]
    spellings = [short for short in spellings if not os.path.isabs(short)]

    def exists(file: str) -> bool:
        return is_file_inside(root, file, scope) or tracked.is_left_out(os.path.join(root, file))

    try:
        if short := next(filter(exists, spellings), None):
            prefix = name.removesuffix(short)
            remark = f"it was written from above this repository; `{prefix}` is taken off"
            return Anchor(written, short, True, remark if prefix else "")
        for short in spellings:
            if (renamed := tracked.renames.present_name(root, short)) and exists(renamed):
                return Anchor(written, renamed, True, f"Git shows it renamed to `{renamed}`")
    except (Unreadable, GitError) as error:
        cause = error.cause if isinstance(error, Unreadable) else error
        return Anchor(written, name, False, f"it may be a file: {cause}", in_doubt=True)
    return Anchor(written, name, False, NO_SUCH_FILE)


def generated_cue_edits(
    hook: Hook, written: list[Value], scope: str, names: list[str]
) -> Iterator[Operation]:
    """Leave one generated cue, scoped to its folder, with `names` among its anchors."""
    text = generated.scoped_text(scope)
    cues = [cue for cue in hook.queries if cue.text in (GENERATED_QUESTION, text)]
    if not cues:
        if names:
            yield Append((QUERIES,), generated.new_cue(scope, names))
    elif names or any(cue.text != text for cue in cues):
        first, *others = cues
        own = written[first.position]
        if others:
            _require_well_formed(hook, cues)
            fields = pooled([as_fields(QUERIES, cue.value) for cue in cues])
        else:
            fields = mapping_or_empty(own)
        fields = fields | {"query": text}
        if names:
            anchors: list[Value] = [*map(generated.anchor, names)]
            fields["resources"] = union(anchors, v1.as_list(fields.get("resources") or None))
            fields["tags"] = union(v1.as_list(fields.get("tags") or None), [generated.TAG])
        yield Set((QUERIES, first.position), restyled(own, fields), keep_comments=True)
        yield from (Remove((QUERIES, cue.position), keep_comments=True) for cue in others)


def _require_well_formed(hook: Hook, cues: list[Item]) -> None:
    """Refuse to merge cues with a malformed field: the reader drops it, so it would be lost."""
    malformed = {kind.malformed for kind in KINDS.values()}
    for error in hook.errors:
        offset = hook.lines.offset(error.line or 1, error.column or 1)
        if error.code in malformed and any(cue.start <= offset < cue.end for cue in cues):
            raise EngineError(f"{error.message}; its cues can be merged once that is repaired")
