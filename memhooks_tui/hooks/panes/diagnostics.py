"""What is wrong, in the selected chain or in the whole repository."""

import contextlib

from textual.app import ComposeResult

from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.edits.hook_files import rename_title
from memhooks_engine.hooks.edits.repairs import repair_for
from memhooks_engine.live.overview import Problem
from memhooks_tui.hooks.session import Session
from memhooks_tui.keys import key_of
from memhooks_tui.widgets.pane import Pane, Target
from memhooks_tui.widgets.problem_list import ProblemList
from memhooks_tui.widgets.rows import paragraph

_MAX_TRIED = 20_000  # In a longer hook, trying a fix just to name it would delay the key.


class DiagnosticsPane(Pane):
    """Lists errors, warnings and findings, of the repository or of the selected chain."""

    NAME = "Diagnostics"
    rows: ProblemList

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.rows = ProblemList(self._fix_title)
        self.whole_repository = True
        self._shown: tuple[object, ...] = (None,)

    def compose(self) -> ComposeResult:
        yield self.rows

    def update(self) -> None:
        session = self.session
        whole = self.whole_repository
        state = id(session.overview), id(session.findings), whole or session.folder
        if state == self._shown[0]:
            return
        self._shown = state, session.overview, session.findings  # Kept alive, so the ids stay true.
        problems = session.overview.problems
        findings = session.findings.found
        if not whole:
            chain = session.source.chain(session.folder)
            problems = [Problem(hook.folder, item) for hook in chain for item in hook.diagnostics]
            problems.sort(key=lambda problem: problem.diagnostic.severity != "error")
            names = {hook.folder for hook in chain}
            findings = [finding for finding in findings if finding.owner in names]
        key = key_of("reach")
        self.resubtitle(f"repository · {key}: chain" if whole else f"chain · {key}: repository")
        calm = ("Checking…", "muted") if session.overview.scanning else ("✔ No problems", "success")
        notes = [Problem(finding.owner, finding.diagnostic, finding) for finding in findings]
        self.rows.show(problems + notes or [paragraph(*calm)])

    @property
    def is_quiet(self) -> bool:
        return not (self.session.overview.problems or self.session.findings.found)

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
