"""A reviewer's questions: what changed, what is sent, why, and where."""

import asyncio
import contextlib
from collections.abc import Iterable
from functools import cache

from memhooks_engine.display import counted, listed, to_json
from memhooks_engine.errors import EngineError
from memhooks_engine.hooks.model import QUERIES
from memhooks_engine.hooks.revisions import commits_of, suggestions
from memhooks_engine.plans import provenance, wording
from memhooks_engine.plans.plan_json import plan_json
from memhooks_engine.plans.plan_text import as_markdown
from memhooks_engine.plans.resolver import Placed
from memhooks_engine.storage import folders
from memhooks_tui.actions.keys import key_of
from memhooks_tui.panes.plan_entries import Changed, Listed, Setting
from memhooks_tui.screens.exact_text import ContextScreen, text_rows
from memhooks_tui.screens.main import MainScreen
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.screens.reading import ReadingScreen
from memhooks_tui.session import Session
from memhooks_tui.widgets.rows import Row, heading, label, paragraph

_STOP = ("", "stop comparing")
_STEP_STYLES = {"set": "success", "cut": "error"}


async def pick_revision(main: MainScreen) -> None:
    session = main.session
    commits_of(session.tree.root, "HEAD")  # It explains a missing repository or commit.
    known = cache(lambda: [*[_STOP] * bool(session.revisions), *suggestions(session.tree.root)])

    def search(typed: str) -> list[tuple[str, str]]:
        found = [pair for pair in known() if typed.casefold() in " ".join(pair).casefold()]
        with contextlib.suppress(EngineError):
            commits_of(session.tree.root, typed)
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


def next_change(main: MainScreen, direction: int = 1) -> None:
    session = main.session
    if not (session.comparison and session.comparison.causes):
        raise EngineError(
            "no plan differs"
            if session.comparison
            else f"press {key_of('compare')} to pick a revision"
        )
    names, here = list(session.comparison.causes)[::direction], folders.tree_order(session.folder)
    later = (
        n
        for n in names
        if n != session.folder and (folders.tree_order(n) > here) == (direction > 0)
    )
    main.select(next(later, names[0]))
    main.action_pane(1)


def previous_change(main: MainScreen) -> None:
    next_change(main, -1)


async def show_context(main: MainScreen) -> None:
    session = main.session
    plan = session.plan()
    if plan.errors or not plan.hooks:
        raise EngineError("agents receive nothing here")
    await main.app.push_screen(ContextScreen(session), lambda _: main.view_changed())


def _step_rows(steps: Iterable[provenance.Step]) -> list[Row]:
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
    rows = [heading("Reach", f"{counted(len(names), 'folder')} with a hook, from {origin}")]
    rows += [
        Row([listed(names[n : n + 20], label, 20)], lines=40) for n in range(0, len(names), 20)
    ]
    return rows + ([heading("Stops"), *_step_rows(stops)] if stops else [])


async def why(main: MainScreen) -> None:
    session, entry = main.session, main.plan.rows.selected
    chain = session.source.chain(session.folder)
    if isinstance(entry, Setting) and entry.key in ("backends", "scope", "sensitivity"):
        title = entry.text
        rows = [
            heading("History"),
            *_step_rows(provenance.setting_history(chain, entry.key, entry.inner)),
        ]
    elif (
        isinstance(entry, Changed) and entry.effect.difference.noun == "cue" and session.comparison
    ):
        title, before = entry.effect.difference.text, session.comparison.diff.before
        earlier = _step_rows(provenance.cue_history(before.chain(session.folder), title))
        now = _step_rows(provenance.cue_history(chain, title))
        absent = [paragraph("No hook of this chain has it.", "muted")]
        rows = [heading("Before"), *(earlier or absent), heading("After"), *(now or absent)]
    elif isinstance(entry, Listed) and entry.key == QUERIES:
        title = entry.item.text
        rows = [heading("History"), *_step_rows(provenance.cue_history(chain, title))]
        rows += await asyncio.to_thread(_reach_rows, session, Placed(entry.hook, entry.item))
    else:
        raise EngineError("select a cue or a setting in the plan")
    await main.app.push_screen(
        ReadingScreen("Why", [paragraph(wording.brief(title), "strong"), *rows])
    )


async def export(main: MainScreen) -> None:
    session = main.session
    plan, source = session.plan().require_valid(), session.source
    root, target = source.base_path(session.folder), folders.absolute(source.root, session.target)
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
