from memhooks_tui.screens.exact_text import ContextScreen
from memhooks_tui.screens.main import MainScreen
from memhooks_tui.screens.picker import PickerScreen
from memhooks_tui.screens.reading import ReadingScreen
from tests.scenes.areas.panes import AUTH_OVERRIDE
from tests.scenes.scene import Scene


def cut_the_chain(demo):
    text = demo.text("backend").replace("scope:", "inherits: false\nscope:")
    demo.write("backend/MEMHOOKS.md", text)


SCENES = [
    Scene("revisions", PickerScreen, "D", "the last commit"),
    Scene("plan-diff", MainScreen, "D enter", "cut by", cut_the_chain, screenshot="wide"),
    Scene("why", ReadingScreen, f"{AUTH_OVERRIDE} w", "History"),
    Scene("context", ContextScreen, "b", "plan_version"),
]
