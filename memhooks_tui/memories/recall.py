"""What a cue would recall, and finding a memory."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.recall.interface import RecalledMemory, RecallRequest
from memhooks_engine.recall.local import LocalBackend
from memhooks_tui.hooks.lookups import require_wanted
from memhooks_tui.memories.columns import title_of
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.widgets.rows import Row, Spans, plain

_MOST_NAMED = 100
_MOST_BY_WORDS = 10


def _title(ranked_by: str) -> str:
    return f"The nearest memories in the local store, by {ranked_by}"


def _recalled_row(memory: RecalledMemory) -> Row:
    style = "muted" if memory.distant else ""
    more: list[Spans] = []
    if memory.excluded_by:
        style = "muted struck"
        more.append([(f"withheld: it matches the exclusion `{memory.excluded_by}`", "warning")])
    if memory.outdated:
        more.append([(memory.outdated, "warning")])
    closeness = "" if memory.score is None else f"{memory.score:.2f}"
    if memory.distant:
        closeness = f"distant {closeness}"
    title = memory.title or memory.text
    return Row([(title, style)], tail=[(closeness, "muted")], lines=2, more=more)


class RecallScreen(PickerScreen[RecalledMemory]):
    """Lists what a cue recalls: by words at once, then by meaning when that is ready."""

    def __init__(self, session: StoreSession, request: RecallRequest) -> None:
        self._live = session.live
        written = " ".join(request.text.split()) or request.query

        def search(typed: str) -> list[RecalledMemory]:
            asked = request if typed == written else replace(request, text=typed, names=())
            answer = self._live.runner().ask(asked)
            return [*answer.memories, *answer.withheld]

        super().__init__(_title("words"), "a question", search, _recalled_row, written)

    def on_mount(self) -> None:
        self.run_worker(self._add_meaning())

    async def _add_meaning(self) -> None:
        with self.explaining("Recall"):
            if await asyncio.to_thread(self._live.use_model, require_wanted):
                self.box.border_title = plain(_title("meaning"))
                async with self._searching:
                    self._answered = None
                await self._catch_up()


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
