"""The actions that open, find and sort memories. Those that change them are in `upkeep`."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.changes import Change
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.reading.model import QUERIES
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.recall.interface import RecalledMemory, RecallRequest
from memhooks_engine.recall.local import LocalBackend
from memhooks_tui.hooks.panes.plan_entries import PlanItem
from memhooks_tui.hooks.recalling import RecallScreen
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.memories.columns import title_of
from memhooks_tui.memories.screen import MemoriesScreen
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.screens.history import HistoryScreen
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.widgets.rows import Row

_MOST_NAMED = 100
_MOST_BY_WORDS = 10


async def open_memories(main: MainScreen, memory: Memory | None = None) -> None:
    screen = MemoriesScreen(main)
    await main.app.push_screen(screen)
    if memory:
        screen.select(memory)
        screen.action_pane(1)


async def close(screen: MemoriesScreen) -> None:
    await screen.app.pop_screen()


async def recall(main: MainScreen) -> None:
    entry = main.entry()
    session = main.session
    if not (isinstance(entry, PlanItem) and entry.key == QUERIES):
        raise EngineError("select a cue in the plan")
    folder = entry.hook.folder if main.pane is main.table else session.folder
    request = RecallRequest.of_cue(Resolver(session.source).plan(folder), entry.item)

    dialog = RecallScreen(session.recall, request, opens_local=True)
    await main.app.push_screen(dialog, partial(open_recalled, main))


async def open_recalled(main: MainScreen, recalled: RecalledMemory | None) -> None:
    """Show a memory that a cue recalled from the local store."""
    if recalled:
        store = main.session.recall.open_store().latest
        await open_memories(main, store.memories.get(store.name_at(recalled.id)))


def memory_picker(
    session: StoreSession, title: str, without: Sequence[str] = ()
) -> PickerScreen[Memory]:
    """A dialog that picks any memory, the archived and other projects' too."""

    def search(typed: str) -> list[Memory]:
        store = session.snapshot()
        wanted = typed.casefold()
        listed = [memory for group in session.live.groups for memory in group.memories]
        named = (m for m in listed if wanted in m.title.casefold() or wanted in m.slug)
        backend = LocalBackend(listed, index=session.live.index)
        ranking = backend.search(RecallRequest(typed))
        found = (backend.memories[each.id] for each in islice(ranking.memories, _MOST_BY_WORDS))
        memories = {store.name_of(m): m for m in (*islice(named, _MOST_NAMED), *found)}
        return [memory for name, memory in memories.items() if name not in without]

    def row_of(memory: Memory) -> Row:
        store = session.store
        parts = ["archived" if store.is_archived(memory) else "", *store.project_of(memory)[-1:]]
        place = " · ".join(filter(None, [*parts, memory.namespace]))
        return Row([title_of(memory)], tail=[(place, "muted")], lines=2)

    return PickerScreen(title, "a title, or keywords", search, row_of)


async def find(screen: MemoriesScreen) -> None:
    def picked(memory: Memory | None) -> None:
        if memory and screen.pane is screen.table:
            screen.action_pane(1)
        if memory:
            screen.select(memory)

    await screen.app.push_screen(memory_picker(screen.session, "Find a memory"), picked)


def start_filter(screen: MemoriesScreen) -> None:
    screen.open_table().start_filter()


def sort(screen: MemoriesScreen) -> None:
    screen.open_table()
    screen.action_sideways(1)


def reverse(screen: MemoriesScreen) -> None:
    table = screen.open_table()
    table.sort(table.rows.sorted_by or 0)


async def show_history(screen: MemoriesScreen) -> None:
    session = screen.session

    def effect_of(change: Change) -> Iterator[list[Row]]:
        yield from session.consequences(session.snapshot(), change)

    await screen.app.push_screen(HistoryScreen(session, session.store.root, effect_of))


def toggle_all_diagnostics(screen: MemoriesScreen) -> None:
    screen.problems.whole_store = not screen.problems.whole_store
    screen.problems.update()
