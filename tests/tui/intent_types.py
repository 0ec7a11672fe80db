"""For mypy, not pytest: each ignore marks a mistake, and is reported as unused if that passes."""

from functools import partial

from memhooks_engine.edits.hook_files import remove_hook
from memhooks_tui.flows.previewing import preview
from memhooks_tui.memories.screen import MemoriesScreen
from memhooks_tui.proposal import Intent
from memhooks_tui.screens.main import MainScreen


async def mistakes(hooks: MainScreen, memories: MemoriesScreen) -> None:
    await preview(hooks, Intent(remove_hook, folder="."))
    await preview(memories, Intent(remove_hook, folder="."))  # type: ignore[misc]
    await preview(hooks, Intent(remove_hook, fodler="."))  # type: ignore[call-arg]
    await preview(hooks, Intent(remove_hook, folder=1))  # type: ignore[arg-type]
    await preview(hooks, Intent(remove_hook))  # type: ignore[call-arg]
    await preview(hooks, partial(remove_hook, folder="."))  # type: ignore[arg-type]
