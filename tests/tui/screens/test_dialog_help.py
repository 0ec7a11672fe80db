"""`?` explains every dialog in which it does not type text."""

import pytest
from textual.pilot import Pilot
from textual.widgets import Input, TextArea

from memhooks_tui.screens.dialog import Dialog
from memhooks_tui.screens.help import HelpScreen
from tests.scenes.scene import all_scenes
from tests.scenes.stage import played
from tests.support.driver import Driver, workbench

SCENES = {
    scene.screen.__name__: scene
    for scene in all_scenes().values()
    if issubclass(scene.screen, Dialog) and scene.screen is not HelpScreen
}


def typed_in(widget):
    if isinstance(widget, TextArea):
        return widget.text
    return widget.value if isinstance(widget, Input) else ""


@pytest.mark.parametrize("name", SCENES)
async def test_the_help_key_types_or_explains(name):
    async with played(SCENES[name], "small") as app:
        ui = Driver(Pilot(app))
        dialog = app.screen
        box = app.focused
        offers_help = "? Help" in ui.text()
        before = typed_in(box)
        await ui.press("question_mark")
        await ui.idle()
        if typed_in(box) != before:
            assert "?" in typed_in(box)
            assert app.screen is dialog and not offers_help
        else:
            assert isinstance(app.screen, HelpScreen) and offers_help
            await ui.sees("Keys", *dialog.TERMS.values())
            await ui.step("escape")
            assert app.screen is dialog


async def test_a_dialog_that_ends_under_its_help_closes_after_it(project):
    async with workbench(project.path) as ui:
        await ui.step("2", "d")
        preview = ui.app.screen
        await ui.step("question_mark")
        preview.finish()
        await ui.sees("What you see")
        await ui.step("escape")
        await ui.until(lambda: ui.screens_open == 1)
