"""Choosing one of a finding's fixes, and typing the text that it needs."""

from collections.abc import Awaitable, Callable
from typing import Any

from textual.screen import Screen

from memhooks_engine.core.audit.findings import Blank, Finding, Fix
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.values import Fields, text_or_empty, trim
from memhooks_engine.hooks.audit.fixing import fix_chosen
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.hooks.search.vocabulary import Vocabulary
from memhooks_tui.hooks.session import Session
from memhooks_tui.screens.form import FormScreen
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.screens.preview import Outcome, propose
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.inputs.fields import TEXT, FormField
from memhooks_tui.widgets.rows import Row


async def offer_fixes(
    screen: Screen[Any], session: Session, finding: Finding, then: Callable[[Outcome | None], Any]
) -> None:
    """Let the person choose a fix and preview it. `then` is told the outcome."""

    async def make(fix: Fix | None) -> None:
        if fix and fix.blank:
            await screen.app.push_screen(_form(session, finding, fix.title, fix.blank), then)
        elif fix:
            try:
                intent = Intent(fix_chosen, chosen=[finding.choosing(fix.title)])
                await propose(screen, session, intent, then)
            except EngineError as error:
                then(error)

    await pick_fix(screen, finding, make)


async def pick_fix(
    screen: Screen[Any], finding: Finding, make: Callable[[Fix | None], Awaitable[None]]
) -> None:
    """Call `make` with one of a finding's fixes, asking which if there are several."""

    def matching(typed: str) -> list[Fix]:
        return [fix for fix in finding.fixes if typed.lower() in fix.title.lower()]

    if not finding.fixes:
        raise EngineError(f"{finding.code} has no automatic fix")
    if len(finding.fixes) == 1:
        await make(finding.fixes[0])
    else:
        title = f"Fix {finding.code}: {finding.diagnostic.message}"
        picker = PickerScreen(title, "choose a fix", matching, lambda fix: Row([fix.title]))
        await screen.app.push_screen(picker, make)


def _form(session: Session, finding: Finding, title: str, blank: Blank) -> FormScreen[WorkingTree]:
    def intent(values: Fields) -> Intent[WorkingTree]:
        if not (typed := trim(text_or_empty(values.get("text")))):
            raise EngineError("type the new text first")
        return Intent(fix_chosen, chosen=[finding.choosing(title, typed)])

    field = FormField(("text",), "New text", TEXT)
    return FormScreen(
        title, session, [field], {"text": blank.draft}, intent, lambda: Vocabulary({})
    )
