"""What the panes of memories can do."""

from memhooks_tui.actions.model import MEMORIES, Action, Table
from memhooks_tui.actions.tables.general import REDO, UNDO

TABLE = Table((MEMORIES,), rank=70, groups={
    "Memories": [
        Action("memory-cue", "a", "Add a cue", "Add a cue for this memory, where its code references point", "memories.flows.add_cue", True, True),
        Action("memory-edit", "e", "Edit", "Edit the memory", "memories.flows.edit", True, True),
        Action("memory-source", "s", "Source", "Open the source, with live diagnostics", "memories.flows.open_source", False, True, remedy="open"),
        Action("memory-editor", "E", "External editor", "Open the source in $VISUAL or $EDITOR", "memories.flows.open_editor", True),
        Action("memory-fix", "f", "Fix", "Fix the selected diagnostic", "memories.flows.quick_fix", True),
        Action("memory-migrate", "m", "Migrate", "Migrate legacy memories", "memories.flows.migrate", False, True),
        UNDO,
        REDO,
        Action("memory-history", "H", "History", "List the store's changes; undo or redo any", "memories.flows.show_history"),
        Action("memory-find", "slash,F", "Find", "Find a memory", "memories.flows.find"),
        Action("memory-reach", "A", "All diagnostics", "Show diagnostics for this memory, or for the store", "memories.flows.toggle_reach"),
        Action("memory-hooks", "4", "Hooks", "Go back to the hooks", "memories.flows.close", False, True),
    ],
})  # fmt: skip
