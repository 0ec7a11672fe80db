"""Which files of a change hold the only copy of what another of its files gave up."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from memhooks_engine.core.files.changes import FileChange
from memhooks_engine.core.writing.locks import is_beside_hooks

_BETWEEN_PHRASES = re.compile(r"[\n,\[\]{}]|\b(?:query|name): ")
_DECORATION = " \t\r-*#'\"`"


class Holders:
    """When a file cannot be taken back, its holders must stay too: a backup, a move's target."""

    def __init__(self, files: Sequence[FileChange]) -> None:
        self._files = files
        self.found: dict[str, str] = {}  # each holder, and the file whose text it holds

    def add_those_of(self, staying: FileChange) -> None:
        givers = [staying]
        for giver in givers:
            clues = [("file", giver.name), ("copy", giver.before or "")]
            clues += [("phrase", lost) for lost in _only_in(giver.name, giver.before, giver.after)]
            for clue in clues:
                for holder in self._by_clue.pop(clue, ()):
                    if holder.name not in self.found and holder.name != giver.name:
                        self.found[holder.name] = giver.name
                        givers.append(holder)

    @cached_property
    def _by_clue(self) -> dict[tuple[str, str], list[FileChange]]:
        """`takes_from` names no backups and not every kind of move, so the texts are asked too."""
        index = defaultdict(list)
        for file in self._files:
            clues = [("file", giver) for giver in file.takes_from]
            clues += [("copy", file.after)] if file.before is None and file.after else []
            clues += [("phrase", gained) for gained in _only_in(file.name, file.after, file.before)]
            for clue in clues:
                index[clue].append(file)
        return index


def _only_in(name: str, text: str | None, other: str | None) -> set[str]:
    """Only hooks pass phrases to each other."""
    return _phrases(text or "") - _phrases(other or "") if is_beside_hooks(name) else set()


def _phrases(text: str) -> set[str]:
    """Values and lines of prose, less the indentation, quotes and keys that a move may respell."""
    phrases = (part.strip(_DECORATION) for part in _BETWEEN_PHRASES.split(text))
    return {phrase for phrase in phrases if phrase and not phrase.endswith(":")}
