"""What is wrong, in the whole repository, in the selected folder, or new in a change."""

import contextlib
from collections.abc import Callable, Hashable, Iterable, Set

from textual.app import ComposeResult

from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.edits.hook_files import rename_title
from memhooks_engine.hooks.edits.repairs import LEGACY_CODES, repair_for
from memhooks_engine.live.overview import Problem
from memhooks_engine.live.revision_view import RevisionView
from memhooks_tui.hooks.session import Session
from memhooks_tui.keys import key_of
from memhooks_tui.widgets.pane import Pane, Target
from memhooks_tui.widgets.problem_list import ProblemList
from memhooks_tui.widgets.row_list import ColumnTitles
from memhooks_tui.widgets.rows import Row, Spans, paragraph, plain

_MAX_TRIED = 20_000  # In a longer hook, trying a fix just to name it would delay the key.
# Rules that report one mistake twice if they point at the same place.
_SHARED_CAUSES = {
    "MH003": "misspelt `query`",
    "MH005": "misspelt `query`",
    "MH010": "repeated cue",
    "MX104": "repeated cue",
}


class CauseList(ProblemList):
    """Lists one row for each cause. Its item is the problem that the fix key acts on."""

    def __init__(self, fix_title: Callable[[Problem], str]) -> None:
        super().__init__(fix_title)
        self._legacy: Set[str] = set()
        self._by_cause: dict[Hashable, list[Problem]] = {}

    def show_problems(self, problems: Iterable[Problem], legacy: Set[str], if_none: Row) -> None:
        """List `problems`. `legacy` has the folders whose hooks need migrating."""
        self._legacy = legacy
        self._by_cause = {}
        for problem in problems:
            self._by_cause.setdefault(self._cause(problem), []).append(problem)
        groups = self._by_cause.values()
        # A finding of the audit brings its own fixes, so it goes before a plain diagnostic.
        items = [next((each for each in group if each.finding), group[0]) for group in groups]
        self.show(items or [if_none])

    def _is_old_format(self, problem: Problem) -> bool:
        return problem.folder in self._legacy and problem.diagnostic.code in LEGACY_CODES

    def _cause(self, problem: Problem) -> Hashable:
        """Return a key that the problems of one cause share."""
        diagnostic = problem.diagnostic
        if self._is_old_format(problem):
            return problem.folder
        if cause := _SHARED_CAUSES.get(diagnostic.code):
            return problem.folder, cause, diagnostic.line, diagnostic.column
        return problem.folder, diagnostic

    def draw(self, item: Problem | Row) -> Row:
        if isinstance(item, Row):
            return item
        group = self._by_cause[self._cause(item)]
        row = super().draw(group[0])
        diagnostics = [problem.diagnostic for problem in group]
        if len(diagnostics) > 1 and self._is_old_format(item):
            codes = ", ".join(dict.fromkeys(each.code for each in diagnostics))
            message = f"this hook has an old format, which causes {len(diagnostics):,} problems"
            return row._replace(more=[[message, (f" ({codes})", "muted")]])
        others: list[Spans] = [
            [each.message, (f" ({each.code})", "muted")] for each in diagnostics[1:]
        ]
        return row._replace(more=[*row.more, *others])

    def advice_for(self, problem: Problem) -> str:
        if self._is_old_format(problem):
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
        self._titles.set_titles("  Rule  Folder:line:column")
        self._whole_repository = True
        self._only_new = True  # during a comparison
        self._shown: tuple[object, ...] = (None,)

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
        state = *map(id, inputs), self._only_new, self._whole_repository or session.folder
        if state == self._shown[0]:
            return
        self._shown = state, inputs  # Kept alive, so the ids stay true.

        if_none = paragraph("✔ No problems", "success")
        if comparison and self._only_new:
            problems = self._new_problems(comparison)
            self._name_scope("new problems", other="all problems")
            if_none = paragraph("✔ No new problems", "success")
        elif comparison or self._whole_repository:
            problems = self._all_problems()
            self._name_scope(
                "all folders", other="only new ones" if comparison else "only this folder"
            )
        else:
            problems = self._chain_problems()
            self._name_scope("here and above", other="all folders")
        if session.overview.scanning:
            if_none = paragraph("Checking…", "muted")
        self._titles.display = bool(problems)
        self.rows.show_problems(problems, session.overview.legacy, if_none)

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
        problems = [Problem(hook.folder, item) for hook in chain for item in hook.diagnostics]
        problems.sort(key=lambda problem: problem.diagnostic.severity != "error")
        names = {hook.folder for hook in chain}
        return problems + [problem for problem in self._findings() if problem.folder in names]

    def _new_problems(self, comparison: RevisionView) -> list[Problem]:
        """List the problems that a change brings, with the fixes that the audit has for them."""
        on_disk = {(each.folder, each.diagnostic): each for each in self._findings()}
        new = ((each.folder, each.diagnostic) for each in comparison.summary.problems)
        return [on_disk.get(key, Problem(*key)) for key in new]

    @property
    def is_quiet(self) -> bool:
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
