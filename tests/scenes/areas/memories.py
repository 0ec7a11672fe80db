from memhooks_tui.memories.migration import MemoryMigrationScreen
from memhooks_tui.memories.screen import MemoriesScreen
from memhooks_tui.screens.form import FormScreen
from tests.scenes.scene import Scene

SCENES = [
    Scene("memories", MemoriesScreen, "4 j j", "6 memories", screenshot="wide"),
    Scene("memory-form", FormScreen, "4 j j e", "Namespace"),
    Scene("memory-migration", MemoryMigrationScreen, "4 m", "Old"),
]
