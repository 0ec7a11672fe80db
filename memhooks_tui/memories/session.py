"""The store that is open beside the hooks, and the memory that is selected in it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from memhooks_engine.core.display import counted, listed
from memhooks_engine.core.files.changes import Change
from memhooks_engine.memories.operations.problem_changes import ProblemGroup, problem_changes
from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.recall.coverage import Coverage
from memhooks_tui.hooks.lookups import require_wanted
from memhooks_tui.hooks.session import Session
from memhooks_tui.widgets.mark_list import Marks
from memhooks_tui.widgets.problem_list import MARKS
from memhooks_tui.widgets.rows import Row, Spans, heading, paragraph


@lru_cache(maxsize=1)
def _names_by_file(store: Store) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for name in store.memories:
        names.setdefault(name.rpartition("/")[2], []).append(name)
    return names


def short_name(store: Store, name: str) -> str:
    """A memory's file name without its suffix, and a folder too if another has that name."""
    *folders, file = name.split("/")
    slug = file.removesuffix(mif.SUFFIX)
    twins = {*_names_by_file(store).get(file, ())} - {name}
    if not twins:
        return slug
    theirs = {folder for twin in twins for folder in twin.split("/")[:-1]}
    own = next((folder for folder in folders if folder not in theirs), None)
    if own is None:
        return name.removesuffix(mif.SUFFIX)
    return f"{own}/{slug}" if own == folders[-1] else f"{own}/…/{slug}"


class StoreSession:
    """The open store, with the selection and the marks. It is the memories' `Workspace`.

    The store and the selection are kept in the hooks' session, so they outlast a screen.
    """

    def __init__(self, hooks: Session) -> None:
        self.hooks = hooks
        self.live = hooks.recall.open_store()
        self.marks: Marks = {}  # names of memories
        self.coverage: Coverage | None = None
        self.has_written = False

    @property
    def store(self) -> Store:
        return self.live.latest

    @property
    def selected(self) -> str | None:
        return self.hooks.selected_memory

    @selected.setter
    def selected(self, name: str | None) -> None:
        self.hooks.selected_memory = name

    @property
    def read_only(self) -> bool:
        return self.hooks.forbids_writing

    def snapshot(self) -> Store:
        return self.live.snapshot()

    def refresh(self, names: Iterable[str]) -> None:
        self.has_written = True
        self.live.refresh(names)

    def yield_to_ui(self) -> None:
        self.live.pace.yield_to_ui()
        require_wanted()

    def renamed(self, name: str, before: Store) -> str | None:
        """What a memory of `before` is called now. None once it is gone, or newly archived."""
        store = self.store
        old = before.memories.get(name)
        if name in store.memories:
            return name
        for memory in store.targets.meant(old.path, old.id) if old and old.id else ():
            is_new = (new := store.name_of(memory)) not in before.memories
            if is_new and new in store.memories and not store.is_archived(memory):
                return new
        return None

    def carry_over(self, before: Store, after: Store) -> None:
        """Keep the selection and the marks on their memories when the store changes."""
        self.selected = self.selected and self.renamed(self.selected, before)
        for name in self.marks.keys() - after.memories.keys():
            del self.marks[name]

    def consequences(self, state: Store, change: Change) -> Iterator[list[Row]]:
        yield [paragraph("Checking the store…", "muted")]
        problems = problem_changes(state, change)
        rows = []
        for is_new, title in {True: "New problems", False: "Fixed problems"}.items():
            if own := [_problem_row(state, each) for each in problems if each.is_new == is_new]:
                rows += [heading(title), *own]
        yield rows or [paragraph("No new or fixed problems.", "muted")]


def _problem_row(store: Store, problem: ProblemGroup) -> Row:
    mark, style = MARKS[problem.severity] if problem.is_new else ("✔", "success")
    where = listed(problem.names, lambda name: short_name(store, name), 3)
    if len(problem.names) > 1:
        where = f"{counted(len(problem.names), 'memory', 'memories')}: {where}"
    body: Spans = [(f"{problem.code} ", style), problem.message, (f" · {where}", "muted")]
    return Row(body, [(f"{mark} ", style)], lines=5)
