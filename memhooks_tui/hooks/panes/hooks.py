"""The Hooks pane: the folders that have hooks, as a tree of inheritance."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widgets import Input

from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_tui.hooks.session import Session
from memhooks_tui.widgets.bars import budget_style
from memhooks_tui.widgets.inputs.line import LineInput
from memhooks_tui.widgets.pane import Pane
from memhooks_tui.widgets.row_list import ColumnTitles, RowList
from memhooks_tui.widgets.rows import Row, Span, label, plain

_UNFOLD_ALL_BELOW = 200


class Branch(NamedTuple):
    """One row of the tree."""

    folder: str
    parent: str
    depth: int
    unfolded: bool | None  # None for a leaf

    @property
    def indent(self) -> int:
        return min(self.depth, 3) + min(self.depth, 8)  # Deep chains have to fit a narrow pane.


class HookTree(RowList[Branch]):
    """Lists the hooks as a tree that folds and filters, or by their share of the budget."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "fold", show=False, priority=True)]

    @dataclass
    class FolderSelected(Message):
        pass

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.filter = ""
        self.by_budget = False
        self._unfolded: dict[str, bool] = {}

    def reveal(self) -> None:
        """Unfold down to the selected folder, and keep that listed."""
        self._unfolded |= dict.fromkeys(folders.lineage(self.session.folder)[:-1], True)
        self.rebuild()

    def rebuild(self) -> None:
        """List the visible branches again, keeping the cursor on the selected folder."""
        overview = self.session.overview
        selected = self.session.folder
        if self.by_budget and overview.hooks:
            names = sorted(overview.hooks, key=self.session.context_length, reverse=True)
            listed = [name for name in names if name == selected or self._is_match(name)]
            self.show([Branch(name, folders.ROOT, 0, None) for name in listed], selected)
            return
        children = dict(overview.children)
        hookless = {selected, self.session.tree.location.folder}
        hookless |= self.session.comparison.causes.keys() if self.session.comparison else set()
        for folder in hookless - overview.hooks.keys() - {folders.ROOT}:
            siblings = [*children.get(overview.parent(folder), ()), folder]
            children[overview.parent(folder)] = sorted(siblings, key=folders.tree_order)
        matches = self._matches() if self.filter else None
        small = len(overview.hooks) <= _UNFOLD_ALL_BELOW
        branches = []
        pending = [(folders.ROOT, folders.ROOT, 0)]
        while pending:
            folder, parent, depth = pending.pop()
            below = children.get(folder, ())
            if matches is not None:
                below = [name for name in below if name in matches]
            unfolded = matches is not None or self._unfolded.get(folder, small or not depth)
            branches.append(Branch(folder, parent, depth, unfolded if below else None))
            if unfolded:
                pending += [(name, folder, depth + 1) for name in reversed(below)]
        self.show(branches, selected)

    def _is_match(self, folder: str) -> bool:
        return self.filter.casefold() in folder.casefold()

    def _matches(self) -> set[str]:
        """The folders that match the filter, and those above them."""
        shown: set[str] = set()
        for folder in filter(self._is_match, self.session.overview.hooks):
            while folder not in shown:
                shown.add(folder)
                folder = folders.parent(folder)
        return shown

    def apply_filter(self, text: str) -> int:
        """Show only the folders that contain `text`, and return how many match."""
        self.filter = text
        self.reveal()
        found = [n for n, item in enumerate(self.items) if text and self._is_match(item.folder)]
        if found:
            self.go_to(self.cursor if self._is_match(self.session.folder) else found[0])
        self.cursor_moved()
        return len(found)

    def draw(self, item: Branch) -> Row:
        overview = self.session.overview
        folder = item.folder
        hook = overview.hooks.get(folder)
        name = label(folders.below(item.parent, folder))
        dimmed = hook is None or not self._is_match(folder)
        body: list[Span] = [(name, "muted" if dimmed else "")]
        tail: list[Span] = []
        if (comparison := self.session.comparison) and folder in comparison.causes:
            tail.append(("Δ ", "accent strong"))
        elif comparison and (
            folder in comparison.effects
            or (
                item.unfolded is False
                and any(folders.contains(folder, cause) for cause in comparison.causes)
            )
        ):
            tail.append(("~ ", "accent"))
        if hook and not hook.inherits:
            tail.append(("✂ ", "accent"))
        if folder in overview.legacy:
            tail.append(("old ", "warning"))
        errors = len(hook.errors) if hook else 0
        warnings = len(hook.diagnostics) - errors if hook else 0
        if item.unfolded is False:
            errors = overview.errors_below[folder]
            warnings = overview.warnings_below[folder]
        tail += [(f"✖{errors} ", "error")] if errors else []
        tail += [(f"⚠{warnings} ", "warning")] if warnings and folder not in overview.legacy else []
        tail.append((f"{len(hook.queries) if hook else '–':>4}", "muted"))
        if length := self.session.context_length(folder):
            share = length / self.session.budget.cap
            tail.append((f"{share:>7.0%}", budget_style(share)))
        else:
            tail.append((f"{'–':>7}", "muted"))
        arrow = {True: "▾ ", False: "▸ ", None: "  "}[item.unfolded]
        return Row(body, [" " * item.indent, (arrow, "muted")], tail)

    def key_of(self, item: Branch) -> Hashable:
        return item.folder

    def cursor_moved(self) -> None:
        if self.selected and self.selected.folder != self.session.folder:
            self.session.folder = self.selected.folder
            self.screen.post_message(self.FolderSelected())

    def clicked(self, column: int, twice: bool) -> None:
        if self.selected and (twice or column <= self.selected.indent + 2):
            self.action_fold()

    def action_fold(self) -> None:
        if self.selected and self.selected.unfolded is not None:
            self._unfolded[self.selected.folder] = not self.selected.unfolded
            self.rebuild()

    def step(self, direction: int) -> bool:
        """Unfold, or fold and then go up. Says whether there was anything to do."""
        branch = self.selected
        if branch and not self.filter and branch.unfolded is (direction < 0):
            self.action_fold()
        elif branch and direction < 0 and not self.by_budget:
            self.go_to([item.folder for item in self.items].index(branch.parent))
        else:
            return False
        return True


class HooksPane(Pane):
    """The tree, below its filter box."""

    NAME = "Hooks"
    rows: HookTree

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.rows = HookTree(session)
        self.search = LineInput(placeholder="filter folders", compact=True, id="filter")
        self.search.display = False

    def compose(self) -> ComposeResult:
        titles = ColumnTitles()
        titles.set_titles("Folder", "Problems Cues Budget")
        yield self.search
        yield titles
        yield self.rows

    def on_mount(self) -> None:
        self.rows.reveal()

    def update(self) -> None:
        self.rows.rebuild()

    def toggle_order(self) -> None:
        self.rows.by_budget = not self.rows.by_budget
        self.retitle(plain("Hooks  largest plan first" if self.rows.by_budget else self.NAME))
        self.rows.reveal()
        if self.rows.by_budget:
            self.rows.go_to(0)
            self.rows.cursor_moved()

    def start_filter(self) -> None:
        self.search.display = True
        self.screen.set_focus(self.search)

    def on_input_changed(self, event: Input.Changed) -> None:
        count = self.rows.apply_filter(event.value)
        self.border_subtitle = counted(count, "match", "matches") if event.value else ""

    def clear(self) -> None:
        self.search.value = ""
        self.screen.set_focus(self.rows)
        self.search.display = False
