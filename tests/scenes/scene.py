"""What a scene is, and finding them: each module in areas/ has a list, SCENES."""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from textual.screen import Screen

SIZES = {"wide": (150, 40), "small": (80, 24)}


class Scene(NamedTuple):
    name: str
    screen: type[Screen]  # the one on top at the end
    keys: str  # Textual's names for them, with spaces between
    sign: str  # text that shows, at both sizes, that the keys did what was meant
    prepare: Callable | None = None  # given the demo's Repository before the app starts
    options: dict = {}  # for the Session
    screenshot: str = ""  # the size at which it is kept in screenshots/


def all_scenes():
    scenes = {}
    for path in sorted(Path(__file__).with_name("areas").glob("*.py")):
        for scene in importlib.import_module(f"tests.scenes.areas.{path.stem}").SCENES:
            assert scene.name not in scenes, f"two scenes are named {scene.name}"
            scenes[scene.name] = scene
    return scenes
