from memhooks_tui.screens.form import FormScreen
from memhooks_tui.screens.preview import PreviewScreen
from memhooks_tui.screens.source import SourceScreen
from tests.scenes.areas.panes import AUTH_OVERRIDE
from tests.scenes.scene import Scene

SCENES = [
    Scene("form", FormScreen, f"{AUTH_OVERRIDE} e", "Why rotate"),
    Scene("source", SourceScreen, "j s", "priority: 7"),
    Scene("preview", PreviewScreen, f"{AUTH_OVERRIDE} d", "cue `Why rotate"),
]
