"""The first page of help for each pane of hooks: its few keys, its symbols and its words.

Each page fits a terminal of 80 by 24.
"""

from memhooks_tui.keys import key_of
from memhooks_tui.screens.help import Sections, keyed

_HOOK = {"hook": "A MEMHOOKS.md file: cues for its folder and the folders below"}
_CUE = {"cue": "A question that an agent asks its memory store before it works"}
_PLAN = {"plan": "All that an agent gets in a folder, from its hook and those above"}
_BUDGET = {"budget": "The most that an agent accepts at once; the rest is left out"}
_SYMBOLS = "Symbols and numbers"


def for_tree() -> Sections:
    return {
        "Keys in Hooks": {
            "↑ ↓ Tab": "Choose a folder; go to the next pane",
            **keyed(
                add="Add a cue to this folder",
                init="Give another folder its first hook",
                edit="Edit this hook's settings",
                prune="Review the cues that nobody has kept yet",
                undo="Undo the last change",
                quit="Quit",
            ),
        },
        _SYMBOLS: {
            "✖2 ⚠1": "Two errors and a warning; a folded folder counts those inside",
            "old": f"A hook in an old format, which `{key_of('migrate')}` migrates",
            "✂": "This hook inherits nothing from above",
            "Cues": "How many cues the folder's own hook has; – if it has an error",
            "Budget": "The share of the budget that the folder's plan takes; – if broken",
        },
        "Words": _HOOK | _CUE | _PLAN | _BUDGET,
    }


def for_plan() -> Sections:
    return {
        "Keys in Plan": {
            "↑ ↓ Tab": "Choose a cue; go to the next pane",
            **keyed(
                add="Add a cue to this folder",
                edit="Edit the selected cue",
                delete="Delete it; every change is previewed first",
                recall="Show the memories that it recalls",
                budget="Show the text in which an agent gets these cues",
            ),
        },
        _SYMBOLS: {
            "● ↑ ✘": "From this folder's hook; inherited; left out, being over budget",
            "Priority": "From 0 to 1, or - for none: how much the cue matters",
            "here:6": "The folder whose hook has the cue, and the line in that hook",
            "Bytes": "How much of the budget the cue takes",
            "68% match": "How near a memory is to the cue; a poor match is unlikely to help",
        },
        "Words": _HOOK | _CUE | _PLAN | _BUDGET,
    }


def for_diagnostics() -> Sections:
    return {
        "Keys in Diagnostics": {
            "↑ ↓ Tab": "Choose a problem; go to the next pane",
            **keyed(
                fix="Preview its fix, if it has one",
                source="Open the file at that line",
                migrate="Migrate the hooks in an old format",
                reach="Show all problems, or only those of this folder's plan",
                undo="Undo the last change",
            ),
        },
        _SYMBOLS: {
            "✖": "An error: agents get no plan here or below until it is fixed",
            "⚠": "A warning: the hook works, but perhaps not as it was meant",
            "◆": "A finding: a cue that may be repeated, outdated or vague",
            "MH004": "The rule's code; `memhooks rule MH004` explains it",
            "api:6:5": "The hook's folder, the line and the column",
            "A row": "Stands for one cause; `memhooks validate` lists each of its problems",
        },
        "Words": _HOOK | _CUE | _PLAN,
    }


def for_table() -> Sections:
    return {
        "Keys in All cues": {
            "← → Space": "Sort by another column; mark a cue, to change many at once",
            **keyed(
                filter="Filter by words or columns, as in `priority<0.5`",
                edit="Edit the marked or selected cues",
                delete="Delete them; every change is previewed first",
                table="Back to the panes",
            ),
        },
        _SYMBOLS: {
            "Priority": "From 0 to 1, or - for none: how much the cue matters",
            "Memories": "How many memories match the cue closely",
            "Bytes": "How much of the budget the cue takes",
            "In plans": "How many folders' plans hold it",
            "Age": "How long ago it was added",
            "Times …": "How often it was sent to an agent, or dropped for lack of room",
        },
        "Words": _HOOK | _CUE | _PLAN | _BUDGET,
    }
