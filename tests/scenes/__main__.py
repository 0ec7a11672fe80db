"""Renew the snapshots or screenshots/, or draw scenes into a scratch folder to look at them."""

import argparse
import asyncio
import fnmatch
import tempfile
from pathlib import Path

from tests.scenes import animation
from tests.scenes.pictures import SNAPSHOTS, as_png, as_text, snapshot_path
from tests.scenes.scene import SIZES, all_scenes
from tests.scenes.stage import played

SCREENSHOTS = Path(__file__).parents[2] / "screenshots"


def chosen_scenes(parser, patterns):
    scenes, names = all_scenes(), []
    for pattern in patterns or ["*"]:
        if not (matches := fnmatch.filter(scenes, pattern)):
            parser.error(f"no scene is named {pattern}; there are {', '.join(scenes)}")
        names += matches
    return [scenes[name] for name in dict.fromkeys(names)]


async def save(scene, size, path):
    async with played(scene, size) as app:
        data = as_png(app) if path.suffix == ".png" else as_text(app).encode()
    renew(path, data)


def renew(path, data):
    if not path.exists() or path.read_bytes() != data:
        path.write_bytes(data)
        print(path)


def main():
    parser = argparse.ArgumentParser("python -m tests.scenes", description=__doc__)
    parser.add_argument("what", choices=["snapshots", "screenshots", "look"])
    parser.add_argument("names", nargs="*", metavar="SCENE", help="a name, or a pattern: 'memor*'")
    arguments = parser.parse_args()
    if arguments.what == "screenshots" and arguments.names in ([], [animation.NAME]):
        renew(SCREENSHOTS / f"{animation.NAME}.gif", asyncio.run(animation.as_gif()))
        if arguments.names:
            return
    scenes = chosen_scenes(parser, arguments.names)
    views = [(scene, size) for scene in scenes for size in SIZES]
    if arguments.what == "screenshots":
        jobs = {SCREENSHOTS / f"{s.name}.png": (s, s.screenshot) for s in scenes if s.screenshot}
    elif arguments.what == "look":
        folder = Path(tempfile.mkdtemp(prefix="scenes-"))
        jobs = {folder / f"{scene.name}.{size}.png": (scene, size) for scene, size in views}
    else:
        jobs = {snapshot_path(scene.name, size): (scene, size) for scene, size in views}
        if not arguments.names:
            for stale in set(SNAPSHOTS.glob("*.txt")) - jobs.keys():
                stale.unlink()
    for path, (scene, size) in jobs.items():
        asyncio.run(save(scene, size, path))


if __name__ == "__main__":
    main()
