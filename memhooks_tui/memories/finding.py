"""Finding a memory by its title or its words."""

from collections.abc import Sequence
from itertools import islice

from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.recall.interface import RecallRequest
from memhooks_engine.recall.local import LocalBackend
from memhooks_tui.memories.columns import title_of
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.widgets.rows import Row

_MOST_NAMED = 100
_MOST_BY_WORDS = 10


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
