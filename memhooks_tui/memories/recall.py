"""What a cue would recall, and finding a memory."""

import asyncio
from collections.abc import Sequence
from itertools import islice

from memhooks_engine.hooks.reading.model import Item
from memhooks_engine.recall.local import Recall, Recalled, RecallQuery
from memhooks_tui.hooks.lookups import require_wanted
from memhooks_tui.memories.columns import title_of
from memhooks_tui.memories.session import StoreSession
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.widgets.rows import Row, Spans, plain

_MOST_NAMED = 100


def _title(method: str) -> str:
    return f"Recall by {method} (the real backend may rank otherwise)"


def _hit_row(hit: Recalled) -> Row:
    title = (title_of(hit.memory), "")
    more: list[Spans] = []
    if hit.excluded_by:
        title = title[0], "muted struck"
        more.append([(f"withheld: it matches the exclusion `{hit.excluded_by}`", "warning")])
    elif hit.falls_short:
        title = title[0], "muted"
        more.append([("Nothing is recalled; this is only the nearest.", "warning")])
    if hit.outdated:
        more.append([(hit.outdated, "warning")])
    return Row([title], tail=[(hit.memory.namespace, "muted")], lines=2, more=more)


class RecallScreen(PickerScreen[Recalled]):
    """Lists what a cue recalls: by keywords at once, then by meaning when that is ready."""

    def __init__(self, session: StoreSession, cue: Item, exclusions: Sequence[str]) -> None:
        self._live = session.live
        question = RecallQuery.of(cue)
        written = " ".join((question.text or " ".join(question.names)).split())

        def search(typed: str) -> list[Recalled]:
            asked = question if typed == written else RecallQuery(typed)
            hits, nearest = self._live.recall().ask(asked, exclusions)
            return hits or ([Recalled(nearest, falls_short=True)] if nearest else [])

        super().__init__(_title("keywords"), "a question", search, _hit_row, written)

    def on_mount(self) -> None:
        self.run_worker(self._add_meaning())

    async def _add_meaning(self) -> None:
        with self.explaining("Recall"):
            live = self._live
            if await asyncio.to_thread(
                lambda: live.compute_embeddings(live.recall(), require_wanted)
            ):
                self.box.border_title = plain(_title("keywords and meaning"))
                async with self._searching:
                    self._answered = None
                await self._catch_up()


def memory_picker(
    session: StoreSession, title: str, without: Sequence[str] = ()
) -> PickerScreen[Recalled]:
    """A dialog that picks any memory, the archived and other projects' too."""

    def search(typed: str) -> list[Recalled]:
        store = session.snapshot()
        wanted = typed.casefold()
        listed = [memory for group in session.live.groups for memory in group.memories]
        named = (m for m in listed if wanted in m.title.casefold() or wanted in m.slug)
        found = Recall(session.live.index, listed).ask(RecallQuery(typed)).sent
        memories = {store.name_of(m): m for m in (*islice(named, _MOST_NAMED), *found)}
        return [Recalled(memory) for name, memory in memories.items() if name not in without]

    def row_of(hit: Recalled) -> Row:
        store = session.store
        memory = hit.memory
        parts = ["archived" if store.is_archived(memory) else "", *store.project_of(memory)[-1:]]
        place = " · ".join(filter(None, [*parts, memory.namespace]))
        return Row([title_of(memory)], tail=[(place, "muted")], lines=2)

    return PickerScreen(title, "a title, or keywords", search, row_of)
