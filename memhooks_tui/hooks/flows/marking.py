"""Deleting, editing, moving, copying and merging the marked or selected items."""

from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.edits.hook_files import remove_hook
from memhooks_engine.hooks.edits.items import remove_parts
from memhooks_engine.hooks.edits.moves import merge_into_first, move_cues
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_tui.actions import Action
from memhooks_tui.hooks.flows import editing
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.screens.pickers import folder_picker
from memhooks_tui.keys import action_named, key_of
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.screens.preview import preview
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.rows import Row, Span

_FOR_MARKS = ("priority", "role", "tag", "move", "copy", "merge", "delete")


def chosen(main: MainScreen) -> list[Ref]:
    """Return the marked items, or else the selected one."""
    selected = main.target().ref
    return list(main.session.marks) or ([selected] if selected else [])


def chosen_cues(main: MainScreen) -> list[Ref]:
    """As `chosen`, but raise EngineError unless there are some and all are cues."""
    if not (refs := chosen(main)):
        raise EngineError("select a cue in the plan, or mark several with Space")
    if others := sum(ref.key != QUERIES for ref in refs):
        which = (
            counted(others, "marked item is", "marked items are")
            if main.session.marks
            else "this is"
        )
        raise EngineError(f"that is only for cues, and {which} something else")
    return refs


async def delete(main: MainScreen) -> None:
    if refs := chosen(main):
        await preview(main, Intent(remove_parts, refs=refs), main.clear_marks)
    elif main.pane is main.hooks and main.session.tree.hook(main.session.folder):
        await preview(main, Intent(remove_hook, folder=main.session.folder))
    else:
        raise EngineError("select an item in the plan, or a hook in the tree")


async def edit(main: MainScreen) -> None:
    """Edit the selected item or, if others are marked, offer what can be done to them all."""
    marks = list(main.session.marks)
    if marks in ([], [main.target().ref]):
        await editing.edit(main)
        return

    def search(typed: str) -> list[Action[MainScreen]]:
        actions = map(action_named, _FOR_MARKS)
        return [action for action in actions if typed.casefold() in action.label.casefold()]

    def look(action: Action[MainScreen]) -> Row:
        lead: list[Span] = [(f"{key_of(action.id)} ", "strong accent"), f"{action.label:<9}"]
        return Row([(action.help, "muted")], lead)

    async def picked(action: Action[MainScreen] | None) -> None:
        if action:
            await main.action_perform(action.id)

    title = f"Edit {counted(len(marks), 'marked item')}"
    await main.app.push_screen(PickerScreen(title, "what to do", search, look), picked)


async def move(main: MainScreen, copy: bool = False) -> None:
    """Ask for a folder, and preview moving or copying the chosen cues there."""
    session = main.session
    refs = chosen_cues(main)

    async def picked(destination: str | None) -> None:
        if destination:
            intent = Intent(move_cues, refs=refs, destination=destination, copy=copy)
            with main.explaining("Copy" if copy else "Move"):
                await preview(main, intent, main.clear_marks)

    title = f"{'Copy' if copy else 'Move'} to"
    origins = {ref.folder for ref in refs}
    picker = folder_picker(session, title, session.folder, origins if len(origins) == 1 else ())
    await main.app.push_screen(picker, picked)


async def copy(main: MainScreen) -> None:
    await move(main, copy=True)


async def merge(main: MainScreen) -> None:
    """Preview joining the marked cues into the first that was marked."""
    refs = chosen_cues(main) if main.session.marks else []
    if len(refs) < 2:
        raise EngineError("mark two or more cues with Space; the first marked keeps its text")
    await preview(main, Intent(merge_into_first, refs=refs), main.clear_marks)
