"""Findings that a person has dismissed for good.

They have a file of their own: the reference command drops comments from a hook that it rewrites,
and warns of any key that it does not know.
"""

import json
from collections.abc import Iterable

from memhooks_engine.core.audit.findings import FindingKey
from memhooks_engine.core.display import counted, to_json
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.files.folders import DISMISSALS
from memhooks_engine.core.files.reading import read_text
from memhooks_engine.core.lines import BOM, newline_of

_HEADER = "# Findings that `memhooks audit` leaves out: [rule, folder, subject], one a line.\n"


def dismissed(root: str) -> set[FindingKey]:
    """Read the keys of the findings that were dismissed at `root`."""
    return dismissed_in(read_text(folders.absolute(root, DISMISSALS)))


def dismissed_in(text: str | None) -> set[FindingKey]:
    """Parse the text of the dismissals file."""
    keys = set()
    for number, line in enumerate((text or "").removeprefix(BOM).split("\n"), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            try:
                code, folder, subject = json.loads(line)
                keys.add((code, folder, subject))
            except (ValueError, TypeError, RecursionError):
                if line.startswith("<<<"):
                    problem = "unresolved merge conflict; run `memhooks resolve`"
                    raise EngineError(f"{DISMISSALS}:{number}: {problem}") from None
                form = '["MX201", "folder", "subject"]'
                raise EngineError(f"{DISMISSALS}:{number}: each line must be like {form}") from None
    return keys


def dismiss(root: str, keys: Iterable[FindingKey]) -> Change:
    """Prepare the change that adds `keys` to the dismissals file."""
    before = read_text(folders.absolute(root, DISMISSALS))
    new = sorted(set(keys) - dismissed(root))
    text = before or _HEADER
    newline = newline_of(text)
    if not text.endswith("\n"):
        text += newline
    after = text + "".join(to_json(key) + newline for key in new)
    builder = ChangeBuilder(root)
    if new:
        builder.add(FileChange(DISMISSALS, before, after))
    return builder.build(f"Dismiss {counted(len(new), 'finding')}")
