"""The dialog that sums up a comparison: risks, then other changes, then new problems."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from memhooks_engine.hooks.audit.problem_changes import ProblemChange
from memhooks_engine.hooks.review.summary import NEW_PROBLEMS
from memhooks_engine.hooks.review.summary_entry import SummaryEntry, TextLine
from memhooks_engine.hooks.review.text_changes import reveal_invisible
from memhooks_engine.live.revision_view import RevisionView
from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.widgets.problem_list import problem_row
from memhooks_tui.widgets.row_list import FittedList
from memhooks_tui.widgets.rows import Row, heading, label, paragraph

_SIGN_STYLES = {"+": "success", "-": "error", "~": "warning", "✔": "success"}
_RUN_STYLES = {"kept": "muted", "removed": "error", "added": "success strong"}
_BANDS = {"+": "added", "-": "removed"}
# A list scrolls by whole rows, so a long text is spread over several, each lower than a screen.
_ROW_LENGTH = 400

Styled = tuple[str, str]  # a text, and the names of its styles


class SummaryItem(NamedTuple):
    """One row of the summary."""

    row: Row
    target: SummaryEntry | ProblemChange | None = None  # what Enter shows; a heading has none


class SummaryList(FittedList[SummaryItem]):
    def can_select(self, item: SummaryItem) -> bool:
        return item.target is not None

    def draw(self, item: SummaryItem) -> Row:
        return item.row


def _items(view: RevisionView) -> Iterator[SummaryItem]:
    summary = view.summary
    yield SummaryItem(paragraph(summary.headline, "strong"))
    if view.note:
        yield SummaryItem(paragraph(view.note.words(str)))
    yield from (SummaryItem(paragraph(f"⚠ {text}", "warning")) for text in view.warnings)
    yield from (SummaryItem(paragraph(text, "muted")) for text in summary.caveats)
    for title, entries in summary.sections:
        yield SummaryItem(heading(title, gap=False))
        for entry in entries:
            yield from (SummaryItem(row, entry) for row in _entry_rows(entry))
    if summary.problems:
        yield SummaryItem(heading(NEW_PROBLEMS, gap=False))
    for problem in summary.problems:
        place = problem.diagnostic.place(label(problem.folder))
        yield SummaryItem(problem_row(problem.diagnostic, place), problem)


def _entry_rows(entry: SummaryEntry) -> Iterator[Row]:
    sign = "!" if entry.is_risk else entry.sign
    style = "error strong" if entry.is_risk else _SIGN_STYLES.get(sign, "muted")
    body = [(entry.title.replace("`", ""), style)]
    if entry.text:
        body.append((f"  {entry.text}", ""))
    if entry.detail:
        body.append((f"  {entry.detail}", "muted"))
    if entry.is_about_one_hook and entry.affected_label:
        body.append((f"  [{entry.affected_label}]", "muted"))
    first, *rest = _rows(body, (f"{sign} ", style))
    if entry.is_about_one_hook:
        first = first._replace(tail=[(f" {label(entry.folder)}", "accent")])
    yield from (first, *rest)
    for line in entry.lines():
        yield from _line_rows(line)


def _line_rows(line: TextLine) -> list[Row]:
    style = _SIGN_STYLES[line.sign]
    body = [(line.text, style)]
    if line.sign == "~":
        body = [(run.marked, _RUN_STYLES[run.change]) for run in line.runs]
    return _rows(body, (f"  {line.sign} ", style), _BANDS.get(line.sign, ""))


def _rows(body: Iterable[Styled], lead: Styled, band: str = "") -> list[Row]:
    """As many rows as it takes to show `body` whole. Only the first has the `lead`."""
    parts: list[list[Styled]] = [[]]
    length = 0
    for text, style in body:
        for word in re.findall(rf"\S{{1,{_ROW_LENGTH}}}|\s", reveal_invisible(text)):
            if length + len(word) > _ROW_LENGTH:
                parts.append([])
                length = 0
            parts[-1].append((word, style))
            length += len(word)
    indent = " " * len(lead[0])
    return [
        Row(part, [indent if number else lead], lines=_ROW_LENGTH, band=band)
        for number, part in enumerate(parts)
    ]


class SummaryScreen(Dialog[SummaryEntry | ProblemChange]):
    """Lists the summary, and answers with the entry or problem that Enter was pressed on."""

    AUTO_FOCUS = "SummaryList"
    TERMS = {
        "!": "A risk: look at it before you merge",
        "+ - ~ =": "Gained, lost, changed and moved",
        "api": "On the right: the folder whose hook causes the change",
        "in 3 folders": "How many folders' plans it reaches",
        "plan": "All that an agent gets in a folder, from its hook and those above",
        "merge base": "The commit at which this branch left the other",
    }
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
        selected = self._list.selected
        self.finish(selected.target if selected else None)
