"""Putting the app together: the keymap, the session and the main screen.

This imports every screen and most of the engine, so the app imports it after its first frame.
"""

from typing import Any

from memhooks_engine.agents.budgets import budget_for_agent
from memhooks_engine.core import preferences
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.review.revision_range import resolve_range
from memhooks_tui import keys
from memhooks_tui.actions import ScreenActions
from memhooks_tui.hooks.actions import HOOK_ACTIONS
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.session import Session
from memhooks_tui.memories.actions import MEMORY_ACTIONS, MEMORY_ACTIONS_IN_HOOKS
from memhooks_tui.opening import LaunchOptions

ALL_ACTIONS: list[ScreenActions[Any]] = [HOOK_ACTIONS, MEMORY_ACTIONS_IN_HOOKS, MEMORY_ACTIONS]


def load_main_screen(options: LaunchOptions) -> MainScreen:
    """Install the keymap and make the main screen. Raises EngineError for bad keys or options."""
    chosen = preferences.read_keys()
    try:
        keys.install(keys.Keymap(ALL_ACTIONS, chosen))
    except EngineError as error:
        raise EngineError(f"{preferences.keys_file()}: {error}") from None
    if options.revisions:
        resolve_range(options.location.root, options.revisions)  # A bad one ends the app.
    session = Session(options)
    if options.agent:
        session.budget = budget_for_agent(options.agent)
    return MainScreen(session)
