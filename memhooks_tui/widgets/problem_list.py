"""A list of diagnostics and findings, in which the selected one shows its fix or advice."""

from collections.abc import Callable, Hashable

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.live.overview import Problem
from memhooks_tui.keys import actions_of, key_of, with_key
from memhooks_tui.widgets.row_list import RowList
from memhooks_tui.widgets.rows import Row, Spans, label

MARKS = {"error": ("✖", "error"), "warning": ("⚠", "warning"), "note": ("◆", "accent")}


def problem_row(diagnostic: Diagnostic, where: str) -> Row:
    mark, style = MARKS[diagnostic.severity]
    body = [(f"{diagnostic.code} ", f"{style} strong"), (where, "muted")]
    return Row(body, [(f"{mark} ", style)], lines=5, more=[[diagnostic.message]])


class ProblemList(RowList[Problem | Row]):
    """Lists problems. `fix_title` says what the action `fix_action` would do for one."""

    def __init__(
        self,
        fix_title: Callable[[Problem], str] = lambda problem: "",
        name_of: Callable[[str], str] = label,
        fix_action: str = "fix",
    ) -> None:
        super().__init__()
        self.fix_title = fix_title
        self._name_of = name_of
        self._fix_action = fix_action

    def draw(self, item: Problem | Row) -> Row:
        if isinstance(item, Row):
            return item
        return problem_row(item.diagnostic, item.diagnostic.place(self._name_of(item.folder)))

    def draw_selected(self, item: Problem | Row) -> Row:
        row = self.draw(item)
        if not isinstance(item, Problem):
            return row
        help = self.advice_for(item)
        advice: list[Spans] = [[(help, "muted")]] if help else []
        if title := self.has_focus and self.fix_title(item):
            advice = [[(f"{key_of(self._fix_action)} ", "accent strong"), (title, "accent")]]
        more = [*row.more, *advice]
        # In a short list the message gives way, so that the fix below it stays in view.
        lines = min(row.lines, max((self.size.height - 1) // len(more), 1))
        return row._replace(more=more, lines=lines)

    def advice_for(self, problem: Problem) -> str:
        """Say what to do about a problem that has no automatic fix."""
        diagnostic = problem.diagnostic
        return with_key(diagnostic.help, diagnostic.remedy, actions_of(type(self.screen)))

    def on_focus(self) -> None:
        self.redraw()

    def key_of(self, item: Problem | Row) -> Hashable:
        return None if isinstance(item, Row) else (item.folder, item.diagnostic.identity)

    def can_select(self, item: Problem | Row) -> bool:
        return isinstance(item, Problem)
