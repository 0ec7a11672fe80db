"""What the panes of hooks can do."""

from memhooks_tui.actions.model import MAIN, Action, Table
from memhooks_tui.actions.tables.general import UNDO

TABLE = Table((MAIN,), rank=10, groups={
    "Edit": [
        Action("add", "a", "Add", "Add a cue to the selected folder", "hooks.flows.editing.add_cue", True, True),
        Action("edit", "e", "Edit", "Edit the marked or selected items, or the hook's settings", "hooks.flows.marking.edit", True, True),
        Action("delete", "d", "Delete", "Delete the marked or selected items, or the hook", "hooks.flows.marking.delete", True, True),
        Action("source", "s", "Source", "Open the source, with live diagnostics", "hooks.flows.source.open_source", False, True, remedy="open"),
        Action("editor", "E", "External editor", "Open the source in $VISUAL or $EDITOR", "hooks.flows.source.open_editor", True),
        Action("move", "M", "Move", "Move the marked or selected cues to another hook", "hooks.flows.rearranging.move", True),
        Action("copy", "C", "Copy", "Copy the marked or selected cues to another hook", "hooks.flows.rearranging.copy", True),
        Action("merge", "J", "Merge", "Join the marked cues into the first that was marked", "hooks.flows.rearranging.merge", True),
        Action("init", "i", "First hook", "Create the hook at the root", "hooks.flows.editing.first_hook", True),
        UNDO,
    ],
    "Clean up": [
        Action("prune", "p", "Prune", "Review what can be pruned", "hooks.flows.cleaning.prune", False, True),
        Action("fix", "f", "Fix", "Fix the selected diagnostic or finding", "hooks.flows.cleaning.quick_fix", True, remedy="resolve"),
        Action("order", "o", "Order by budget", "List the hooks by their share of the budget, or as a tree; sort the table by its next column", "hooks.flows.arranging.order"),
        Action("migrate", "m", "Migrate", "Migrate legacy hooks", "hooks.flows.cleaning.migrate", False, True, remedy="migrate"),
    ],
    "Review": [
        Action("find", "F", "Find", "Search cues, roles, tags, entities, settings, guidance and paths", "hooks.flows.finding.find", False, True),
        Action("why", "w", "Why", "Show where the selected cue or setting comes from, and its reach", "hooks.flows.reviewing.why"),
        Action("budget", "b", "Budget", "Show the exact text that an agent receives; change the cap", "hooks.flows.reviewing.show_context"),
        Action("compare", "D", "Diff", "Compare plans with a Git revision", "hooks.flows.reviewing.pick_revision"),
        Action("next", "n", "Next change", "Go to the next hook that changes plans", "hooks.flows.reviewing.next_change"),
        Action("previous", "N", "Previous change", "Go to the previous hook that changes plans", "hooks.flows.reviewing.previous_change"),
        Action("recall", "v", "Recall", "Show the memories that the selected cue would recall", "memories.flows.recall"),
        Action("memories", "4", "Memories", "Open the memory store", "memories.flows.open_memories"),
        Action("export", "c", "Copy the plan", "Copy the plan as JSON or Markdown", "hooks.flows.reviewing.export"),
    ],
    "Look": [
        Action("filter", "slash", "Filter", "Filter the tree by folder, or the table of cues", "hooks.flows.arranging.start_filter"),
        Action("roles", "r", "Roles", "Pick the active roles", "hooks.flows.viewing.pick_roles"),
        Action("reach", "A", "All diagnostics", "Show diagnostics for the chain, or for the repository", "hooks.flows.viewing.toggle_reach"),
    ],
})  # fmt: skip
