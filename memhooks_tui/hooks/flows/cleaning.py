"""Opening the review or a migration, and fixing the selected problem."""

import asyncio
from functools import partial

from memhooks_engine.agents.setup.registry import prepare_cleanup
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.merging.conflicts import Answers
from memhooks_engine.hooks.audit.groups import OPPOSITE, SAME
from memhooks_engine.hooks.edits import repairs
from memhooks_engine.hooks.merging.resolving import resolution_of, resolve_hook, sides_of_merge
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_engine.live.overview import Problem
from memhooks_tui.hooks.panes.plan_entries import PlanError
from memhooks_tui.hooks.pruning.deciding import open_review
from memhooks_tui.hooks.screens.fix_choice import offer_fixes
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.screens.migration import MigrationScreen
from memhooks_tui.keys import key_of
from memhooks_tui.screens.conflicts import ConflictScreen
from memhooks_tui.screens.preview import preview, tell_failure
from memhooks_tui.screens.workspace import Intent


async def prune(main: MainScreen) -> None:
    await open_review(main)


async def review_cue(main: MainScreen) -> None:
    """Open the review at the selected cue, whether or not it was kept."""
    ref = main.target().ref
    if not ref or ref.key != QUERIES:
        raise EngineError("select a cue in the plan or the table")
    await open_review(main, Cue(ref.folder, ref.text, ref.occurrence))


async def migrate(main: MainScreen) -> None:
    await main.app.push_screen(MigrationScreen(main.session))


async def remove_generated(main: MainScreen) -> None:
    """Preview the removal of all generated cues."""
    await preview(main, Intent(prepare_cleanup))


def _conflict_in_chain(main: MainScreen) -> Problem | None:
    """Find a merge conflict in the selected folder or above, which hides all its other problems."""
    chain = main.session.source.chain(main.session.folder)
    problems = (Problem(hook.folder, error) for hook in chain for error in hook.errors)
    return next((each for each in problems if each.diagnostic.remedy == "resolve"), None)


async def quick_fix(main: MainScreen) -> None:
    """Preview the fix of the selected problem or finding, asking first if there are several."""
    problem = main.diagnostics.rows.selected if main.pane is main.diagnostics else None
    if isinstance(fault := main.plan.rows.selected, PlanError) and main.pane is main.plan:
        problem = Problem(fault.hook.folder, fault.error)
    problem = problem or _conflict_in_chain(main)
    if not isinstance(problem, Problem):
        raise EngineError("select a problem in the Diagnostics pane")
    if problem.diagnostic.remedy == "resolve":
        await resolve(main, problem.folder)
    elif problem.finding is None:
        await preview(
            main, Intent(repairs.quick_fix, folder=problem.folder, problem=problem.diagnostic)
        )
    elif problem.finding.code in (SAME, OPPOSITE):
        own = [each for each in problem.finding.citations if each.path == problem.diagnostic.path]
        cited = min(own, key=lambda each: abs(each.line - (problem.diagnostic.line or 0)))
        await open_review(main, Cue(problem.folder, cited.text))
    elif problem.finding.fixes:
        await offer_fixes(main, main.session, problem.finding, partial(tell_failure, main))
    else:
        raise EngineError(
            f"{problem.finding.code} has no automatic fix; {key_of('prune')} explains it"
        )


async def resolve(main: MainScreen, folder: str) -> None:
    """Ask about each conflict in a folder's hook, then preview the merged file."""

    async def answered(answers: Answers | None) -> None:
        if answers is not None:
            with main.explaining("Fix"):
                await preview(main, Intent(resolve_hook, folder=folder, answers=answers))

    tree = main.session.tree
    if items := (await asyncio.to_thread(resolution_of, tree, folder)).open:
        sides = await asyncio.to_thread(sides_of_merge, tree.path(folder))
        title = f"Merge of {folders.hook_name(folder)}"
        check = partial(resolution_of, tree, folder)
        screen = ConflictScreen(title, items, sides.ours, sides.theirs, check)
        await main.app.push_screen(screen, answered)
    else:
        await answered({})
