"""The app leads a newcomer: the next step, the demo's introduction, and the first steps."""

import os
import re

import pytest
from textual.pilot import Pilot

from memhooks_tui.hooks.guidance import FIRST_CUES_REQUEST
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.memories.screen import MemoriesScreen
from tests.scenes.scene import Scene
from tests.scenes.stage import played
from tests.support.driver import Driver, workbench
from tests.support.repository import BIN, cues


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
    async with workbench(project.path, size=(34, 24)) as ui:
        await ui.step("S")
        assert ui.text("#footer") == "Enter Set up ? Help Esc Close"
        await ui.pilot.click("#footer", offset=(24, 0))
        await ui.until(lambda: ui.screens_open == 1)


async def decide_everything(ui):
    """Accept what the review suggests, keep the rest, and go to the preview."""
    while hint := re.search(r"(y) Accept|(K) (Keep|Leave)", " ".join(ui.screen().split("\n")[-2:])):
        await ui.step(hint[1] or hint[2])
    await ui.step("enter")


async def test_following_the_next_step_cleans_the_whole_demo(monkeypatch):
    # An agent counts as connected only if it can run the command.
    monkeypatch.setenv("PATH", str(BIN), prepend=os.pathsep)
    async with played(Scene("steps", MainScreen, "", "Next:"), "small") as app:
        ui = Driver(Pilot(app))
        taken = []
        while "connect an agent" not in (step := ui.text("NextStepBar")):
            taken.append(step)
            assert len(taken) < 15, taken
            key = re.match(r"Next: press (\S+)", step)[1]
            await ui.step(key)
            if key == "m":
                await ui.step("enter")
            if key == "p":
                await decide_everything(ui)
            if key != "3":
                assert "y writes" in ui.text(), (taken, ui.screen())
                await ui.step("y")
                app.clear_notifications()
            if ui.screens_open > 1:
                await ui.step("escape")
        assert "migrate 2 hooks" in taken[0]
        assert not app.session.overview.problems and not app.session.findings.found
        await ui.step("S", "enter", "y", "escape")
        await ui.sees("Nothing to do now", inside="NextStepBar")


async def test_help_and_the_footer_follow_the_memories_too():
    async with played(Scene("memories", MemoriesScreen, "4", "memories"), "wide") as app:
        ui = Driver(Pilot(app))
        assert "e Edit" in ui.text("KeyBar") and "Merge" not in ui.text("KeyBar")
        await ui.step("question_mark")
        await ui.sees("Keys here", "To find the memories that match a cue")


async def test_the_key_to_the_errors_goes_past_the_warnings(repo):
    repo.hook("a", cues("Why?", "Why?"))
    repo.hook("b", cues("{query: How?, priority: 7}"))
    async with workbench(repo.path, size=(80, 24)) as ui:
        await ui.sees("press 3 to see and fix 1 error", inside="NextStepBar")
        await ui.step("3")
        await ui.sees("press f to preview the fix for this error", inside="NextStepBar")


async def test_a_folder_without_a_hook_gets_its_first(repo):
    repo.hook(".", cues("Why?"))
    repo.write("api/v2/app.py")
    repo.write(".memhooks-kept/one")
    async with workbench(repo.path, size=(80, 24)) as ui:
        await ui.step("i")
        await ui.sees("api/v2 new hook")
        assert "kept" not in ui.text()
        await ui.type("v2\n")
        await ui.sees("Add a cue to api/v2/MEMHOOKS.md (a new hook)")
        await ui.type("Who calls v2?\n")
        await ui.confirm()
    assert "Who calls v2?" in repo.text("api/v2")
