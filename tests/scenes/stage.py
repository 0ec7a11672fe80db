"""Playing a scene in the real app, with everything fixed that differs from run to run."""

import contextlib
import os
import tempfile
from datetime import datetime
from pathlib import Path
from unittest.mock import patch
from zoneinfo import ZoneInfo

import time_machine
from textual.notifications import Notification
from textual.widgets import Input, TextArea

from memhooks_engine.core.display import printable
from memhooks_engine.live.failures import log_file
from memhooks_engine.live.watching import FolderWatcher
from memhooks_tui.demo import NAME, demo_files, start_demo
from tests.scenes.scene import SIZES
from tests.support.driver import workbench
from tests.support.repository import Repository

NOW = datetime(2026, 7, 20, 10, 30, tzinfo=ZoneInfo("UTC"))
SHOWN_FOLDER = "/home/harbour/projects/ferries"


@contextlib.contextmanager
def _folder():
    """Paths count towards a plan's cost, so the real one is as long as the one that is shown."""
    parent = os.path.realpath("/tmp")  # TMPDIR may be longer than that.
    random_letters = 8
    prefix = "scene".ljust(len(SHOWN_FOLDER) - len(parent) - 1 - random_letters, "-")
    with tempfile.TemporaryDirectory(prefix=prefix, dir=parent) as folder:

        def disguised(text, *rest, **options):
            return printable(text.replace(folder, SHOWN_FOLDER), *rest, **options)

        with patch("memhooks_tui.widgets.rows.printable", disguised):
            yield Path(folder)


@contextlib.contextmanager
def _fixed_surroundings(home):
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}
    notices = FolderWatcher.notices
    with (
        time_machine.travel(NOW, tick=False),
        patch.dict(os.environ, environment | {"TZ": "UTC", "MEMHOOKS_MODEL": "off"}, clear=True),
        patch.object(Notification, "time_left", 3600),
        patch.object(Input.cursor_blink, "_default", False),
        patch.object(TextArea.cursor_blink, "_default", False),
        # Only the app writes during a scene, and a watcher's echo of that comes at any time.
        patch.object(FolderWatcher, "notices", lambda self: (n for n in notices(self) if False)),
    ):
        yield


@contextlib.asynccontextmanager
async def played(scene, size, squeezed=()):
    """The app, idle after the scene's last key.

    With `squeezed` sizes, the keys are pressed at the first of them, and the terminal then takes
    each of the others before it returns to `size`.
    """
    with _folder() as folder, _fixed_surroundings(folder / "home"):
        demo = Repository(folder / NAME, git=False)
        for name, text in demo_files().items():
            demo.write(name, text)
        start_demo(demo.path)
        if scene.prepare:
            scene.prepare(demo)
        async with workbench(demo.path, SIZES[size], **scene.options) as ui:
            ui.app.animation_level = "none"
            await ui.resize(*squeezed[:1])
            await ui.step(*scene.keys.split())
            if squeezed:
                await ui.resize(*squeezed[1:], SIZES[size])
            ui.app.screen.refresh()  # A dialog hears of a change below it only a frame later.
            await ui.idle()
            assert not log_file().exists(), log_file().read_text()
            assert type(ui.app.screen) is scene.screen and scene.sign in ui.text(), ui.screen()
            yield ui.app
