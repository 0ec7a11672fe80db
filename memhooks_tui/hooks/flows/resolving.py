"""Finishing a merge that Git has left in a hook."""

import asyncio
from functools import partial

from memhooks_engine.core.files import folders
from memhooks_engine.core.merging.conflicts import Answers
from memhooks_engine.hooks.merging.resolving import resolution_of, resolve_hook, sides_of_merge
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.screens.conflicts import ConflictScreen
from memhooks_tui.screens.preview import preview
from memhooks_tui.screens.workspace import Intent


async def resolve(main: MainScreen, folder: str) -> None:
    """Ask about each conflict in a folder's hook, then preview the merged file."""

    async def answered(answers: Answers | None) -> None:
        if answers is not None:
            with main.explaining("Fix"):
                await preview(main, Intent(resolve_hook, folder=folder, answers=answers))

    tree = main.session.tree
    if items := (await asyncio.to_thread(resolution_of, tree, folder)).open:
        sides = await asyncio.to_thread(sides_of_merge, tree.path(folder))
        title = f"Merge of {folders.hook_name(folder)}"
        check = partial(resolution_of, tree, folder)
        screen = ConflictScreen(title, items, sides.ours, sides.theirs, check)
        await main.app.push_screen(screen, answered)
    else:
        await answered({})
