"""Comparing plans with a Git revision: picking one, its summary, and stepping through changes."""

import contextlib
from collections.abc import Callable
from functools import cache

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.problem_changes import ProblemChange
from memhooks_engine.hooks.plans.comparison import Effect
from memhooks_engine.hooks.review.revision_range import resolve_range, suggestions
from memhooks_engine.hooks.review.summary_entry import SummaryEntry
from memhooks_engine.live.revision_view import RevisionView
from memhooks_tui.hooks.panes.plan_entries import PlanChange
from memhooks_tui.hooks.screens.comparison_summary import SummaryScreen
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.keys import key_of
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.widgets.rows import Row

_STOP = ("", "stop comparing")


async def pick_revision(main: MainScreen) -> None:
    """Ask what to compare with. Enter alone compares with the default branch's merge base."""
    session = main.session
    root = session.tree.root
    resolve_range(root, "HEAD")  # It explains a missing repository or commit.

    @cache
    def choices() -> list[tuple[str, str]]:
        return [_STOP, *suggestions(root)] if session.revisions else suggestions(root)

    def search(typed: str) -> list[tuple[str, str]]:
        found = [pair for pair in choices() if typed.casefold() in " ".join(pair).casefold()]
        with contextlib.suppress(EngineError):
            resolve_range(root, typed)
            return [(typed, "as typed"), *(pair for pair in found if pair[0] != typed)]
        return found or [(typed, "as typed")]

    def picked(choice: tuple[str, str] | None) -> None:
        if choice:
            main.compare_with(choice[0])

    def look(choice: tuple[str, str]) -> Row:
        return Row([(f"{choice[0]}  " if choice[0] else "", "strong"), (choice[1], "muted")])

    await main.app.push_screen(
        PickerScreen("Compare plans with", "a revision, A..B or A...B", search, look), picked
    )


def _comparison(main: MainScreen) -> RevisionView:
    session = main.session
    if session.comparison is None:
        pick = f"press {key_of('compare')} to pick a revision"
        raise EngineError("still comparing" if session.revisions else pick)
    return session.comparison


def _go_to_change(main: MainScreen, folder: str, is_wanted: Callable[[Effect], bool]) -> None:
    main.select(folder)
    main.action_pane(1)
    rows = enumerate(main.plan.rows.items)
    found = (n for n, entry in rows if isinstance(entry, PlanChange) and is_wanted(entry.effect))
    main.plan.rows.go_to(next(found, 0))


async def show_summary(main: MainScreen) -> None:
    """Open the comparison's summary, and go to the entry or problem that is chosen there."""

    def picked(choice: SummaryEntry | ProblemChange | None) -> None:
        if choice is None:
            return
        if not isinstance(choice, SummaryEntry):
            main.select(choice.folder)
            main.action_pane(2)
            return
        effects = sorted(choice.effects, key=lambda effect: effect.cause != choice.folder)
        folder = effects[0].folders[0] if effects else choice.folder
        shown = [effect.difference for effect in effects[:1]]
        _go_to_change(main, folder, lambda effect: effect.difference in shown)

    await main.app.push_screen(SummaryScreen(_comparison(main)), picked)


def next_change(main: MainScreen, direction: int = 1) -> None:
    """Go to the next changed hook's first effect, wrapping around at the end.

    That may show only below the hook, as when it tips another plan over the budget.
    """
    causes = _comparison(main).diff.causes[::direction]
    if not causes:
        raise EngineError("nothing changes in what agents get")
    folder = main.session.folder
    entry = main.entry()
    owner = entry.effect.cause if isinstance(entry, PlanChange) else folder
    if any(cause.folder == owner and cause.folders[0] == folder for cause in causes):
        folder = owner
    here = folders.tree_order(folder)
    later = (
        cause
        for cause in causes
        if cause.folder != folder and (folders.tree_order(cause.folder) > here) == (direction > 0)
    )
    cause = next(later, causes[0])
    _go_to_change(main, cause.folders[0], lambda effect: effect.cause == cause.folder)


def previous_change(main: MainScreen) -> None:
    next_change(main, -1)
