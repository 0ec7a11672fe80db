"""The app leads a newcomer: the next step, the demo's introduction, and the first steps."""

import re

import pytest

from memhooks_tui.hooks.guidance import FIRST_CUES_REQUEST
from tests.support.driver import workbench


async def test_the_introduction_swallows_no_key_and_goes_after_a_dialog(project):
    async with workbench(project.path, size=(80, 24), is_demo=True) as ui:
        await ui.sees("A hook (MEMHOOKS.md) holds cues", "explains what you see.")
        await ui.step("2")
        await ui.sees("[2 Plan]", "throw-away project")
        await ui.step("question_mark", "escape")
        assert "throw-away project" not in ui.text()


async def test_a_read_only_session_has_no_next_step(project):
    async with workbench(project.path, read_only=True) as ui:
        assert "Next:" not in ui.text() and "throw-away" not in ui.text()


async def test_an_empty_repository_is_led_to_a_hook_and_an_agent(repo):
    async with workbench(repo.path, size=(80, 24)) as ui:
        await ui.sees("○ Hooks", "○ An agent", "○ A memory store", "what it proposes.")
        await ui.sees("press Enter to create the first hook", inside="NextStepBar")
        await ui.step("I")
        assert ui.app.clipboard == FIRST_CUES_REQUEST
        await ui.step("enter")
        await ui.confirm()
        await ui.sees("press S to connect an agent", inside="NextStepBar")


@pytest.mark.parametrize("key", "123T")
async def test_a_panes_help_fits_a_small_terminal(project, key):
    async with workbench(project.path, size=(80, 24)) as ui:
        await ui.step(key)
        page = ui.app.screen.pane_help()
        await ui.step("question_mark")
        await ui.sees(*(text for section in page.values() for text in section.values()))
        assert "Rename" not in ui.text()
        await ui.step("slash", *"rename")
        await ui.sees("Rename a role")


async def test_the_footer_offers_only_what_can_be_done(repo):
    repo.hook(".", "recall_queries: [Why two steps?]\n")
    async with workbench(repo.path, size=(200, 40)) as ui:
        await ui.sees("d Delete", inside="KeyBar")
        assert not re.search("Migrate|Undo", ui.text("KeyBar"))
        await ui.step("3")
        assert not re.search("Delete|Edit|Fix", ui.text("KeyBar"))
        await ui.step("2", "d")
        await ui.confirm()
        await ui.sees("u Undo", inside="KeyBar")


async def test_a_dialogs_footer_keeps_whole_hints_and_the_way_out(project):
    async with workbench(project.path, size=(40, 24)) as ui:
        await ui.step("S")
        assert ui.text("#footer") == "Enter Set up Esc Close"
        await ui.pilot.click("#footer", offset=(16, 0))
        await ui.until(lambda: len(ui.app.screen_stack) == 1)
