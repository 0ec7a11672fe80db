"""The README's animation: the demo's proposal, reviewed in the real app."""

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
    ("", "Agents have been adding cues for months", "with a proposal", 2.5),
    ("p", "p: the review starts with the safe fixes", "What they fix", 2.5),
    ("y", "Then one cue at a time, with your agent's proposal", "Set priority", 3),
    ("y", "y accepts; K keeps the cue, and d deletes it", "Move to backend", 2.5),
    ("y y y", "Every proposal comes with its reason", "Reword to", 3),
    ("y y y y y y", "The nearest cue stands beside it", "tide tables", 3),
    ("asterisk", "* accepts the rest of the proposal", "all that your agent proposes", 2),
    ("enter asterisk l e f t", "and keeps what is left", "all that are left", 2),
    ("enter", "Findings that are about no cue get their turn too", "MX205", 2.5),
    ("y", "Nothing is written yet", "not written yet", 2.5),
    ("enter", "One change, previewed; u undoes it", "y writes", 2.5),
    ("y", "Clean. The next review holds only what is new", "No cues to review", 4),
]


def only_bloat(demo):
    with_model(demo)
    for broken in ("api", "kiosk"):
        shutil.rmtree(demo.path / broken)


async def frames():
    async with played(Scene(NAME, MainScreen, "", "to review", only_bloat), "small") as app:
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
