"""The Hooks pane: the folders that have hooks, as a tree of inheritance."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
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

_UNFOLD_ALL_BELOW = 200  # hooks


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
        else:
            self.show(list(self._visible_branches()), selected)

    def _visible_branches(self) -> Iterator[Branch]:
        """Walk the tree from the root, leaving out what is folded away or filtered out."""
        children = self._children()
        matches = self._matches() if self.filter else None
        is_small = len(self.session.overview.hooks) <= _UNFOLD_ALL_BELOW
        pending = [(folders.ROOT, folders.ROOT, 0)]
        while pending:
            folder, parent, depth = pending.pop()
            below = children.get(folder, ())
            unfolded = self._unfolded.get(folder, is_small or depth == 0)
            if matches is not None:
                below = [name for name in below if name in matches]
                unfolded = True
            yield Branch(folder, parent, depth, unfolded if below else None)
            if unfolded:
                pending += [(name, folder, depth + 1) for name in reversed(below)]

    def _children(self) -> dict[str, Sequence[str]]:
        """Nest the hooks, and add the folders without one that are selected or have lost it."""
        session = self.session
        overview = session.overview
        children: dict[str, Sequence[str]] = dict(overview.children)
        wanted = {session.folder, session.tree.location.folder}
        if session.comparison:
            wanted.update(session.comparison.causes)
        for folder in wanted - overview.hooks.keys() - {folders.ROOT}:
            parent = overview.parent(folder)
            children[parent] = sorted([*children.get(parent, ()), folder], key=folders.tree_order)
        return children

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
        folder = item.folder
        name = label(folders.below(item.parent, folder))
        is_dimmed = folder not in self.session.overview.hooks or not self._is_match(folder)
        arrow = {True: "▾ ", False: "▸ ", None: "  "}[item.unfolded]
        return Row(
            [(name, "muted" if is_dimmed else "")],
            lead=[" " * item.indent, (arrow, "muted"), *self._change_mark(item)],
            tail=[*self._problem_marks(item), *self._figures(folder)],
        )

    def _change_mark(self, item: Branch) -> Iterator[Span]:
        """During a comparison, mark a hook that changed, or a folder that the change reaches."""
        comparison = self.session.comparison
        if not comparison:
            return
        hides_a_change = item.unfolded is False and any(
            folders.contains(item.folder, cause) for cause in comparison.causes
        )
        if item.folder in comparison.causes:
            yield "Δ ", "accent strong"
        elif item.folder in comparison.effects or hides_a_change:
            yield "~ ", "accent"

    def _problem_marks(self, item: Branch) -> Iterator[Span]:
        """Fill the Problems column. A folded branch counts the problems below it too."""
        overview = self.session.overview
        folder = item.folder
        hook = overview.hooks.get(folder)
        if hook and not hook.inherits:
            yield "✂ ", "accent"
        if folder in overview.legacy:
            yield "old ", "warning"
        is_folded = item.unfolded is False
        if errors := (overview.errors_below if is_folded else overview.errors)[folder]:
            yield f"✖{errors} ", "error"
        if warnings := (overview.warnings_below if is_folded else overview.warnings)[folder]:
            yield f"⚠{warnings} ", "warning"

    def _figures(self, folder: str) -> Iterator[Span]:
        """Fill the columns Cues and Budget."""
        hook = self.session.overview.hooks.get(folder)
        # An error may hide any of a hook's cues, so that a count would be a guess.
        yield f"{len(hook.queries) if hook and not hook.errors else '–':>4}", "muted"
        if size := self.session.context_length(folder):
            share = size / self.session.budget.cap
            yield f"{share:>7.0%}", budget_style(share)
        else:
            yield f"{'–':>7}", "muted"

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
        if not self.rows.filter:
            self._show_legend()

    def _show_legend(self) -> None:
        self.resubtitle("Δ changed  ~ inherits a change" if self.session.comparison else "")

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
        if event.value:
            self.resubtitle(counted(count, "match", "matches"))
        else:
            self._show_legend()

    def clear(self) -> None:
        self.search.value = ""
        self.screen.set_focus(self.rows)
        self.search.display = False
