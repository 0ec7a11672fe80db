"""What is wrong, in the whole repository, in the selected folder, or new in a change."""

import contextlib
import operator
from collections.abc import Callable, Hashable, Iterable

from textual.app import ComposeResult

from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.edits.hook_files import rename_title
from memhooks_engine.hooks.edits.repairs import repair_for
from memhooks_engine.live.overview import Overview, Problem, errors_first
from memhooks_engine.live.revision_view import RevisionView
from memhooks_tui.hooks.session import Session
from memhooks_tui.keys import key_of
from memhooks_tui.widgets.pane import Pane, Target
from memhooks_tui.widgets.problem_list import ProblemList
from memhooks_tui.widgets.row_list import ColumnTitles
from memhooks_tui.widgets.rows import Row, Span, paragraph, plain

_MAX_TRIED = 20_000  # In a longer hook, trying a fix just to name it would delay the key.


class CauseList(ProblemList):
    """Lists one row for each cause. Its item is the problem that the fix key acts on."""

    def __init__(self, fix_title: Callable[[Problem], str]) -> None:
        super().__init__(fix_title)
        self._overview = Overview([])
        self._by_cause: dict[Hashable, list[Problem]] = {}

    def show_problems(self, problems: Iterable[Problem], overview: Overview, if_none: Row) -> None:
        """List `problems`, which are those of the hooks in `overview`."""
        self._overview = overview
        self._by_cause = overview.by_cause(problems)
        groups = self._by_cause.values()
        # A finding of the audit brings its own fixes, so it goes before a plain diagnostic.
        items = [next((each for each in group if each.finding), group[0]) for group in groups]
        self.show(items or [if_none])

    def severity_of(self, item: Problem | Row | None) -> str:
        """The severity that an item's row shows, which is that of its cause's first problem."""
        if not isinstance(item, Problem):
            return ""
        return self._by_cause[self._overview.cause(item)][0].diagnostic.severity

    def first_of(self, severity: str) -> int | None:
        """The position of the first row of this severity."""
        rows = enumerate(self.items)
        return next((n for n, item in rows if self.severity_of(item) == severity), None)

    def draw(self, item: Problem | Row) -> Row:
        if isinstance(item, Row):
            return item
        group = self._by_cause[self._overview.cause(item)]
        row = super().draw(group[0])
        diagnostics = [problem.diagnostic for problem in group]
        if len(diagnostics) > 1 and self._overview.is_of_old_format(item):
            codes = ", ".join(dict.fromkeys(each.code for each in diagnostics))
            message = f"this hook has an old format, which causes {len(diagnostics):,} problems"
            return row._replace(more=[[message, (f" ({codes})", "muted")]])
        lines: list[list[Span]] = [[diagnostics[0].message]]
        for other in group[1:]:
            if not other.finding:  # A finding would only say the same in other words.
                lines.append([other.diagnostic.message])
            lines[-1].append((f" ({other.diagnostic.code})", "muted"))
        return row._replace(more=lines)

    def advice_for(self, problem: Problem) -> str:
        if self._overview.is_of_old_format(problem):
            return f"press {key_of('migrate')} to migrate it"
        return super().advice_for(problem)


class DiagnosticsPane(Pane):
    """Lists errors, warnings and findings: all of them, or those of the selected folder's chain.

    During a comparison it lists those that the change brings, or all of them.
    """

    NAME = "Diagnostics"
    rows: CauseList

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.rows = CauseList(self._fix_title)
        self._titles = ColumnTitles()
        self._titles.set_titles("  Rule  Folder:line:col")
        self._whole_repository = True
        self._only_new = True  # during a comparison
        self._shown_inputs: tuple[object, ...] = ()
        self._shown_scope: object = None

    def compose(self) -> ComposeResult:
        yield self._titles
        yield self.rows

    def toggle_scope(self) -> None:
        """Switch between all problems and the narrower list."""
        if self.session.comparison:
            self._only_new = not self._only_new
        else:
            self._whole_repository = not self._whole_repository
        self.update()

    def update(self) -> None:
        session = self.session
        comparison = session.comparison
        if not comparison:
            self._only_new = True  # The next comparison starts with its own problems again.
        inputs = session.overview, session.findings, comparison
        scope = self._only_new, None if self._whole_repository else session.folder
        if scope == self._shown_scope and all(map(operator.is_, inputs, self._shown_inputs)):
            return  # Grouping thousands of problems again would delay each key.
        self._shown_inputs = inputs
        self._shown_scope = scope

        if_none = paragraph("✔ No problems", "success")
        if comparison and self._only_new:
            problems = self._new_problems(comparison)
            self._name_scope("new", other="all problems")
            if_none = paragraph("✔ No new problems", "success")
        elif comparison or self._whole_repository:
            problems = self._all_problems()
            self._name_scope("all", other="only new ones" if comparison else "only this plan")
        else:
            problems = self._chain_problems()
            self._name_scope("this plan", other="all folders")
        if session.overview.scanning:
            if_none = paragraph("Checking…", "muted")
        self._titles.display = bool(problems)
        self.rows.show_problems(problems, session.overview, if_none)

    def _name_scope(self, shown: str, other: str) -> None:
        self.retitle(plain(f"{self.NAME}  {shown}"))
        self.resubtitle(f"{key_of('reach')}: {other}")

    def _findings(self) -> list[Problem]:
        return [Problem(each.owner, each.diagnostic, each) for each in self.session.findings.found]

    def _all_problems(self) -> list[Problem]:
        return self.session.overview.problems + self._findings()

    def _chain_problems(self) -> list[Problem]:
        """List the problems of the hooks that the selected folder inherits from, errors first."""
        chain = self.session.source.chain(self.session.folder)
        problems = errors_first(
            Problem(hook.folder, item) for hook in chain for item in hook.diagnostics
        )
        names = {hook.folder for hook in chain}
        return problems + [problem for problem in self._findings() if problem.folder in names]

    def _new_problems(self, comparison: RevisionView) -> list[Problem]:
        """List the problems that a change brings, with the fixes that the audit has for them."""
        on_disk = {(each.folder, each.diagnostic): each for each in self._findings()}
        new = ((each.folder, each.diagnostic) for each in comparison.summary.problems)
        return [on_disk.get(key, Problem(*key)) for key in new]

    @property
    def is_quiet(self) -> bool:
        """Whether no scope has anything to list."""
        session = self.session
        new = session.comparison and session.comparison.summary.problems
        return not (session.overview.problems or session.findings.found or new)

    @property
    def offers_fix(self) -> bool:
        problem = self.rows.selected
        return isinstance(problem, Problem) and bool(self.rows.fix_title(problem))

    def _fix_title(self, problem: Problem) -> str:
        """Say what the fix key would do for this problem; empty if nothing."""
        if problem.diagnostic.code == "MX008" and not self.session.read_only:
            return rename_title(self.session.source, problem.folder)
        hook = self.session.source.hook(problem.folder)
        if self.session.read_only or not hook or len(hook.text or "") > _MAX_TRIED:
            return ""
        if problem.finding:
            return "; or ".join(fix.title for fix in problem.finding.fixes)
        with contextlib.suppress(EngineError):
            if problem.diagnostic in hook.diagnostics and (
                repair := repair_for(hook, problem.diagnostic)
            ):
                return repair[0]
        return ""

    def target(self) -> Target:
        problem = self.rows.selected
        if not isinstance(problem, Problem):
            return Target(self.session.folder)
        return Target(problem.folder, problem.diagnostic.line or 1, problem.diagnostic.column or 1)
