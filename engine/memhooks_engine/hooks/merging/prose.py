"""Merging by lines, which Git does."""

import functools
import re
import tempfile
from pathlib import Path

from memhooks_engine.core import git
from memhooks_engine.core.files.reading import decode, encode
from memhooks_engine.core.merging.conflicts import Referee
from memhooks_engine.core.merging.lines import settled

_MOST_CONFLICTS = 127  # The exit status counts them.


def unopposed(base: str | None, ours: str, theirs: str) -> str | None:
    """The result, unless the two sides changed in different ways."""
    return ours if theirs in (base, ours) else theirs if ours == base else None


def merge_lines(base: str, ours: str, theirs: str, referee: Referee, where: str) -> str:
    if (plain := unopposed(base, ours, theirs)) is not None:
        return plain
    return settled(*_marked(base, ours, theirs), referee, where)


@functools.lru_cache(maxsize=2)  # Marking a file merges it once for each side.
def _marked(base: str, ours: str, theirs: str) -> tuple[str, int]:
    """With markers that are longer than any line that looks like one, and their size."""
    texts = {"ours": ours, "base": base, "theirs": theirs}
    runs = (run for text in texts.values() for run in re.findall(r"(?m)^[<|=>]+", text))
    size = max(map(len, runs), default=0) + 7
    with tempfile.TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, name).write_bytes(encode(text))
        options = "--stdout", "--diff3", f"--marker-size={size}"
        output = git.run(folder, "merge-file", *options, *texts, highest_status=_MOST_CONFLICTS)
    return decode(output), size
