"""Every scene of tests/scenes/areas looks as it did when `make snapshots` last ran."""

import difflib
import importlib
import pkgutil

import pytest
from textual.screen import Screen

import memhooks_tui
from tests.scenes.pictures import SNAPSHOTS, as_text, snapshot_path
from tests.scenes.scene import SIZES, all_scenes
from tests.scenes.stage import played

SCENES = all_scenes()
# These are never shown themselves.
BASES = {
    "ActingScreen",
    "Dialog",
    "FollowingScreen",
    "MigrationDialog",
    "PaneScreen",
    "ProposingDialog",
}
FIRST_FRAME = "OpeningScreen"  # It is covered before a scene could begin.


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", SCENES)
async def test_a_scene_looks_as_it_did(name, size):
    async with played(SCENES[name], size) as app:
        now = as_text(app).splitlines()
    kept = snapshot_path(name, size).read_text("utf-8").splitlines()
    if now != kept:
        diff = "\n".join(difflib.unified_diff(kept, now, "kept", "now", lineterm="", n=1))
        pytest.fail(f"{diff}\nIf that is meant: make snapshots SCENES={name}", pytrace=False)


def descendants(kind):
    return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}


def test_every_screen_has_a_scene():
    for module in pkgutil.walk_packages(memhooks_tui.__path__, "memhooks_tui."):
        importlib.import_module(module.name)
    ours = {kind for kind in descendants(Screen) if kind.__module__.startswith("memhooks_tui.")}
    unseen = ours - {scene.screen for scene in SCENES.values()}
    assert {kind.__name__ for kind in unseen} == {*BASES, FIRST_FRAME}


def test_every_snapshot_has_a_scene():
    expected = {snapshot_path(name, size) for name in SCENES for size in SIZES}
    assert set(SNAPSHOTS.glob("*.txt")) == expected
