"""What each action on memories does."""

import os
from collections.abc import Iterator
from functools import partial

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_engine.memories.operations import edits
from memhooks_engine.memories.operations.builder import text_of
from memhooks_engine.memories.reading.model import Memory, read_memory
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.recall.interface import RecalledMemory, RecallRequest
from memhooks_tui.hooks.flows import editing
from memhooks_tui.hooks.flows.editing import edit_here, edit_outside
from memhooks_tui.hooks.panes.plan_entries import Listed
from memhooks_tui.hooks.recalling import RecallScreen
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.memories.columns import title_of
from memhooks_tui.memories.finding import memory_picker
from memhooks_tui.memories.migration import MemoryMigrationScreen
from memhooks_tui.memories.remote_coverage import RemoteCoverageScreen
from memhooks_tui.memories.screen import MemoriesScreen
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.screens.history import HistoryScreen
from memhooks_tui.screens.preview import preview
from memhooks_tui.screens.source import SourceFile
from memhooks_tui.screens.workspace import Intent
from memhooks_tui.widgets.rows import Row


async def open_memories(main: MainScreen, memory: Memory | None = None) -> None:
    screen = MemoriesScreen(main)
    await main.app.push_screen(screen)
    if memory:
        screen.select(memory)
        screen.action_pane(1)


async def close(screen: MemoriesScreen) -> None:
    await screen.app.pop_screen()


async def open_coverage(main: MainScreen) -> None:
    session = main.session

    def picked(cue: Cue | None) -> None:
        if cue:
            with main.explaining("Coverage"):
                main.reveal(cue.folder, QUERIES, cue.ref.find(session.source))

    session.recall.try_again()
    if failure := session.recall.failure:
        raise failure
    if session.recall.is_remote:
        await main.app.push_screen(RemoteCoverageScreen(session), picked)
        return
    screen = MemoriesScreen(main)
    await main.app.push_screen(screen)
    screen.came_for_coverage = True
    screen.toggle_coverage()


async def recall(main: MainScreen) -> None:
    entry = main.entry()
    session = main.session
    if not (isinstance(entry, Listed) and entry.key == QUERIES):
        raise EngineError("select a cue in the plan")
    folder = entry.hook.folder if main.pane is main.table else session.folder
    request = RecallRequest.of_cue(Resolver(session.source).plan(folder), entry.item)

    async def picked(recalled: RecalledMemory | None) -> None:
        if recalled and (memory := _in_store(StoreSession(session), recalled)):
            await open_memories(main, memory)

    await main.app.push_screen(RecallScreen(session.recall, request, opens_local=True), picked)


def _in_store(session: StoreSession, recalled: RecalledMemory | None) -> Memory | None:
    store = session.store
    return store.memories.get(store.name_at(recalled.id)) if recalled else None


def _show(screen: MemoriesScreen, memory: Memory | None) -> None:
    if memory and screen.pane is screen.table:
        screen.action_pane(1)
    if memory:
        screen.select(memory)


async def recall_gap(screen: MemoriesScreen) -> None:
    if not (cue := screen.gap_cue):
        raise EngineError("select a cue in Coverage")
    plan = Resolver(screen.main.session.source).plan(cue.hook.folder)

    def picked(recalled: RecalledMemory | None) -> None:
        _show(screen, _in_store(screen.session, recalled))

    request = RecallRequest.of_cue(plan, cue.item)
    dialog = RecallScreen(screen.main.session.recall, request, opens_local=True)
    await screen.app.push_screen(dialog, picked)


async def find(screen: MemoriesScreen) -> None:
    dialog = memory_picker(screen.session, "Find a memory")
    await screen.app.push_screen(dialog, partial(_show, screen))


def start_filter(screen: MemoriesScreen) -> None:
    screen.open_table().start_filter()


def sort(screen: MemoriesScreen) -> None:
    screen.open_table()
    screen.action_sideways(1)


def reverse(screen: MemoriesScreen) -> None:
    table = screen.open_table()
    table.sort(table.rows.sorted_by or 0)


async def add_cue(screen: MemoriesScreen) -> None:
    """Add a cue for a memory, in the deepest folder that holds all its `codeRefs`."""
    if cue := screen.gap_cue:
        await editing.add_cue(screen.main, None, cue.hook.folder)
        return
    hooks = screen.main.session
    memory = screen.session.store.memories[screen.target().folder]
    top = screen.session.store.repository or hooks.tree.root
    paths = (
        os.path.realpath(os.path.join(top, file)) for file in memory.code_files if "\0" not in file
    )
    holders = (path if os.path.isdir(path) else os.path.dirname(path) for path in paths)
    named = [
        name
        for path in holders
        if os.path.isdir(path) and (name := folders.relative(hooks.tree.root, path))
    ]
    await editing.add_cue(
        screen.main, {"query": title_of(memory)}, folders.common(named) if named else None
    )


def _source_of(screen: MemoriesScreen) -> SourceFile[Store]:
    target = screen.target()
    store = screen.session.store
    name = target.folder
    path = store.memories[target.folder].path
    return SourceFile(
        name,
        text_of(store, name),
        target,
        lambda text: [
            p.diagnostic(name) for p in store.problems_of(read_memory(path, text, store.repository))
        ],
        lambda original, edited: Intent(
            edits.replace_source, name=name, original=original, edited=edited
        ),
    )


async def open_source(screen: MemoriesScreen) -> None:
    await edit_here(screen, _source_of(screen))


async def open_editor(screen: MemoriesScreen) -> None:
    await edit_outside(screen, _source_of(screen))


async def quick_fix(screen: MemoriesScreen) -> None:
    if screen.pane is not screen.problems or not (pair := screen.problems.problem()):
        raise EngineError("select a problem in the Diagnostics pane")
    await preview(screen, Intent(edits.quick_fix, name=screen.target().folder, problem=pair[1]))


async def migrate(screen: MemoriesScreen) -> None:
    await screen.app.push_screen(MemoryMigrationScreen(screen.session))


async def show_history(screen: MemoriesScreen) -> None:
    session = screen.session

    def effect_of(change: Change) -> Iterator[list[Row]]:
        yield from session.consequences(session.snapshot(), change)

    await screen.app.push_screen(HistoryScreen(session, session.store.root, effect_of))


def toggle_reach(screen: MemoriesScreen) -> None:
    screen.problems.whole_store = not screen.problems.whole_store
    screen.problems.update()
