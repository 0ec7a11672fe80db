"""The summary of a comparison: risks, then other changes, then new problems."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.hooks.audit.problem_changes import ProblemChange
from memhooks_engine.hooks.review.entries import Entry
from memhooks_engine.hooks.review.summary import NEW_PROBLEMS
from memhooks_engine.live.revision_view import RevisionView
from memhooks_tui.hooks.panes.diagnostics import problem_row
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.fitted import Fitted
from memhooks_tui.widgets.rows import Row, Span, heading, label, paragraph

_SIGN_STYLES = {"+": "success", "-": "error", "~": "warning", "✔": "success"}


class SummaryList(Fitted[Row | Entry | ProblemChange]):
    def can_select(self, item: Row | Entry | ProblemChange) -> bool:
        return not isinstance(item, Row) or bool(item.band)

    def draw(self, item: Row | Entry | ProblemChange) -> Row:
        if isinstance(item, ProblemChange):
            return problem_row(item.diagnostic, item.diagnostic.place(label(item.folder)))
        if isinstance(item, Row):
            return item
        sign = "!" if item.is_risk else item.sign
        style = "error strong" if item.is_risk else _SIGN_STYLES.get(sign, "muted")
        body: list[Span] = [(item.title.replace("`", ""), style)]
        body += [f"  {item.text}"] if item.text else []
        body += [(f"  {item.detail}", "muted")] if item.detail else []
        if not item.is_placed:
            return Row(body, [(f"{sign} ", style)], lines=4)
        body += [(f"  [{item.plans}]", "muted")] if item.plans else []
        return Row(body, [(f"{sign} ", style)], [(f" {label(item.folder)}", "accent")], lines=4)


def _items(view: RevisionView) -> Iterator[Row | Entry | ProblemChange]:
    summary = view.summary
    yield paragraph(summary.headline, "strong")
    yield from (paragraph(f"⚠ {text}", "warning") for text in (*view.warnings, *summary.caveats))
    for title, entries in summary.sections:
        yield heading(title, gap=False)
        for entry in entries:
            yield entry
            for line in entry.diff:
                style, band = _SIGN_STYLES[line[0]], "added" if line[0] == "+" else "removed"
                yield Row([(line[2:], style)], [(f"  {line[0]} ", style)], lines=12, band=band)
    if summary.problems:
        yield heading(NEW_PROBLEMS, gap=False)
        yield from summary.problems


class SummaryScreen(Dialog[Entry | ProblemChange]):
    AUTO_FOCUS = "SummaryList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "go", "Show in the plan", priority=True),
        Binding("escape", "cancel", "Close", priority=True),
        Binding("n", "go", show=False, priority=True),
        Binding("q", "cancel", show=False, priority=True),
    ]

    def __init__(self, view: RevisionView) -> None:
        super().__init__(f"Changes: {view.revisions}")
        self._list = SummaryList()
        self._list.show(list(_items(view)))

    def contents(self) -> ComposeResult:
        yield self._list

    def on_row_list_opened(self) -> None:
        self.action_go()

    def action_go(self) -> None:
        """A sentence of guidance stands for the entry above it."""
        above = reversed(self._list.items[: self._list.cursor + 1])
        self.finish(next((item for item in above if not isinstance(item, Row)), None))
