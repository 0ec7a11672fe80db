"""Regenerate the pages of docs/ that come from the product's own tables: `make docs`."""

import itertools
from pathlib import Path

from textual.keys import format_key

from memhooks_engine.hooks.audit.manual import EXPLANATIONS, explanation_lines
from memhooks_engine.memories.audit.registry import STORE_RULES
from memhooks_engine.memories.reading.rules import RULES
from memhooks_tui.actions import by_heading
from memhooks_tui.keys import Keymap, install
from memhooks_tui.loading import ALL_ACTIONS
from memhooks_tui.screens.help import MOVEMENT, symbols

FOLDER = Path(__file__).parent.parent / "docs"
NOTICE = "<!-- Written by `make docs`; edit the tables in the source instead. -->"

REBINDING = """\
## Settings

Settings are in `memhooks-tui` under your configuration folder: `~/.config/memhooks-tui` on Linux.
The file `theme` remembers the last theme. `keys.toml` rebinds actions by their id:

```toml
delete = "x"
find = "ctrl+f,F"
```

Your keys win over the defaults; an action that loses its key stays in the palette (Ctrl+P). The
footer, help and every hint show your keys. An unknown id, or one key that you give to two actions
of a screen, stops the app with a message. Keys without an id are fixed. A key that you give to an
action of the panes, such as `delete`, does the same in the review, unless you rebind it there."""


def table(header, rows):
    for row in (header, ["---"] * len(header), *rows):
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
    yield ""


def keys():
    keymap = Keymap(ALL_ACTIONS, {})
    install(keymap)
    yield from ("# Keys", "", "`?` shows these in the app, and `/` searches them there.")
    yield "A dialog lists its own in its footer."
    yield from ("", "## Move", "", *table(["Key", "Does"], MOVEMENT.items()))
    for title, group in by_heading(keymap.declared).items():
        rows = (
            [" ".join(f"`{format_key(key)}`" for key in a.key.split(",")), a.help, f"`{a.id}`"]
            for a in group
        )
        yield from (f"## {title}", "", *table(["Key", "Does", "Id"], rows))
    yield from ("## Symbols", "", *table(["Symbol", "Means"], symbols().items()), REBINDING, "")


def hook_rules():
    yield from ("# Rules for hooks", "")
    yield "`MH` codes are the protocol's and `MX0` codes are our own; `memhooks validate` reports"
    yield "both. `memhooks audit` reports `MX1` (safe fixes) and `MX2` (a person decides)."
    yield from ("`memhooks rule CODE` prints one entry.", "")
    yield from explained([code for code in EXPLANATIONS if code not in STORE_RULES])


def explained(codes):
    rows = ([code, EXPLANATIONS[code].grade, EXPLANATIONS[code].name] for code in codes)
    yield from table(["Code", "Grade", "Name"], rows)
    yield from itertools.chain(*([*explanation_lines(code), ""] for code in codes))


def memory_rules():
    yield from ("# Rules for memories", "")
    yield from ("`mnemonic-validate --check GROUP` runs one group. Only errors fail a run.", "")
    rows = ([code, rule.group, rule.severity, rule.condition] for code, rule in RULES.items())
    yield from table(["Code", "Group", "Severity", "When"], rows)
    yield from ("`mnemonic-audit` reports `MM1` (safe fixes) and `MM2` (a person decides).", "")
    yield from explained(STORE_RULES)


def pages():
    makers = {"keys.md": keys, "rules.md": hook_rules, "memory-rules.md": memory_rules}
    return {FOLDER / name: "\n".join([NOTICE, "", *make()]) for name, make in makers.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8")
