"""The README's animation: the demo's bloat, pruned in the real app."""

import io
import shutil

from PIL import Image
from textual.pilot import Pilot

from memhooks_tui.hooks.screens.main import MainScreen
from tests.scenes.areas.pruning import with_model
from tests.scenes.pictures import as_png
from tests.scenes.scene import Scene
from tests.scenes.stage import played
from tests.support.driver import Driver

NAME = "pruning"
# The keys, the caption, a text that shows that they did what was meant, and the seconds.
STEPS = [
    ("", "Agents have been adding cues for months", "findings", 2.5),
    ("p", "p: every finding, with its reason and its fix", "ticked", 2.5),
    ("o", "o: three wordings of one question", "Survives", 2.5),
    ("2 m", "2 picks the survivor, m moves it up", "moves to", 2),
    ("enter", "Every change is previewed", "y writes", 2.5),
    ("y o", "These two contradict each other", "opposite", 2),
    ("d y G f", "Git knows that this file was renamed", "new name", 2),
    ("enter y G d", "This one recalls nothing in particular", "need to know", 2),
    ("y a", "a ticks the rest", "ticked", 2),
    ("enter", "One change, and u undoes it", "y writes", 2.5),
    ("y 3", "Clean", "No problems", 4),
]


def only_bloat(demo):
    with_model(demo)
    for broken in ("api", "kiosk"):
        shutil.rmtree(demo.path / broken)
    demo.write(
        "backend/timetable/MEMHOOKS.md", demo.text("backend/timetable").replace("#412", "412")
    )


async def frames():
    async with played(Scene(NAME, MainScreen, "", "findings", only_bloat), "small") as app:
        ui = Driver(Pilot(app))
        for keys, caption, sign, seconds in STEPS:
            await ui.step(*keys.split())
            app.clear_notifications()
            await ui.idle()
            assert sign in ui.text(), ui.screen()
            yield Image.open(io.BytesIO(as_png(app, caption))), seconds * 1000


async def as_gif():
    images, durations = zip(*[frame async for frame in frames()], strict=True)
    first, *rest = (image.quantize(128, dither=Image.Dither.NONE) for image in images)
    first.save(
        data := io.BytesIO(), "GIF", save_all=True, append_images=rest, duration=durations, loop=0
    )
    return data.getvalue()
