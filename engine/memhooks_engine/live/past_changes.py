"""The journal as something to read: its changes, and what each did to the plans."""

import contextlib
from collections.abc import Iterator, Mapping
from functools import cached_property

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.writing.journal import Journal, JournalEntry
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.sources import Pending, WorkingTree
from memhooks_engine.live.consequences import Consequences, consequences
from memhooks_engine.live.pacing import Pace


class PastChange:
    """A journal entry as the history screen lists and searches it."""

    def __init__(self, root: str, entry: JournalEntry) -> None:
        self.root = root
        self.entry = entry
        self.title, self.file_count = entry.summary()

    @cached_property
    def _words(self) -> str:
        """Its title, actor and files, and the lines that it added or removed."""
        parts = [self.title, self.entry.actor, self.entry.state]
        with contextlib.suppress(EngineError):
            for file in self.entry.change(self.root).files:
                old, new = (set((text or "").splitlines()) for text in (file.before, file.after))
                parts += [file.name, *old ^ new]
        return "\n".join(parts).casefold()

    def mentions(self, typed: str) -> bool:
        return all(word in self._words for word in typed.casefold().split())


def past_changes(
    root: str, known: Mapping[JournalEntry, PastChange]
) -> dict[JournalEntry, PastChange]:
    """List a root's changes, newest first. Those that are `known` are not read again."""
    return {entry: known.get(entry) or PastChange(root, entry) for entry in Journal(root).entries()}


def past_consequences(
    tree: WorkingTree, change: Change, budget: Budget, pace: Pace
) -> Iterator[Consequences]:
    """What a change did to its files as they were, among the other hooks as they are now."""
    reverse = change._replace(files=tuple(file.reverse() for file in change.files))
    return consequences(Pending.after(tree, reverse), change, budget, pace)
