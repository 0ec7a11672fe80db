"""The actions of the panes of hooks. Each dialog declares its own, beside its class."""

from typing import Any

from memhooks_tui.actions import Action, ScreenActions
from memhooks_tui.hooks.flows import (
    cleaning,
    comparing,
    editing,
    explaining,
    finding,
    labelling,
    marking,
    undoing,
    viewing,
)
from memhooks_tui.hooks.pruning.actions import QUEUE_ACTIONS
from memhooks_tui.hooks.screens import setup
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.hooks.screens.migration import MIGRATION_ACTIONS
from memhooks_tui.screens.actions import GENERAL, MARK_ALL, RANGE, UNMARK
from memhooks_tui.screens.history import HISTORY_ACTIONS
from memhooks_tui.screens.panes import PaneScreen

UNDO: Action[PaneScreen[Any]] = Action(
    "undo",
    "u",
    "Undo",
    "Preview and undo your last change",
    undoing.undo,
    writes=True,
    in_footer=True,
)
REDO: Action[PaneScreen[Any]] = Action(
    "redo", "U", "Redo", "Preview and redo what was undone last", undoing.redo, writes=True
)

HOOK_ACTIONS = ScreenActions(
    MainScreen,
    {
        "Edit": [
            Action(
                "add",
                "a",
                "Add",
                "Add a cue to the selected folder",
                editing.add_cue,
                writes=True,
                in_footer=True,
            ),
            Action(
                "edit",
                "e",
                "Edit",
                "Edit the marked or selected items, or the hook's settings",
                marking.edit,
                writes=True,
                in_footer=True,
            ),
            Action(
                "delete",
                "d",
                "Delete",
                "Delete the marked or selected items, or the hook",
                marking.delete,
                writes=True,
                in_footer=True,
            ),
            Action(
                "source",
                "s",
                "Source",
                "Open the source, with live diagnostics",
                editing.open_source,
                in_footer=True,
                remedy="open",
            ),
            Action(
                "editor",
                "E",
                "External editor",
                "Open the source in $VISUAL or $EDITOR",
                editing.open_editor,
                writes=True,
            ),
            Action(
                "move",
                "M",
                "Move",
                "Move the marked or selected cues to another hook",
                marking.move,
                writes=True,
            ),
            Action(
                "copy",
                "C",
                "Copy",
                "Copy the marked or selected cues to another hook",
                marking.copy,
                writes=True,
            ),
            Action(
                "merge",
                "J",
                "Merge",
                "Join the marked cues into the first that was marked",
                marking.merge,
                writes=True,
            ),
            Action(
                "init",
                "i",
                "First hook",
                "Give a folder its first hook",
                editing.first_hook,
                writes=True,
            ),
            UNDO,
            REDO,
            Action(
                "history",
                "H",
                "History",
                "List people's and agents' changes; undo or redo any",
                undoing.show_history,
            ),
        ],
        "Clean up": [
            Action(
                "prune",
                "p",
                "Review",
                "Review the cues that nobody has kept yet, the most suspect first",
                cleaning.prune,
                in_footer=True,
                unavailable=MainScreen.why_not_working_tree,
            ),
            Action(
                "fix",
                "f",
                "Fix",
                "Fix the selected diagnostic or finding",
                cleaning.quick_fix,
                writes=True,
                remedy="resolve",
            ),
            Action(
                "order",
                "o",
                "Order by budget",
                "List the hooks by their share of the budget, or as a tree; "
                "sort the table by its next column",
                viewing.order,
            ),
            Action(
                "migrate",
                "m",
                "Migrate",
                "Migrate the hooks in an old format",
                cleaning.migrate,
                in_footer=True,
                remedy="migrate",
                unavailable=MainScreen.why_no_migration,
            ),
            Action(
                "remove_generated",
                "Z",
                "Remove automatic cues",
                "Remove all automatic cues, and the hooks that hold nothing else",
                cleaning.remove_generated,
                writes=True,
            ),
        ],
        "Review": [
            Action(
                "find",
                "F",
                "Find",
                "Search cues, roles, tags, entities, settings, guidance and paths",
                finding.find,
                in_footer=True,
            ),
            Action(
                "why",
                "w",
                "Why",
                "Show where the selected cue or setting comes from, and who inherits it",
                explaining.why,
            ),
            Action(
                "budget",
                "b",
                "Budget",
                "Show the text in which an agent gets the cues; change the budget",
                explaining.show_context,
            ),
            Action(
                "compare", "D", "Diff", "Compare plans with a Git revision", comparing.pick_revision
            ),
            Action(
                "next",
                "n",
                "Next change",
                "Go to the next hook that changes plans",
                comparing.next_change,
            ),
            Action(
                "previous",
                "N",
                "Previous change",
                "Go to the previous hook that changes plans",
                comparing.previous_change,
            ),
            Action(
                "export",
                "c",
                "Copy the plan",
                "Copy the plan as JSON or Markdown",
                explaining.export,
            ),
            Action(
                "neighbours",
                "tilde",
                "Nearest",
                "Open the review at the selected cue, beside its nearest",
                cleaning.review_cue,
                unavailable=MainScreen.why_not_working_tree,
            ),
            Action(
                "summary",
                "equals_sign",
                "Summary",
                "Sum up the comparison, risks first",
                comparing.show_summary,
            ),
        ],
        "Look": [
            Action(
                "filter",
                "slash",
                "Filter",
                "Filter the tree by folder, or the table of cues",
                viewing.start_filter,
            ),
            Action("roles", "r", "Roles", "Pick the active roles", viewing.pick_roles),
            Action(
                "reach",
                "A",
                "All diagnostics",
                "Show all problems, or only those of this folder's plan",
                viewing.toggle_reach,
            ),
            Action(
                "arrange",
                "O",
                "Order",
                "List the plan by source, or as agents get it; reverse the table",
                viewing.arrange,
            ),
            Action("fold", "minus", "Fold", "Fold or unfold the cues of one source", viewing.fold),
            Action(
                "setup",
                "S",
                "Connect an agent",
                "Show which agents are connected, and connect one",
                setup.open_setup,
            ),
            Action(
                "ask-agent",
                "I",
                "Ask for first cues",
                "Copy a request that makes your agent propose first cues",
                setup.ask_agent,
            ),
        ],
        "Many cues at once": [
            Action(
                "table",
                "T",
                "All cues",
                "Show every cue in one table, or the panes again",
                MainScreen.toggle_table,
                in_footer=True,
            ),
            RANGE,
            MARK_ALL,
            UNMARK,
            Action(
                "priority",
                "P",
                "Priority",
                "Set the priority of the marked or selected cues",
                labelling.priority,
                writes=True,
            ),
            Action(
                "role",
                "at",
                "Role",
                "Add, replace or remove a role of the marked or selected cues",
                labelling.role,
                writes=True,
            ),
            Action(
                "tag",
                "number_sign",
                "Tag",
                "Add, replace or remove a tag of the marked or selected cues",
                labelling.tag,
                writes=True,
            ),
            Action(
                "rename",
                "percent_sign",
                "Rename",
                "Rename a role, tag or entity everywhere",
                labelling.rename,
                writes=True,
            ),
        ],
        "General": GENERAL,
    },
    dialogs=[QUEUE_ACTIONS, MIGRATION_ACTIONS, HISTORY_ACTIONS],
)
