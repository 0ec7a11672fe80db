"""The keys that cannot be rebound, and what the symbols mean."""

from memhooks_tui.actions.keys import key_of

MOVEMENT = {
    "↑ ↓ or k j": "Move; also PgUp, PgDn, g and G, and the mouse",
    "← → or h l": "Fold and unfold in the tree; go to the next pane; sort the table",
    "Tab, 1 2 3": "Go to a pane",
    "Enter": "Open the selected thing",
    "Space": "Mark an item, as a click on its left edge does; fold in the tree",
    "Esc": "Clear the filter, leave the table or drop the marks; close a dialog",
    "Ctrl+P": "Find a command by name",
}


def symbols() -> dict[str, str]:
    return {
        "● ↑": "An item of this folder's hook; an inherited one",
        "✖ ⚠": "Errors and warnings; a folded folder counts those inside",
        "◆": "A finding of the audit",
        "4 12%": "A hook's own cues, and its plan's share of the context budget",
        "Δ ~": "In a comparison: a hook that changes plans; a plan that it reaches",
        "✘": "An item that does not fit the budget; the number beside each is its cost",
        "✂": "`inherits: false` cuts the chain here",
        "old": f"A legacy hook, which `{key_of('migrate')}` migrates",
    }
