import contextlib
import os
import subprocess
from unittest import mock

from memhooks_tui.screens.conflicts import AnswerEditor, ConflictScreen
from tests.scenes.scene import Scene
from tests.scenes.stage import NOW
from tests.support.repository import cues


@mock.patch.dict(os.environ, GIT_AUTHOR_DATE=NOW.isoformat(), GIT_COMMITTER_DATE=NOW.isoformat())
def stopped_rebase(repo):
    repo.commit()
    for checkout, priority in (((), 0.5), (("-b", "topic"), 0.8), (("-",), 0.3)):
        if checkout:
            repo.git("checkout", *checkout)
        repo.hook(".", cues(f"query: Why do we retry uploads?\n    priority: {priority}"))
        repo.commit()
    with contextlib.suppress(subprocess.CalledProcessError):
        repo.git("rebase", "topic")


SCENES = [
    Scene("conflict", ConflictScreen, "3 f", "your commit", stopped_rebase),
    Scene("conflict-edit", AnswerEditor, "3 f e", "Result", stopped_rebase),
]
