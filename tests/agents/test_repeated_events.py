"""`event` skips a call that can change nothing, and no other."""

import json
import subprocess
import sys

import pytest

from tests.support.repository import cues

LISTING_IMPORTS = (
    "import sys; from memhooks_engine.cli.main import main; status = main();"
    "print(*sys.modules); sys.exit(status)"
)


@pytest.fixture(params=[[], ["--agent", "claude-code"]], ids=["plain", "agent"])
def edit(repo, request):
    """Tells of an edit of a/x.py, and returns whether any hook had to be read."""
    repo.hook(".", cues("Root?"))
    repo.write("a/x.py")
    event = {"hook_event_name": "PostToolUse", "session_id": "one", "cwd": repo.root}
    event |= {"tool_name": "Edit", "tool_input": {"file_path": "a/x.py"}}
    command = [sys.executable, "-c", LISTING_IMPORTS, "event", *request.param]
    return lambda: "ruamel" in subprocess.check_output(command, input=json.dumps(event), text=True)


def test_saving_an_anchored_file_again_reads_no_hook(repo, edit):
    assert edit() and "a/x.py" in repo.text("a")
    repo.write("a/x.py.tmp", "new")
    (repo.path / "a/x.py.tmp").replace(repo.path / "a/x.py")
    assert not edit()


def test_a_file_is_anchored_once_it_is_no_longer_ignored_and_dropped_once_gone(repo, edit):
    repo.hook("a", cues("A?"))
    repo.write(".gitignore", "x.py\n")
    assert edit() and "a/x.py" not in repo.text("a")
    repo.write(".gitignore", "")
    assert edit() and "a/x.py" in repo.text("a")
    (repo.path / "a/x.py").unlink()
    assert edit() and "a/x.py" not in repo.text("a")
