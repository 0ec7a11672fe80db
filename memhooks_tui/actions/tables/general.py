"""What all screens of panes can do."""

from memhooks_tui.actions.model import MAIN, MEMORIES, Action, Table

UNDO = Action("undo", "u", "Undo", "Preview and undo your last change", "hooks.flows.history.undo", True, True)  # fmt: skip
REDO = Action("redo", "U", "Redo", "Preview and redo what was undone last", "hooks.flows.history.redo", True)  # fmt: skip
TABLE = Table((MAIN, MEMORIES), rank=90, groups={
    "General": [
        Action("rescan", "R", "Rescan", "Read every file again", "hooks.flows.viewing.rescan", remedy="rescan"),
        Action("zoom", "z", "Zoom", "Show one pane at a time, or all three", "hooks.flows.viewing.zoom"),
        Action("theme", "t", "Light or dark", "Switch between the light and dark themes", "hooks.flows.viewing.toggle_theme"),
        Action("help", "question_mark", "Help", "Show keys and symbols", "hooks.flows.viewing.show_help", False, True),
        Action("quit", "q", "Quit", "Quit", "hooks.flows.viewing.quit_app", False, True),
    ],
})  # fmt: skip
