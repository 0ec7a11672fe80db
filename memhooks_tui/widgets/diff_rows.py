"""Diffs and their effect on plans, as rows."""

from collections.abc import Iterable, Iterator

from memhooks_engine.lines import BOM
from memhooks_engine.plans import wording
from memhooks_engine.plans.comparison import Effect
from memhooks_engine.plans.differences import SIGNS
from memhooks_engine.storage import folders
from memhooks_engine.storage.changes import FileChange
from memhooks_tui.widgets.rows import Row, heading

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
_LINE_LOOKS = {"+": ("success", "added"), "-": ("error", "removed"), "@": ("muted", "")}


def diff_rows(files: Iterable[FileChange]) -> Iterator[Row]:
    for file in sorted(files, key=lambda file: folders.tree_order(folders.parent(file.name))):
        state = "new file" if file.before is None else "deleted" if file.after is None else ""
        yield heading(file.name, state)
        for number, line in enumerate(file.diff()):
            if number >= 2:
                style, band = _LINE_LOOKS.get(line[0], ("", ""))
                text = line.removesuffix("\n").removesuffix("\r")
                sign, text = (
                    (" ", text) if line[0] in "@\\" else (text[0], text[1:].removeprefix(BOM))
                )
                yield Row([(text, style)], [(f"{sign} ", style)], lines=12, band=band)


def effect_row(effect: Effect) -> Row:
    difference = effect.difference
    verb, noun, text, detail = difference.verb, difference.noun, difference.text, difference.detail
    phrase = f"{_PHRASES[verb]} {noun}" if verb in _PHRASES else f"{noun} {verb}"
    lead = [(f"{SIGNS[verb]} ", VERB_STYLES[verb])]
    more = [[(detail, "muted")]] if detail else []
    return Row([(f"{phrase}  ", VERB_STYLES[verb]), wording.brief(text)], lead, lines=4, more=more)
