from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.screens.picker import PickerScreen
from tests.scenes.scene import Scene

SCENES = [
    Scene("table", MainScreen, "T o o o j space space", "2 marked", screenshot="wide"),
    Scene("table-light", MainScreen, "t T slash w h y", "Mark all that match"),
    Scene("bulk-role", PickerScreen, "T V j j j j at", "Remove reviewer"),
]
