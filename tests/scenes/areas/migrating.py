from memhooks_tui.hooks.screens.migration import MigrationScreen
from memhooks_tui.screens.source import DraftScreen
from tests.scenes.scene import Scene

SCENES = [
    Scene("migration", MigrationScreen, "m j", "kiosk/printer", screenshot="wide"),
    Scene("migration-draft", DraftScreen, "m e", "memhooks/v2"),
]
