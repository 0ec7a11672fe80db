"""No screen or dialog crashes or loses its state, however small the terminal becomes."""

import pytest

from tests.scenes.scene import all_scenes
from tests.scenes.stage import played
from tests.support.driver import workbench

SCENES = all_scenes()
SQUEEZED = [(12, 6), (1, 1), (3, 30), (6, 24), (20, 30), (80, 1), (120, 4)]


@pytest.mark.parametrize("name", SCENES)
async def test_a_scene_opens_in_a_tiny_terminal_and_survives_resizing(name):
    async with played(SCENES[name], "small", SQUEEZED) as app:
        assert app.is_running


@pytest.mark.parametrize("key", ["a", "e", "s"])
async def test_typed_text_survives_narrow_widths(project, key):
    async with workbench(project.path, size=(80, 24)) as ui:
        await ui.step(key)
        await ui.type("half a cue")
        await ui.resize(*((width, 30) for width in (21, 20, 19, 18, 9, 4, 2)), (80, 24))
        await ui.sees("half a cue")
