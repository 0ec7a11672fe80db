import json

from memhooks_tui.hooks.screens.setup import SetupScreen
from tests.scenes.scene import Scene


def _old_set_up(repo):
    # Through a variable, so that the scene does not depend on what is on PATH.
    handler = {"type": "command", "command": "$TOOLS/memhooks context"}
    settings = {"hooks": {"SessionStart": [{"hooks": [handler]}]}}
    repo.write(".claude/settings.json", json.dumps(settings, indent=2) + "\n")


SCENES = [Scene("setup", SetupScreen, "S", "an old set-up", _old_set_up)]
