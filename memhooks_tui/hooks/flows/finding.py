"""Searching every hook, and jumping to what is found."""

import contextlib
import os
from functools import partial
from itertools import islice
from pathlib import Path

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

_MOST_PATHS = 20
_SHORTEST_FILE_NAME = 3  # characters; fewer would match nearly every file
_BEFORE_PATHS = 10  # hits in hooks


@per_overview
def _index(session: Session, overview: Overview) -> SearchIndex:
    names = {name for name in session.live.folders if not folders.is_our_own(name)}
    return SearchIndex(overview.hooks.values(), names)


def _paths(root: str, typed: str) -> list[Hit]:
    """Files and folders whose path starts as typed, the ignored ones too."""
    if "\0" in typed:
        return []
    typed_folder, _, start = typed.removeprefix("./").rpartition("/")
    path = Path(os.path.realpath(Path(root, typed_folder)))
    folder = folders.relative(root, str(path))
    if not folder or (folder == folders.ROOT and not start):
        return []
    hits = []
    with contextlib.suppress(OSError):
        entries = (each for each in path.iterdir() if each.name.startswith(start))
        for entry in sorted(entries)[:_MOST_PATHS]:
            if entry.name == ".git" or entry.is_symlink():
                continue
            name = folders.child(folder, entry.name)
            hits.append(Hit("folder", name, name) if entry.is_dir() else Hit("file", name, folder))
    return hits


def _search(session: Session, typed: str) -> list[Hit]:
    """Search the hooks and the paths. Paths come first if the text looks like one."""
    paths = _paths(session.tree.root, typed.strip())
    if len(typed) >= _SHORTEST_FILE_NAME:
        named = (name for name in files_of(session) if typed in name)
        paths += [Hit("file", name, folders.parent(name)) for name in islice(named, _MOST_PATHS)]
    paths = list(dict.fromkeys(paths))
    others = [hit for hit in _index(session).search(typed) if hit.key or hit not in paths]
    if "/" in typed or "." in typed:
        return paths + others
    return others[:_BEFORE_PATHS] + paths + others[_BEFORE_PATHS:]


async def find(main: MainScreen) -> None:
    """Open the search, and reveal the hit that is picked."""
    session = main.session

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
    await main.app.push_screen(PickerScreen("Find", hint, partial(_search, session), look), picked)
