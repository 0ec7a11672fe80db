"""What is open and what is selected, apart from any widget."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.resolver import Plan, Resolver
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.sources import HookSource, WorkingTree
from memhooks_engine.live.auditor import Findings
from memhooks_engine.live.consequences import consequences
from memhooks_engine.live.model_download import ModelDownload
from memhooks_engine.live.overview import Overview
from memhooks_engine.live.recall import LiveRecall
from memhooks_engine.live.repository import LiveRepository
from memhooks_engine.live.revision_view import RevisionView
from memhooks_tui.hooks.consequence_rows import consequence_rows
from memhooks_tui.opening import LaunchOptions
from memhooks_tui.widgets.rows import Row, label

_NO_FINDINGS = Findings([], {})


class Session:
    """The open repository, and the person's selection, marks, roles and comparison.

    `overview`, `findings` and `source` are what the panes show, which may be a revision. The
    `working_` attributes are always those of the files on disk.
    """

    def __init__(self, options: LaunchOptions) -> None:
        location = options.location
        self.tree = WorkingTree(location)
        self.live = LiveRepository(self.tree)
        self.download = ModelDownload(
            lambda status: self.live.publish(status), self.live.auditor.compare_again
        )
        self.folder = location.folder
        self.file = folders.relative(location.root, location.target)  # the target, if it is a file
        self.roles: list[str] = []
        self.marks: dict[Ref, None] = {}  # in the order of marking
        self.revisions = options.revisions  # what plans are being compared with
        self.comparison: RevisionView | None = None
        self.working_overview = Overview(self.tree.chain(self.folder), scanning=True)
        self.working_findings = Findings([], {})
        self.recall = LiveRecall(location.root, options.memories, self.live.pace)
        self.selected_memory: str | None = None
        self.forbids_writing = options.read_only
        self.is_demo = options.is_demo
        self.connected_agents: list[str] | None = None  # their titles, once they are known
        self.has_written = False
        self.is_closed = False
        self._resolver = Resolver(self.tree)

    @property
    def budget(self) -> Budget:
        return self.live.auditor.budget

    @budget.setter
    def budget(self, budget: Budget) -> None:
        self.live.auditor.measure_with(budget)

    @property
    def shows_history(self) -> bool:
        """Whether the panes show a revision and not the working tree."""
        return bool(self.comparison and self.comparison.overview)

    @property
    def read_only(self) -> bool:
        return self.forbids_writing or self.shows_history

    @property
    def source(self) -> HookSource:
        return self.comparison.diff.after if self.comparison and self.shows_history else self.tree

    @property
    def overview(self) -> Overview:
        return (self.comparison and self.comparison.overview) or self.working_overview

    @property
    def findings(self) -> Findings:
        return _NO_FINDINGS if self.shows_history else self.working_findings

    @property
    def target(self) -> str:
        """The selected folder, or the file in it that was asked for."""
        if self.file and self.file != self.folder and folders.parent(self.file) == self.folder:
            return self.file
        return self.folder

    def close(self) -> None:
        self.is_closed = True
        self.live.stop()
        self.recall.stop()

    def snapshot(self) -> WorkingTree:
        return self.live.snapshot()

    def refresh(self, names: Iterable[str]) -> None:
        self.has_written = True
        self.live.pace.end_pause()
        self.live.refresh(names)

    def consequences(self, state: WorkingTree, change: Change) -> Iterator[list[Row]]:
        return map(consequence_rows, consequences(state, change, self.budget, self.live.pace))

    def plan(self) -> Plan:
        """Resolve the plan of the selected folder."""
        return self._resolver.of_chain(self.source.chain(self.folder))

    def context_length(self, folder: str) -> int:
        """Return the size of a folder's plan: zero until it is measured, or if it fails."""
        result = self.findings.results.get(folder)
        return result.context_length if result else 0

    def place(self, hook: Hook, offset: int) -> str:
        """A short name for a line of a hook, as seen from the selected folder."""
        is_here = hook.folder == self.folder and hook.folder != folders.ROOT
        where = "here" if is_here else label(hook.folder)
        return f"{where}:{hook.lines.number(offset)}"
