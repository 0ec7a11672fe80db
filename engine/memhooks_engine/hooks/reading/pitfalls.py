"""Warnings for files that look like sound hooks, but do not reach agents as they were meant.

Other tools read them differently, an old release wrote them, or they have the wrong name.
"""

import os
import re

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import Unreadable, read_text
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.mistakes import second_block
from memhooks_engine.core.lines import BOM
from memhooks_engine.hooks.reading.checker import Checker
from memhooks_engine.hooks.reading.diagnostics import diagnostic
from memhooks_engine.hooks.reading.markers import Damage, marker_pairs
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION


def check_portability(check: Checker, document: Document) -> None:
    """Warn of what the reference command reads differently, and of what old releases left."""
    if document.text.startswith(BOM):
        check.report("MX001", "the Rust `memhooks` rejects a file with a byte-order mark", 0)
    for offset in document.indented_fences:
        message = "the Rust `memhooks` ends the frontmatter here, and drops all keys below"
        check.report("MX002", message, offset, offset + 3)
    if (start := second_block(document)) is not None:
        message = "this second frontmatter block is only prose: none of its keys has any effect"
        check.report("MX006", message, start, start + 3)
    try:
        for opening, closing in marker_pairs(document.text, document.body_start):
            message = "cues below the frontmatter are ignored: agents get this block only as prose"
            check.report("MX004", message, opening.start, closing.start)
    except Damage as damage:
        help = "balance the markers, then run `memhooks migrate`"
        check.report("MX004", str(damage), damage.offset, help=help)
    for cue in check.hook.queries:
        if cue.text == GENERATED_QUESTION:
            message = "without `[scope: ...]`, this automatic cue hides those of the folders above"
            check.report("MX005", message, cue.start, cue.end)


# A page of documentation may be called memhooks.md, and may show a hook further down.
_OPENS_AS_A_HOOK = re.compile(
    r"""\ufeff?\s*+---[ \t]*\r?\n
    (?:(?!---).*+\n)*?
    (?:schema:[ \t]*["']?memhooks|recall_queries:|inherits:|exclude:)""",
    re.VERBOSE,
)


def misnamed_hook(path: str) -> Diagnostic | None:
    """The warning for a file that is written as a hook, under a name that no agent reads."""
    name = os.path.basename(path)
    try:
        text = read_text(path) if folders.hook_lookalikes([name]) else None
    except Unreadable:
        return None
    if not _OPENS_AS_A_HOOK.match(text or ""):
        return None
    message = f"agents read only {folders.HOOK}, so nothing in {quoted(name)} reaches them"
    return diagnostic("MX008", message, path, (1, 1), 3)
