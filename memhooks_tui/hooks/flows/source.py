"""Editing a file's source, here or in the person's own editor."""

from memhooks_engine.core.errors import EngineError
from memhooks_tui.external_editor import edit_copy
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.screens.panes import PaneScreen
from memhooks_tui.screens.source import SourceFile, SourceScreen, hook_source
from memhooks_tui.screens.workspace import State


async def open_source(main: MainScreen) -> None:
    await edit_here(main, hook_source(main.session.source, main.target()))


async def open_editor(main: MainScreen) -> None:
    await edit_outside(main, hook_source(main.session.source, main.target()))


async def edit_here(screen: PaneScreen[State], file: SourceFile[State]) -> None:
    await screen.app.push_screen(SourceScreen(screen.workspace, file))


async def edit_outside(screen: PaneScreen[State], file: SourceFile[State]) -> None:
    """What was saved waits in the built-in editor, under the preview, until it is written."""
    edited, failure = edit_copy(screen.app, file.text, file.target.line, file.name)
    if edited != file.text:
        editor = SourceScreen(screen.workspace, file, edited)
        await screen.app.push_screen(editor)
        if failure:
            editor.complain(f"{failure}; this is what it saved", "⚠")
        else:
            await editor.action_preview()
    elif failure:
        raise EngineError(failure)
