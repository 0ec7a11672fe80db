import os

from memhooks_tui.hooks.pruning.dialogs import BatchScreen, RewordScreen
from memhooks_tui.hooks.pruning.screen import QueueScreen
from memhooks_tui.screens.dialog import QuestionScreen
from memhooks_tui.screens.form import FormScreen
from tests.scenes.scene import Scene
from tests.support.model import model_folder, needs_the_runtime


def with_model(demo):
    os.environ["MEMHOOKS_MODEL"] = model_folder()


def before_the_download(demo):
    needs_the_runtime()
    del os.environ["MEMHOOKS_MODEL"]


SCENES = [
    Scene("prune", QueueScreen, "p y y", "Your agent proposes", with_model, screenshot="wide"),
    Scene("prune-safe", QueueScreen, "p", "safe fixes"),
    Scene("prune-light", QueueScreen, "t p y y y y d k", "You decided"),
    Scene("prune-end", QueueScreen, "p y y d K G", "4 decisions"),
    Scene("prune-many", BatchScreen, "p asterisk", "all that your agent proposes"),
    Scene("prune-reword", RewordScreen, "p j e", "Reword the cue"),
    Scene("prune-quit", QuestionScreen, "p y escape q", "1 unwritten decision"),
    Scene("prune-nearest", QueueScreen, "G 2 j j j tilde", "rounded per ticket", with_model),
    Scene("model", QuestionScreen, "p L", "23 MB", before_the_download),
    Scene("form-neighbours", FormScreen, "a r e f u n d s", "rounded", with_model),
]
