"""Preparing a whole migration in the background, for one set of choices."""

import threading

from memhooks_engine.agents.budgets import budget_for_root
from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.hooks.migration.decisions import Choices
from memhooks_engine.hooks.migration.migrator import Migrator, Outcome, change_for, with_chains
from memhooks_engine.hooks.migration.report import root_advice
from memhooks_engine.hooks.migration.v1 import generation
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.live.repository import LiveRepository


class MigrationRun:
    """Migrates every hook in memory, to show and then write. Not for the interface's thread."""

    def __init__(self, live: LiveRepository, choices: Choices) -> None:
        self.source = live.snapshot()
        self.outcomes: dict[str, Outcome] = {}
        self._hooks = list(self.source.hooks())
        self.old = {hook.folder for hook in self._hooks if generation(hook)}
        # An unreadable hook is listed too, since the old ones below it may have to wait for it.
        listed = [hook.folder for hook in self._hooks if hook.folder in self.old or not hook.parsed]
        # For each of those hooks, the ones at and below it. They are ticked together.
        self.subtrees: dict[str, list[str]] = {folder: [] for folder in listed}
        for folder in listed:
            for above in self.subtrees.keys() & folders.lineage(folder):
                self.subtrees[above].append(folder)
        self.advice = list(root_advice(self.source))
        self._choices = choices
        self._pace = live.pace
        self._finished = threading.Event()
        self._usable = True

    def cancel(self) -> None:
        self._usable = False
        self._finished.set()

    def prepare_all(self) -> None:
        """Work out every hook's outcome, unless it is cancelled first."""
        migrator = Migrator(self.source, self._choices, budget_for_root(self.source.root))
        try:
            for hook in self._hooks:
                self._pace.yield_to_ui()
                if self._finished.is_set():
                    return
                self.outcomes[hook.folder] = migrator.outcome(hook.folder)
        finally:
            self._finished.set()

    def progress(self) -> str:
        """Say how far it has come or, at the end, how many plans change."""
        if len(self.outcomes) < len(self._hooks):
            doing = "stopped at" if self._finished.is_set() else "preparing"
            return f"{doing} {len(self.outcomes):,} of {len(self._hooks):,}"
        different = sum(bool(outcome.differences) for outcome in self.outcomes.values())
        parts = [f"{len(self.damaged()):,} to repair first"] if self.damaged() else []
        plans = (
            counted(different, "plan changes", "plans change") if different else "no plan changes"
        )
        return " · ".join([*parts, f"{plans} in meaning"])

    def damaged(self) -> set[str]:
        """The hooks that stay as they are until someone repairs them, or one above them."""
        outcomes = filter(None, map(self.outcomes.get, self.subtrees))
        return {outcome.folder for outcome in outcomes if outcome.problem}

    def change(self, source: WorkingTree, chosen: list[str], choices: Choices) -> Change:
        """Build the change for the `chosen` hooks.

        What was prepared is used once, and only while no hook and no choice has changed.
        """
        names = sorted(with_chains(source, chosen), key=folders.tree_order)
        if choices is self._choices and list(source.hooks()) == self._hooks:
            self._finished.wait()
            usable = self._usable
            self._usable = False
            if usable and self.outcomes.keys() >= set(names):
                return change_for(source, map(self.outcomes.__getitem__, names))
        return change_for(source, Migrator(source, choices).outcomes(names))
