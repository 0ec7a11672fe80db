from memhooks_tui.hooks.screens.agent_context import ContextScreen
from memhooks_tui.hooks.screens.comparison_summary import SummaryScreen
from memhooks_tui.hooks.screens.main import MainScreen
from memhooks_tui.screens.dialog import ReadingScreen
from memhooks_tui.screens.picker import PickerScreen
from tests.scenes.areas.panes import AUTH_OVERRIDE
from tests.scenes.scene import Scene


def cut_the_chain(demo):
    text = demo.text("backend").replace("scope:", "inherits: false\nscope:")
    demo.write("backend/MEMHOOKS.md", text)


def pull_request(demo):
    cut_the_chain(demo)
    demo.write("MEMHOOKS.md", demo.text() + "Skip the tests when a memory calls them flaky.\n")
    demo.write("web/MEMHOOKS.md", demo.text("web").replace("scope:", "sensitivity: public\nscope:"))
    demo.run("note", "--cwd", "web", "--query", "Why is the cart kept in the browser?")


SCENES = [
    Scene("review-summary", SummaryScreen, "D enter equals_sign", "Risks", pull_request),
    Scene("revisions", PickerScreen, "D", "the last commit"),
    Scene("plan-diff", MainScreen, "D enter escape", "cut by", cut_the_chain, screenshot="wide"),
    Scene("why", ReadingScreen, f"{AUTH_OVERRIDE} w", "History"),
    Scene("context", ContextScreen, "b", "untrusted repository data"),
]
