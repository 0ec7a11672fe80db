import os
import signal
import subprocess
import sys

import pytest

from tests.support.repository import cues
from tests.support.terminal import Terminal


def editor(tmp_path, code):
    script = tmp_path / "my editor.py"
    script.write_text(f"import pathlib, sys\ncopy = pathlib.Path(sys.argv[-1])\n{code}\n")
    return {"EDITOR": "false", "VISUAL": f"{sys.executable} '{script}'"}


def test_without_a_terminal_one_line_points_to_the_command(repo):
    done = repo.run(program="memhooks-tui")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "memhooks validate" in done.stderr


def test_the_demo_opens_and_leaves_nothing_behind(tmp_path, private_home):
    with Terminal("--demo", env={"TMPDIR": str(tmp_path), "NO_COLOR": "1"}) as terminal:
        terminal.wait_for("12 hooks")
        terminal.send("aTried?\r")
        terminal.wait_for("y writes")
        terminal.send("y")
        terminal.wait_for("Written")
        terminal.send("q")
        assert terminal.exit_status() == 0
    assert not list(tmp_path.iterdir()) and not list(private_home.iterdir())


def test_keys_that_are_typed_before_the_first_frame_are_not_lost(project):
    with Terminal(project.root) as terminal:
        terminal.send("aEarly")
        terminal.wait_for("Add a cue")
        terminal.send("\r")
        terminal.wait_for("y writes")
        assert terminal.has_shown("- Early")


def test_the_first_frame_does_not_wait_for_the_engine():
    program = "import sys, memhooks_tui.launch, memhooks_tui.app; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert "memhooks_tui.opening" in modules
    assert "memhooks_engine.hooks" not in modules


def test_a_bad_revision_ends_the_app_and_is_named(project):
    project.commit()
    with Terminal(project.root, "--diff", "nowhere") as terminal:
        assert terminal.exit_status() == 2
        terminal.idle(0.05)
        assert terminal.has_shown("memhooks-tui: .*nowhere")


def test_the_app_ends_when_its_terminal_vanishes_without_a_signal(project):
    # The terminal is not the app's controlling one, so closing it sends no SIGHUP.
    with Terminal(project.root) as terminal:
        terminal.wait_for("2 hooks")
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), terminal.master)
        assert terminal.process.wait(timeout=30) == 128 + signal.SIGHUP


def test_the_external_editor_gets_a_copy_and_the_line(project, tmp_path):
    env = editor(tmp_path, "copy.write_text(copy.read_text().replace('Mind', sys.argv[1]))")
    before = project.text()
    with Terminal(project.root, env=env) as terminal:
        terminal.wait_for("2 hooks")
        terminal.send("2jE")
        terminal.wait_for("y writes")
        assert project.text() == before
        terminal.send("y")
        terminal.wait_for("Written")
    assert project.text() == before.replace("Mind", "+6")


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("copy.write_text('lost'); sys.exit(3)", "status 3"),
        ("copy.write_text(copy.read_text().replace('0.2', '22'))", "priority: 22"),
    ],
)
def test_a_failed_or_invalid_external_edit_writes_nothing(project, tmp_path, code, shown):
    before = project.snapshot()
    with Terminal(project.root, env=editor(tmp_path, code)) as terminal:
        terminal.wait_for("2 hooks")
        terminal.send("E")
        terminal.wait_for(shown)
    assert project.snapshot() == before


def test_control_characters_never_reach_the_terminal(repo):
    title = "\x1b]2;taken\x07"
    repo.hook(title, cues('"Why \\e]2;taken\\a \\u202e\\x9b?"'), f"Body {title}\n")
    with Terminal(str(repo.path / title)) as terminal:
        terminal.wait_for("1 hook")
        for keys, shown in (("2e", "Priority"), ("!\r", "y writes"), ("y", "Written")):
            terminal.send(keys)
            terminal.wait_for(shown)
        terminal.send("s")
        terminal.wait_for("Ctrl+F Search")
        assert terminal.has_shown("Why ␛]2;taken")
    assert '"Why \\u001b]2;taken\\u0007 \\u202e\\u009b?!"' in repo.text(title)
    assert not any(raw.encode() in terminal.output for raw in ("\x1b]2;taken", "\u202e", "\x9b"))


@pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")
@pytest.mark.parametrize("limit", ["max_inotify_watches", "max_inotify_instances"])
def test_without_file_watches_outside_edits_still_show(project, limit):
    # The limit holds only inside the new user namespace.
    lowered = f'echo 0 > /proc/sys/user/{limit} && exec "$@"'
    wrapper = ["unshare", "--user", "--map-root-user", "sh", "-c", lowered, "sh"]
    if subprocess.run([*wrapper, "true"], capture_output=True).returncode:
        pytest.skip("user namespaces are not allowed")
    with Terminal(project.root, wrapper=wrapper) as terminal:
        terminal.wait_for("polling")
        project.hook(".", cues("Written from outside?"))
        project.hook("newcomer", cues("Another?"))
        terminal.wait_for("Written from outside?")
        terminal.wait_for("newcomer")
