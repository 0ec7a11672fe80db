"""The actions that answer a reviewer: compare, step through changes, show what is sent and why."""

import asyncio
import contextlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from memhooks_engine.core.display import counted, listed, to_json
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.problem_changes import ProblemChange
from memhooks_engine.hooks.plans import provenance, wording
from memhooks_engine.hooks.plans.comparison import Effect
from memhooks_engine.hooks.plans.plan_json import plan_json
from memhooks_engine.hooks.plans.plan_text import as_markdown
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_engine.hooks.review.cue_history import CueHistory, CueOrigin, age
from memhooks_engine.hooks.review.cue_log import HookCommit
from memhooks_engine.hooks.review.revision_range import resolve_range, suggestions
from memhooks_engine.hooks.review.summary_entry import SummaryEntry
from memhooks_engine.live.revision_view import RevisionView
from memhooks_tui.hooks.panes.plan_entries import Changed, Listed, Setting
from memhooks_tui.hooks.screens.agent_context import ContextScreen, text_rows
from memhooks_tui.hooks.screens.comparison_summary import SummaryScreen
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.session import Session
from memhooks_tui.keys import key_of
from memhooks_tui.screens.dialog import ReadingScreen
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.widgets.rows import Row, Span, heading, label, paragraph

_STOP = ("", "stop comparing")
_STEP_STYLES = {"set": "success", "cut": "error"}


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
    found = (n for n, entry in rows if isinstance(entry, Changed) and is_wanted(entry.effect))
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
    owner = entry.effect.cause if isinstance(entry, Changed) else folder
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


async def show_context(main: MainScreen) -> None:
    """Show the exact text that an agent is sent in the selected folder."""
    session = main.session
    plan = session.plan()
    if plan.errors or not plan.hooks:
        raise EngineError("agents receive nothing here")
    await main.app.push_screen(ContextScreen(session), lambda _: main.view_changed())


def _step_rows(steps: Iterable[provenance.ChainStep]) -> list[Row]:
    return [
        Row(
            [wording.place(hook, offset)],
            [(f"{verb:<12}", _STEP_STYLES.get(verb, "warning"))],
            lines=4,
            more=[[(detail, "muted")]],
        )
        for hook, offset, verb, detail in steps
    ]


def _reach_rows(session: Session, cue: Placed) -> list[Row]:
    source = session.source if session.shows_history else session.snapshot()
    names, stops = provenance.cue_reach(source, cue)
    origin = wording.place(cue.hook, cue.item.start)
    rows = [heading("Inherited by", f"{counted(len(names), 'folder')} with a hook, from {origin}")]
    rows += [
        Row([listed(names[n : n + 20], label, 20)], lines=40) for n in range(0, len(names), 20)
    ]
    return rows + ([heading("Stops"), *_step_rows(stops)] if stops else [])


def _history_rows(session: Session, cue: Placed) -> list[Row]:
    tip = session.comparison.commit if session.comparison else ""
    source = session.source if tip else session.snapshot()
    history = CueHistory(source, tip, session.live.pace.yield_to_ui)
    return list(_origin_rows(history.of(cue.hook.folder, cue.item)))


class _Explanation(NamedTuple):
    title: str
    rows: list[Row]
    cue: Placed | None = None  # whose history Git is to be asked for


def _explain_setting(session: Session, setting: Setting) -> _Explanation:
    chain = session.source.chain(session.folder)
    steps = provenance.setting_history(chain, setting.key, setting.inner)
    return _Explanation(setting.text, [heading("Inheritance"), *_step_rows(steps)])


def _explain_changed_cue(session: Session, view: RevisionView, text: str) -> _Explanation:
    old_chain = view.diff.before.chain(session.folder)
    new_chain = session.source.chain(session.folder)
    rows = []
    for title, chain in (("Before", old_chain), ("After", new_chain)):
        rows.append(heading(title))
        steps = _step_rows(provenance.cue_history(chain, text))
        rows += steps or [paragraph("No hook of this chain has it.", "muted")]
    hooks = (*old_chain, *new_chain)
    copies = [Placed(hook, cue) for hook in hooks for cue in hook.queries if cue.text == text]
    return _Explanation(text, rows, copies[-1] if copies else None)


async def _explain_cue(session: Session, cue: Placed) -> _Explanation:
    chain = session.source.chain(session.folder)
    if cue.hook not in chain:
        chain = session.source.chain(cue.hook.folder)
    rows = [heading("Inheritance"), *_step_rows(provenance.cue_history(chain, cue.item.text))]
    rows += await asyncio.to_thread(_reach_rows, session, cue)
    return _Explanation(cue.item.text, rows, cue)


async def why(main: MainScreen) -> None:
    """Show where the selected cue or setting comes from. Its history is filled in when known."""
    session = main.session
    entry = main.entry()
    view = session.comparison
    if isinstance(entry, Setting) and entry.key in ("backends", "scope", "sensitivity"):
        title, rows, cue = _explain_setting(session, entry)
    elif isinstance(entry, Changed) and entry.effect.difference.noun == "cue" and view:
        title, rows, cue = _explain_changed_cue(session, view, entry.effect.difference.text)
    elif isinstance(entry, Listed) and entry.key == QUERIES:
        title, rows, cue = await _explain_cue(session, Placed(entry.hook, entry.item))
    else:
        raise EngineError("select a cue or a setting in the plan")
    top = [paragraph(wording.brief(title), "strong")]
    waiting = []
    if cue:
        top.append(heading("History"))
        waiting.append(paragraph("Asking Git…", "muted"))
    screen = ReadingScreen("Why", [*top, *waiting, *rows])

    async def fill_in(cue: Placed) -> None:
        with screen.explaining("History"):
            history = await asyncio.to_thread(_history_rows, session, cue)
            screen.page.show([*top, *history, *rows])
            screen.page.refresh(layout=True)

    await main.app.push_screen(screen)
    if cue:
        screen.run_worker(fill_in(cue))


async def export(main: MainScreen) -> None:
    """Copy the selected plan to the clipboard, as JSON or Markdown."""
    session = main.session
    plan = session.plan().require_valid()
    root = session.source.base_path(session.folder)
    target = folders.absolute(session.source.root, session.target)
    forms = {
        "JSON": lambda: to_json(plan_json(plan, root, target, session.roles), 2),
        "Markdown": lambda: "\n".join(
            as_markdown(plan.for_roles(session.roles), session.target, session.roles)
        ),
    }

    async def picked(form: str | None) -> None:
        if not form:
            return
        with main.explaining("Copy"):
            text = await asyncio.to_thread(forms[form])
            main.app.copy_to_clipboard(text + "\n")
            # Not every terminal honours the request, so the text is shown as well.
            await main.app.push_screen(ReadingScreen(f"Copied as {form}", text_rows(text)))

    def search(typed: str) -> list[str]:
        return [form for form in forms if form.casefold().startswith(typed.casefold())]

    await main.app.push_screen(
        PickerScreen("Copy the plan as", "json or markdown", search, lambda f: Row([f])), picked
    )


def _origin_rows(record: CueOrigin) -> Iterator[Row]:
    """The commit that added a cue, then each later move or change."""
    if record.added:
        yield _commit_row("added", record.added)
    else:
        yield paragraph(record.words, "warning")
    for commit, what in record.later:
        yield _commit_row(what, commit)


def _commit_row(what: str, commit: HookCommit | None) -> Row:
    if commit is None:
        return Row([what], [("uncommitted ", "warning")], lines=4)
    body: list[Span] = [what, (f"  {age(commit.date)} by ", "muted"), (commit.author, "strong")]
    more = [[(f"{commit.commit[:7]} ", "accent"), (commit.subject, "muted")]]
    return Row(body, [(f"{commit.date:%Y-%m-%d}  ", "muted")], lines=4, more=more)
