from textual.command import CommandPalette

from memhooks_tui.hooks.flows.viewing import RolesScreen
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.screens.help import HelpScreen
from memhooks_tui.screens.picker import PickerScreen
from tests.scenes.scene import Scene

AUTH_OVERRIDE = "j j j 2 j"

SCENES = [
    Scene("panes", MainScreen, AUTH_OVERRIDE, "Why rotate", screenshot="wide"),
    Scene("small-light", MainScreen, f"t {AUTH_OVERRIDE}", "Why rotate"),
    Scene("demo", MainScreen, "", "throw-away project", options={"is_demo": True}),
    Scene("read-only", MainScreen, "a", "session is read-only", options={"read_only": True}),
    Scene("diagnostics", MainScreen, "j 3", "priority"),
    Scene("help", HelpScreen, "question_mark", "Keys in Hooks"),
    Scene("help-all", HelpScreen, "question_mark question_mark", "Go to a pane"),
    Scene("roles", RolesScreen, "r", "oncall"),
    Scene("find", PickerScreen, "F t i d e s", "How do tides"),
    Scene("palette", CommandPalette, "ctrl+p", "Add a cue"),
]
