"""The store that is open beside the hooks, and the memory that is selected in it."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator

from memhooks_engine.errors import EngineError
from memhooks_engine.live.store import LiveStore
from memhooks_engine.memories import mif
from memhooks_engine.memories.locations import default_store
from memhooks_engine.memories.reading.model import read_memory
from memhooks_engine.memories.store import Store
from memhooks_engine.storage import roots
from memhooks_engine.storage.changes import Change
from memhooks_tui.session import Session
from memhooks_tui.widgets.rows import Row, heading, paragraph


def _open_store(hooks: Session) -> LiveStore:
    path = hooks.memories_path or default_store()
    if not os.path.isdir(path):
        raise EngineError(f"there is no store at {path}; pass --memories DIR or set MNEMONIC_ROOT")
    live = LiveStore(path, roots.git_root(hooks.tree.root), hooks.live.pace)
    live.scan()
    return live


class StoreSession:
    """Its state is kept in the hooks' session, and so outlasts a screen."""

    def __init__(self, hooks: Session) -> None:
        self.hooks = hooks
        self.live = hooks.memories = hooks.memories or _open_store(hooks)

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
        self.live.refresh(names)

    def consequences(self, state: Store, change: Change) -> Iterator[list[Row]]:
        rows = []
        for file in change.files:
            if file.name.endswith(mif.SUFFIX):
                before, after = (self._messages(state, text) for text in (file.before, file.after))
                lines = [("✔ ", "success", text) for text in before - after]
                lines += [("⚠ ", "warning", text) for text in after - before]
                rows += [heading(file.name.rpartition("/")[2])] if lines else []
                rows += [Row([text], [(mark, style)], lines=4) for mark, style, text in lines]
        yield rows or [paragraph("No problem comes or goes.", "muted")]

    def _messages(self, state: Store, text: str | None) -> Counter[str]:
        problems = read_memory("", text, state.repository).problems if text else ()
        return Counter(problem.summary() for problem in problems)
