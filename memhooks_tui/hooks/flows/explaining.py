"""Showing a plan in depth: the text that agents get, where a cue comes from, and an export."""

import asyncio
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memhooks_engine.core.display import counted, listed, to_json
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans import provenance, wording
from memhooks_engine.hooks.plans.plan_json import plan_json
from memhooks_engine.hooks.plans.plan_text import as_markdown
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_engine.hooks.review.cue_history import CueHistory, CueOrigin, age
from memhooks_engine.hooks.review.cue_log import HookCommit
from memhooks_engine.live.revision_view import RevisionView
from memhooks_tui.hooks.panes.plan_entries import PlanChange, PlanItem, PlanSetting
from memhooks_tui.hooks.screens.agent_context import ContextScreen, text_rows
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.session import Session
from memhooks_tui.screens.dialog import ReadingScreen
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.widgets.rows import Row, Span, heading, label, paragraph

_STEP_STYLES = {"set": "success", "cut": "error"}


async def show_context(main: MainScreen) -> None:
    """Show the text in which an agent gets the selected folder's cues."""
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
    return rows + ([heading("Where it stops being inherited"), *_step_rows(stops)] if stops else [])


def _history_rows(session: Session, cue: Placed) -> list[Row]:
    tip = session.comparison.commit if session.comparison else ""
    source = session.source if tip else session.snapshot()
    history = CueHistory(source, tip, session.live.pace.yield_to_ui)
    return list(_origin_rows(history.of(cue.hook.folder, cue.item)))


class _Explanation(NamedTuple):
    title: str
    rows: list[Row]
    cue: Placed | None = None  # whose history Git is to be asked for


def _explain_setting(session: Session, setting: PlanSetting) -> _Explanation:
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
    if isinstance(entry, PlanSetting) and entry.key in ("backends", "scope", "sensitivity"):
        title, rows, cue = _explain_setting(session, entry)
    elif isinstance(entry, PlanChange) and entry.effect.difference.noun == "cue" and view:
        title, rows, cue = _explain_changed_cue(session, view, entry.effect.difference.text)
    elif isinstance(entry, PlanItem) and entry.key == QUERIES:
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
