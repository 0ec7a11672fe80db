"""Finishing a merge that Git has left in a hook."""

import asyncio

from memhooks_engine.core.files import folders
from memhooks_engine.core.merging.conflicts import Answers
from memhooks_engine.hooks.merging.resolving import resolution_of, resolve_hook, side_names
from memhooks_tui.hooks.flows.previewing import preview
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.screens.conflicts import ConflictScreen
from memhooks_tui.screens.proposal import Intent


async def resolve(main: MainScreen, folder: str) -> None:
    async def answered(answers: Answers | None) -> None:
        if answers is not None:
            with main.explaining("Fix"):
                await preview(main, Intent(resolve_hook, folder=folder, answers=answers))

    tree = main.session.tree
    if items := (await asyncio.to_thread(resolution_of, tree, folder)).open:
        title, whose = f"Merge of {folders.hook_name(folder)}", side_names(tree.path(folder))
        await main.app.push_screen(ConflictScreen(title, items, *whose), answered)
    else:
        await answered({})
