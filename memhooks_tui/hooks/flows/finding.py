"""Searching every hook, and jumping to what is found."""

import contextlib
import os
import posixpath
from itertools import islice

from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.reading.model import GUIDANCE, NOUNS, QUERIES
from memhooks_engine.hooks.search.index import Hit, SearchIndex
from memhooks_engine.live.overview import Overview
from memhooks_tui.hooks.lookups import files_of, per_overview
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.session import Session
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.widgets.rows import Row, Span, label


@per_overview
def _index(session: Session, overview: Overview) -> SearchIndex:
    return SearchIndex(overview.hooks.values(), session.live.folders)


def _paths(root: str, typed: str) -> list[Hit]:
    """Files and folders whose path starts as typed, the ignored ones too."""
    folder, _, start = typed.removeprefix("./").rpartition("/")
    folder = posixpath.normpath(folder)
    path = os.path.realpath(os.path.join(root, folder))
    with contextlib.suppress(OSError):
        if (folder_name := folders.relative(root, path)) and (start or folder != folders.ROOT):
            names = sorted(
                name for name in os.listdir(path) if name.startswith(start) and name != ".git"
            )
            found = (
                (folders.child(folder_name, name), os.path.join(path, name)) for name in names[:20]
            )
            return [
                Hit("folder", name, name) if os.path.isdir(full) else Hit("file", name, folder_name)
                for name, full in found
                if not os.path.islink(full)
            ]
    return []


async def find(main: MainScreen) -> None:
    """Open the search, and reveal the hit that is picked."""
    session = main.session

    def search(typed: str) -> list[Hit]:
        hits = _index(session).search(typed)
        paths = _paths(session.tree.root, typed.strip()) if "\0" not in typed else []
        named = (name for name in files_of(session) if typed in name)
        files = islice(named, 20 if len(typed) > 2 else 0)
        paths = list(dict.fromkeys([*paths, *(Hit("file", n, folders.parent(n)) for n in files)]))
        others = [hit for hit in hits if hit.key or hit not in paths]
        return paths + others if set(typed) & {"/", "."} else others[:10] + paths + others[10:]

    def look(hit: Hit) -> Row:
        place = [(label(hit.folder), "muted")] if hit.key else []
        body: list[Span] = [hit.text]
        if hit.item and hit.key == QUERIES and hit.noun != NOUNS[QUERIES]:
            body.append((f"  {wording.brief(hit.item.text)}", "muted"))
        return Row(body, [(f"{hit.noun:<12}", "muted")], place, 3 if hit.key == GUIDANCE else 1)

    def picked(hit: Hit | None) -> None:
        if hit:
            session.file = hit.text if hit.noun == "file" else None
            main.reveal(hit.folder, hit.key, hit.item, hit.inner)

    hint = "words of a cue, role, tag, setting or guidance; or a path"
    await main.app.push_screen(PickerScreen("Find", hint, search, look), picked)
