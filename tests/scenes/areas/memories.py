from memhooks_tui.hooks.recalling import RecallScreen
from memhooks_tui.memories.audit import StoreAuditScreen
from memhooks_tui.memories.migration import MemoryMigrationScreen
from memhooks_tui.memories.screen import MemoriesScreen
from memhooks_tui.screens.form import FormScreen
from tests.scenes.scene import Scene

SCENES = [
    Scene("memories", MemoriesScreen, "4 j j", "6 memories", screenshot="wide"),
    Scene("memory-form", FormScreen, "4 j j e", "Namespace"),
    Scene("memory-table", MemoriesScreen, "4 T", "Namespace"),
    Scene("memory-audit", StoreAuditScreen, "4 p", "ticked"),
    Scene("coverage", MemoriesScreen, "5", "no match"),
    Scene("cue-recall", RecallScreen, "2 j j v", "excluded"),
    Scene("memory-migration", MemoryMigrationScreen, "4 m", "Old"),
]
