"""What the panes of memories can do."""

from memhooks_tui.actions.model import MEMORIES, Action, Table
from memhooks_tui.actions.tables.general import REDO, UNDO
from memhooks_tui.actions.tables.marks import MARK_ALL, RANGE, UNMARK

TABLE = Table((MEMORIES,), rank=70, groups={
    "Keep memories": [
        Action("memory-create", "n", "New", "Create a memory", "memories.upkeep.create", True, True),
        Action("memory-edit", "e", "Edit", "Edit the memory; in Coverage, reword the cue", "memories.upkeep.edit", True, True),
        Action("memory-retitle", "r", "Retitle", "Change the title, with the file's name and the links to it", "memories.upkeep.retitle", True, True),
        Action("memory-move", "M", "Move", "Move the marked or selected memories to another namespace or project", "memories.upkeep.move", True, True),
        Action("memory-link", "L", "Link", "Link the marked or selected memories to another", "memories.upkeep.link", True, True),
        Action("memory-merge", "J", "Merge", "Merge the marked memories into the first, or the selected one into another", "memories.upkeep.merge", True, True),
        Action("memory-archive", "x", "Archive", "Archive the marked or selected memories", "memories.upkeep.archive", True, True),
        Action("memory-restore", "b", "Restore", "Bring the marked or selected memories back from the archive", "memories.upkeep.restore", True),
        Action("memory-delete", "d", "Delete", "Delete the marked or selected memories; in Coverage, cues too", "memories.upkeep.delete", True, True),
        Action("memory-source", "s", "Source", "Open the source, with live diagnostics", "memories.flows.open_source", False, True, remedy="open"),
        Action("memory-editor", "E", "External editor", "Open the source in $VISUAL or $EDITOR", "memories.flows.open_editor", True),
        UNDO,
        REDO,
        Action("memory-history", "H", "History", "List the store's changes; undo or redo any", "memories.flows.show_history"),
    ],
    "Clean up the store": [
        Action("memory-audit", "p", "Audit", "Review what has expired, faded, been copied or gone stale", "memories.audit.review", False, True),
        Action("memory-fix", "f", "Fix", "Fix the selected diagnostic", "memories.flows.quick_fix", True),
        Action("memory-migrate", "m", "Migrate", "Migrate legacy memories", "memories.flows.migrate", False, True),
        Action("memory-coverage", "5", "Coverage", "List the cues that recall nothing, and the memories that no cue reaches", f"{MEMORIES}.toggle_coverage", False, True),
        Action("memory-cue", "a", "Add a cue", "Add a cue for this memory, where its code references point", "memories.flows.add_cue", True, True),
        Action("memory-recall", "v", "Recall", "In Coverage, try other words for the selected cue", "memories.flows.recall_gap"),
    ],
    "Browse memories": [
        Action("memory-table", "T", "Table", "Show every memory in one table, or the panes again", f"{MEMORIES}.toggle_listing", False, True),
        Action("memory-filter", "slash", "Filter", "Filter the table", "memories.flows.start_filter", False, True),
        Action("memory-sort", "o", "Sort", "Sort the table by its next column", "memories.flows.sort"),
        Action("memory-reverse", "O", "Reverse", "Reverse the table", "memories.flows.reverse"),
        Action("memory-find", "F", "Find", "Find a memory by its title or text", "memories.flows.find"),
        RANGE,
        MARK_ALL,
        UNMARK,
        Action("memory-reach", "A", "All diagnostics", "Show diagnostics for this memory, or for the store", "memories.flows.toggle_reach"),
        Action("memory-hooks", "4", "Hooks", "Go back to the hooks", "memories.flows.close", False, True),
    ],
})  # fmt: skip
