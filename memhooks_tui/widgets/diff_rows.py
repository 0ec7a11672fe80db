"""Diffs and their effect on plans, as rows."""

import re
from collections.abc import Iterable, Iterator

from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import FileChange
from memhooks_engine.core.lines import BOM
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.comparison import Effect
from memhooks_engine.hooks.plans.differences import SIGNS
from memhooks_engine.memories.reading import mif
from memhooks_tui.widgets.rows import Row, Span, heading

VERB_STYLES = {
    "broken": "error",
    "mended": "success",
    "lost": "error",
    "gained": "success",
    "changed": "warning",
    "moved": "muted",
    "dropped": "error strong",
    "restored": "success",
}
_PHRASES = {
    "gained": "gains",
    "lost": "loses",
    "changed": "changes",
    "moved": "keeps",
    "dropped": "drops",
    "restored": "restores",
}
_ID_LINE = re.compile(r"(?m)^id: .+")
_LINE_LOOKS = {"+": ("success", "added"), "-": ("error", "removed"), "@": ("muted", "")}


def _with_moves(files: Iterable[FileChange]) -> list[tuple[FileChange, str]]:
    """Each with its state. A memory that goes in one place and comes in another is one file."""

    def id_line(name: str, text: str | None) -> str:
        found = _ID_LINE.search(text or "") if name.endswith(mif.SUFFIX) else None
        return found[0] if found else ""

    listed = {file.name: file for file in files}
    gone = {id_line(f.name, f.before): f for f in listed.values() if f.after is None}
    shown = {}
    for name, file in list(listed.items()):
        key = id_line(name, file.after) if file.before is None else ""
        if key and (old := gone.pop(key, None)):
            del listed[old.name]
            shown[name] = file._replace(before=old.before), f"moved from {old.name}"
        else:
            state = "new file" if file.before is None else "deleted" if file.after is None else ""
            shown[name] = file, state
    return [shown[name] for name in listed]


def diff_rows(files: Iterable[FileChange]) -> Iterator[Row]:
    in_order = sorted(files, key=lambda file: folders.tree_order(folders.parent(file.name)))
    for file, state in _with_moves(in_order):
        yield heading(file.name, state)._replace(lines=4)
        for number, line in enumerate(file.diff()):
            if number >= 2:
                style, band = _LINE_LOOKS.get(line[0], ("", ""))
                text = line.removesuffix("\n").removesuffix("\r")
                sign, text = (
                    (" ", text) if line[0] in "@\\" else (text[0], text[1:].removeprefix(BOM))
                )
                yield Row([(text, style)], [(f"{sign} ", style)], lines=12, band=band)


def effect_row(effect: Effect) -> Row:
    """One effect on a plan, such as `+ gains cue  Why two gateways?`."""
    difference = effect.difference
    verb = difference.verb
    style = VERB_STYLES[verb]
    phrase = f"{_PHRASES[verb]} {difference.noun}" if verb in _PHRASES else difference.label
    body: list[Span] = [(f"{phrase}  ", style), wording.brief(difference.text)]
    more = [[(difference.detail, "muted")]] if difference.detail else []
    return Row(body, [(f"{SIGNS[verb]} ", style)], lines=4, more=more)
