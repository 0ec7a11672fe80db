"""Everything that the panes can do. Keys, footer, palette, help and the manual come from here."""

import itertools
from typing import NamedTuple

from textual.binding import Binding, BindingType

from memhooks_engine.errors import EngineError


class Action(NamedTuple):
    id: str
    key: str
    label: str
    help: str
    flow: str  # `module.function` in this package, imported on first use
    writes: bool = False  # it has no use in read-only mode
    in_footer: bool = False


Groups = dict[str, list[Action]]

_UNDO = Action("undo", "u", "Undo", "Preview and undo your last change", "flows.editing.undo", True, True)  # fmt: skip
_GENERAL = [
    Action("zoom", "z", "Zoom", "Show one pane at a time, or all three", "flows.viewing.zoom"),
    Action("theme", "t", "Light or dark", "Switch between the light and dark themes", "flows.viewing.toggle_theme"),
    Action("help", "question_mark", "Help", "Show keys and symbols", "flows.viewing.show_help", False, True),
    Action("quit", "q", "Quit", "Quit", "flows.viewing.quit_app", False, True),
]  # fmt: skip
GROUPS: Groups = {
    "Edit": [
        Action("add", "a", "Add", "Add a cue to the selected folder", "flows.editing.add_cue", True, True),
        Action("edit", "e", "Edit", "Edit the selected item, or the hook's settings", "flows.editing.edit", True, True),
        Action("delete", "d", "Delete", "Delete the marked or selected items, or the hook", "flows.editing.delete", True, True),
        Action("source", "s", "Source", "Open the source, with live diagnostics", "flows.source.open_source", False, True),
        Action("editor", "E", "External editor", "Open the source in $VISUAL or $EDITOR", "flows.source.open_editor", True),
        Action("move", "M", "Move", "Move the marked or selected cues to another hook", "flows.rearranging.move", True),
        Action("copy", "C", "Copy", "Copy the marked or selected cues to another hook", "flows.rearranging.copy", True),
        Action("merge", "J", "Merge", "Join the marked cues into the first that was marked", "flows.rearranging.merge", True),
        Action("init", "i", "First hook", "Create the hook at the root", "flows.editing.first_hook", True),
        _UNDO,
    ],
    "Clean up": [
        Action("prune", "p", "Prune", "Review what can be pruned", "flows.cleaning.prune", False, True),
        Action("fix", "f", "Fix", "Fix the selected diagnostic or finding", "flows.cleaning.quick_fix", True),
        Action("order", "o", "Order by budget", "List the hooks by their share of the budget, or as a tree", "flows.viewing.toggle_order"),
        Action("migrate", "m", "Migrate", "Migrate legacy hooks", "flows.cleaning.migrate", False, True),
    ],
    "Review": [
        Action("find", "F", "Find", "Search all cues, entities, resources, tags and paths", "flows.finding.find", False, True),
        Action("why", "w", "Why", "Show where the selected cue or setting comes from, and its reach", "flows.reviewing.why"),
        Action("budget", "b", "Budget", "Show the exact text that an agent receives; change the cap", "flows.reviewing.show_context"),
        Action("compare", "D", "Diff", "Compare plans with a Git revision", "flows.reviewing.pick_revision"),
        Action("next", "n", "Next change", "Go to the next hook that changes plans", "flows.reviewing.next_change"),
        Action("previous", "N", "Previous change", "Go to the previous hook that changes plans", "flows.reviewing.previous_change"),
        Action("recall", "v", "Recall", "Show the memories that the selected cue would recall", "memories.flows.recall"),
        Action("memories", "4", "Memories", "Open the memory store", "memories.flows.open_memories"),
        Action("export", "c", "Copy the plan", "Copy the plan as JSON or Markdown", "flows.reviewing.export"),
    ],
    "Look": [
        Action("filter", "slash", "Filter", "Filter the tree by folder", "flows.viewing.filter_tree"),
        Action("roles", "r", "Roles", "Pick the active roles", "flows.viewing.pick_roles"),
        Action("reach", "A", "All diagnostics", "Show diagnostics for the chain, or for the repository", "flows.viewing.toggle_reach"),
        Action("rescan", "R", "Rescan", "Read every hook again", "flows.viewing.rescan"),
        *_GENERAL,
    ],
}  # fmt: skip
MEMORY_GROUPS: Groups = {
    "Memories": [
        Action("memory-cue", "a", "Add a cue", "Add a cue for this memory, where its code references point", "memories.flows.add_cue", True, True),
        Action("memory-edit", "e", "Edit", "Edit the memory", "memories.flows.edit", True, True),
        Action("memory-source", "s", "Source", "Open the source, with live diagnostics", "memories.flows.open_source", False, True),
        Action("memory-editor", "E", "External editor", "Open the source in $VISUAL or $EDITOR", "memories.flows.open_editor", True),
        Action("memory-fix", "f", "Fix", "Fix the selected diagnostic", "memories.flows.quick_fix", True),
        Action("memory-migrate", "m", "Migrate", "Migrate legacy memories", "memories.flows.migrate", False, True),
        _UNDO,
        Action("memory-find", "slash,F", "Find", "Find a memory", "memories.flows.find"),
        Action("memory-reach", "A", "All diagnostics", "Show diagnostics for this memory, or for the store", "memories.flows.toggle_reach"),
        Action("memory-hooks", "4", "Hooks", "Go back to the hooks", "memories.flows.close", False, True),
        *_GENERAL,
    ],
}  # fmt: skip
ACTIONS = {action.id: action for group in (GROUPS | MEMORY_GROUPS).values() for action in group}

MOVEMENT = {
    "↑ ↓ or k j": "Move; also PgUp, PgDn, g and G, and the mouse",
    "← → or h l": "Fold and unfold in the tree; go to the next pane",
    "Tab, 1 2 3": "Go to a pane",
    "Enter": "Open the selected thing",
    "Space": "Mark an item in the plan; fold in the tree",
    "Esc": "Clear the filter or the marks; close a dialog",
    "Ctrl+P": "Find a command by name",
}

SYMBOLS = {
    "● ↑": "An item of this folder's hook; an inherited one",
    "✖ ⚠": "Errors and warnings; a folded folder counts those inside",
    "◆": "A finding of the audit",
    "4 12%": "A hook's own cues, and its plan's share of the context budget",
    "Δ ~": "In a comparison: a hook that changes plans; a plan that it reaches",
    "✘": "An item that does not fit the budget; the number beside each is its cost",
    "✂": "`inherits: false` cuts the chain here",
    "old": "A legacy hook, which `m` migrates",
}


def bindings(groups: Groups, read_only: bool = False) -> list[BindingType]:
    # With priority, a dialog is open before the next key is delivered, however fast that is typed.
    return [
        Binding(
            action.key,
            f"perform('{action.id}')",
            action.label,
            show=action.in_footer and not (read_only and action.writes),
            tooltip=action.help,
            priority=True,
            id=action.id,
        )
        for group in groups.values()
        for action in group
    ]


def keymap(chosen: dict[str, str]) -> dict[str, str]:
    """A person's own keys, once it is clear that each names an action and none is used twice."""
    if unknown := chosen.keys() - ACTIONS.keys():
        raise EngineError(f"there is no action `{min(unknown)}`; the ids are {', '.join(ACTIONS)}")
    for groups in (GROUPS, MEMORY_GROUPS):
        owners: dict[str, str] = {}
        for action in itertools.chain(*groups.values()):
            for binding in Binding.make_bindings([(chosen.get(action.id, action.key), action.id)]):
                if owners.setdefault(binding.key, action.id) != action.id:
                    raise EngineError(
                        f"`{binding.key}` is the key of both {owners[binding.key]} and {action.id}"
                    )
    return chosen
