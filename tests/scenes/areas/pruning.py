import os

from memhooks_tui.hooks.screens.groups import GroupScreen, OppositesScreen
from memhooks_tui.hooks.screens.prune import ModelConsentScreen
from memhooks_tui.screens.form import FormScreen
from memhooks_tui.screens.picker import PickerScreen
from tests.scenes.scene import Scene
from tests.support.model import model_folder, needs_the_runtime


def with_model(demo):
    os.environ["MEMHOOKS_MODEL"] = model_folder()


def before_the_download(demo):
    needs_the_runtime()
    del os.environ["MEMHOOKS_MODEL"]


SCENES = [
    Scene("group", GroupScreen, "p o", "Survives", with_model),
    Scene("opposites", OppositesScreen, "p G o", "JavaScript"),
    Scene("fixes", PickerScreen, "p G k k k k f", "holds.py"),
    Scene("model", ModelConsentScreen, "p D", "23 MB", before_the_download),
    Scene("neighbours", PickerScreen, "G 2 j j j tilde", "rounded per ticket", with_model),
    Scene("form-neighbours", FormScreen, "a r e f u n d s", "rounded", with_model),
]
