"""Finding the files of a change that hold the only copy of what another of its files gave up.

When a move's source cannot be taken back, its target must stay too, or the moved text is lost.
So must the backup of a file that stays rewritten.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from memhooks_engine.core.files.changes import FileChange
from memhooks_engine.core.writing.locks import is_beside_hooks

_BETWEEN_PHRASES = re.compile(r"[\n,\[\]{}]|\b(?:query|name): ")
_DECORATION = " \t\r-*#'\"`"


class SoleCopyTracker:
    """Given the files of a change that stay as they are, finds those that must stay with them."""

    def __init__(self, files: Sequence[FileChange]) -> None:
        self._files = files
        self.must_stay: dict[str, str] = {}  # each such file, and the file whose text it holds

    def note_staying(self, staying: FileChange) -> None:
        """Add the files that took text from `staying`, and those that took text from them."""
        givers = [staying]
        for giver in givers:
            lost = _phrases_only_in(giver.name, giver.before, giver.after)
            clues = [("file", giver.name), ("copy", giver.before or "")]
            clues += [("phrase", phrase) for phrase in lost]
            for clue in clues:
                for taker in self._takers.pop(clue, ()):
                    if taker.name not in self.must_stay and taker.name != giver.name:
                        self.must_stay[taker.name] = giver.name
                        givers.append(taker)

    @cached_property
    def _takers(self) -> dict[tuple[str, str], list[FileChange]]:
        """The files by what they gained: text of a named file, a whole copy, or a phrase.

        `takes_from` names no backups and not every kind of move, so the texts are compared too.
        """
        takers = defaultdict(list)
        for file in self._files:
            for giver in file.takes_from:
                takers["file", giver].append(file)
            if file.before is None and file.after:
                takers["copy", file.after].append(file)
            for phrase in _phrases_only_in(file.name, file.after, file.before):
                takers["phrase", phrase].append(file)
        return takers


def _phrases_only_in(name: str, text: str | None, other: str | None) -> set[str]:
    if not is_beside_hooks(name):  # Only hooks pass phrases to each other.
        return set()
    return _phrases(text or "") - _phrases(other or "")


def _phrases(text: str) -> set[str]:
    """Values and lines of prose, less the indentation, quotes and keys that a move may respell."""
    phrases = (part.strip(_DECORATION) for part in _BETWEEN_PHRASES.split(text))
    return {phrase for phrase in phrases if phrase and not phrase.endswith(":")}
