"""What each key of the Coverage screen does, to the selected cue or memory."""

from functools import partial

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.edits.items import remove_parts
from memhooks_engine.hooks.edits.refs import Ref
from memhooks_engine.memories.operations import changes
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.recall.interface import RecalledMemory
from memhooks_tui.actions import Action, ScreenActions
from memhooks_tui.hooks.actions import REDO, UNDO
from memhooks_tui.hooks.flows import editing
from memhooks_tui.hooks.recalling import RecallScreen
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.memories import browsing, upkeep
from memhooks_tui.memories.coverage import CoverageRow, CoverageScreen, CueResult
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.screens.actions import HELP, MARK_ALL, QUIT, RANGE, RESCAN, THEME, UNMARK
from memhooks_tui.screens.preview import Outcome, propose, tell_failure
from memhooks_tui.screens.workspace import Intent


async def open_coverage(main: MainScreen) -> None:
    recall = main.session.recall
    recall.try_again()
    if failure := recall.failure:
        raise failure
    await main.app.push_screen(CoverageScreen(main))


def _selected(screen: CoverageScreen) -> CoverageRow:
    if not screen.selected:
        raise EngineError("nothing is selected")
    return screen.selected


def _store_changed(screen: CoverageScreen, store: StoreSession, outcome: Outcome | None) -> None:
    if outcome == "written":
        screen.workspace = store  # So that undo takes this change back.
        screen.clear_marks()
    tell_failure(screen, outcome)


async def _change_store(screen: CoverageScreen, intent: Intent[Store]) -> None:
    store = StoreSession(screen.main.session)
    await propose(screen, store, intent, partial(_store_changed, screen, store))


async def try_words(screen: CoverageScreen) -> None:
    row = _selected(screen)
    if not isinstance(row, CueResult):
        raise EngineError("select a cue")

    async def picked(recalled: RecalledMemory | None) -> None:
        if recalled:
            await screen.back_to_hooks()
            await browsing.open_recalled(screen.main, recalled)

    await screen.app.push_screen(RecallScreen(screen.recall, row.request, opens_local=True), picked)


async def edit(screen: CoverageScreen) -> None:
    row = _selected(screen)
    if isinstance(row, CueResult):
        await screen.app.push_screen(editing.entry_form(screen.main, row.ref))
    else:
        store = StoreSession(screen.main.session)
        form = upkeep.edit_form(store, row.name)
        await screen.app.push_screen(form, partial(_store_changed, screen, store))


async def add_cue(screen: CoverageScreen) -> None:
    row = _selected(screen)
    if isinstance(row, CueResult):
        await editing.add_cue(screen.main, row.cue.hook.folder)
    else:
        await upkeep.add_cue_for(screen.main, StoreSession(screen.main.session).store, row.memory)


async def create_memory(screen: CoverageScreen) -> None:
    row = screen.selected
    store = StoreSession(screen.main.session)
    if isinstance(row, CueResult):
        form = upkeep.creation_form(store, title=f"New memory that answers {quoted(row.text)}")
    else:
        form = upkeep.creation_form(store, beside=row.memory if row else None)
    await screen.app.push_screen(form, partial(_store_changed, screen, store))


async def delete(screen: CoverageScreen) -> None:
    _selected(screen)
    refs = [key for key in screen.chosen() if isinstance(key, Ref)]
    names = [key for key in screen.chosen() if isinstance(key, str)]
    if refs and names:
        raise EngineError("both cues and memories are marked; delete one kind at a time")
    if names:
        await _change_store(screen, Intent(changes.delete, names))
        return

    def closed(outcome: Outcome | None) -> None:
        if outcome == "written":
            screen.clear_marks()
        tell_failure(screen, outcome)

    await propose(screen, screen.main.session, Intent(remove_parts, refs=refs), closed)


async def archive(screen: CoverageScreen) -> None:
    names = [key for key in screen.chosen() if isinstance(key, str)]
    if not names:
        raise EngineError("select a memory")
    await _change_store(screen, Intent(changes.archive, names))


def _why_no_store(screen: CoverageScreen) -> str | None:
    return f"{screen.recall.source} is only searched" if screen.recall.is_remote else None


COVERAGE_ACTIONS = ScreenActions(
    CoverageScreen,
    {
        "In Coverage": [
            Action("memory-recall", "v", "Try words", "Try other words for the cue", try_words),
            Action(
                "coverage-edit",
                "e",
                "Edit",
                "Reword the cue, or edit the memory",
                edit,
                writes=True,
                same_as="memory-edit",
            ),
            Action(
                "coverage-add",
                "a",
                "Add a cue",
                "Add a cue for the memory, or beside the cue",
                add_cue,
                writes=True,
                same_as="memory-cue",
            ),
            Action(
                "coverage-create",
                "n",
                "Write its memory",
                "Write the memory that the cue lacks",
                create_memory,
                writes=True,
                unavailable=_why_no_store,
                same_as="memory-create",
            ),
            Action(
                "coverage-delete",
                "d",
                "Delete",
                "Delete the marked or selected cues or memories",
                delete,
                writes=True,
                same_as="memory-delete",
            ),
            Action(
                "coverage-archive",
                "x",
                "Archive",
                "Archive the marked or selected memories",
                archive,
                writes=True,
                unavailable=_why_no_store,
                same_as="memory-archive",
            ),
            Action(
                "coverage-filter",
                "slash",
                "Filter",
                "Filter the table",
                lambda screen: screen.table.start_filter(),
                same_as="memory-filter",
            ),
            Action(
                "coverage-hooks",
                "4,5",
                "Hooks",
                "Go back to the hooks",
                CoverageScreen.back_to_hooks,
                same_as="memory-hooks",
            ),
        ],
        "Browse memories": [RANGE, MARK_ALL, UNMARK],
        "Keep memories": [UNDO, REDO],
        "General": [RESCAN, THEME, HELP, QUIT],
    },
)
