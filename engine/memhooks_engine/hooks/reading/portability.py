"""Warnings for valid hooks that other tools read differently, or that an old release wrote."""

from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.mistakes import second_block
from memhooks_engine.core.lines import BOM
from memhooks_engine.hooks.reading.checker import Checker
from memhooks_engine.hooks.reading.markers import Damage, marker_pairs
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION


def check_portability(check: Checker, document: Document) -> None:
    if document.text.startswith(BOM):
        check.report("MX001", "the reference command rejects a file with a byte-order mark", 0)
    for offset in document.indented_fences:
        message = "the reference command ends the frontmatter here, and drops all keys below"
        check.report("MX002", message, offset, offset + 3)
    if (start := second_block(document)) is not None:
        message = "this second frontmatter block is only prose: none of its keys has any effect"
        check.report("MX006", message, start, start + 3)
    try:
        for opening, closing in marker_pairs(document.text, document.body_start):
            message = "this block's cues are only prose to agents: no resolver reads the body"
            check.report("MX004", message, opening.start, closing.start)
    except Damage as damage:
        help = "balance the markers, then run `memhooks migrate`"
        check.report("MX004", str(damage), damage.offset, help=help)
    for cue in check.hook.queries:
        if cue.text == GENERATED_QUESTION:
            message = "without `[scope: ...]`, this generated cue hides those of the folders above"
            check.report("MX005", message, cue.start, cue.end)
