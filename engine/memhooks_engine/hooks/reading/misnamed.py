"""Files that are written as hooks, under a name that no agent reads."""

import os
import re

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import Unreadable, read_text
from memhooks_engine.hooks.reading.diagnostics import diagnostic

# A page of documentation may be called memhooks.md, and may show a hook further down.
_OPENS_AS_A_HOOK = re.compile(
    r"""\ufeff?\s*+---[ \t]*\r?\n
    (?:(?!---).*+\n)*?
    (?:schema:[ \t]*["']?memhooks|recall_queries:|inherits:|exclude:)""",
    re.VERBOSE,
)


def misnamed_hook(path: str) -> Diagnostic | None:
    name = os.path.basename(path)
    try:
        text = read_text(path) if folders.hook_lookalikes([name]) else None
    except Unreadable:
        return None
    if not _OPENS_AS_A_HOOK.match(text or ""):
        return None
    message = f"agents read only {folders.HOOK}, so nothing in {quoted(name)} reaches them"
    return diagnostic("MX008", message, path, (1, 1), 3)
