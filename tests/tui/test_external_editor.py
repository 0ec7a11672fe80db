import fcntl
import os
import signal
import termios
from pathlib import Path

import pytest

from memhooks_tui.external_editor import editor_command, split_setting
from tests.support.terminal import Terminal
from tests.tui.test_in_a_terminal import editor

TYPING = "copy.write_text(copy.read_text().replace('Mind', 'Treasure'))"
STAYING = "import time, tty; tty.setraw(0); print('editing', flush=True); time.sleep(60)"
ESCAPE, CTRL_Q, CTRL_S = "\x1b", "\x11", "\x13"


def steps(terminal, *pairs):
    for keys, shown in pairs:
        terminal.send(keys)
        terminal.wait_for(shown)


def kept(home):
    return [path.read_bytes() for path in home.glob("**/unwritten/*/*")]


def assert_ends_restored(terminal, number):
    terminal.process.send_signal(number)
    assert terminal.exit_status() == 128 + number
    terminal.mark()
    for mode in (b"1049", b"1000"):  # the alternate screen, and mouse reports
        assert terminal.output.rfind(b"?%bl" % mode) > terminal.output.rfind(b"?%bh" % mode)
    assert termios.tcgetattr(terminal.master)[3] & termios.ECHO


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        (r'"C:\Program Files\x.exe" -w', [r"C:\Program Files\x.exe", "-w"]),
        (r"C:\Users\O'Neil\x.exe --dir='a'", [r"C:\Users\O'Neil\x.exe", "--dir='a'"]),
        (r'\\host\x.exe --dir="D:\a #b"', [r"\\host\x.exe", r"--dir=D:\a #b"]),
        ("'C:/Program Files/x.exe' -w", ["C:/Program Files/x.exe", "-w"]),
    ],
)
def test_quotes_in_a_windows_setting_are_not_part_of_the_words(setting, words):
    assert split_setting(setting, windows=True) == words


def test_a_windows_program_is_known_by_its_name():
    assert editor_command([r"C:\VS Code\Code.exe"], Path("f"), 3)[1:] == ["--wait", "--goto", "f:3"]
    assert editor_command(["notepad"], Path("f"), 3) == ["notepad", "f"]


def test_leaving_the_preview_or_the_app_asks_before_saved_text_is_dropped(project, tmp_path):
    with Terminal(project.root, env=editor(tmp_path, TYPING)) as terminal:
        terminal.wait_for("2 hooks")
        steps(terminal, ("E", "y writes"), (CTRL_Q, "Ctrl+Q again"), (ESCAPE, "Ctrl+F Search"))
        steps(terminal, (ESCAPE, "Esc again"), (CTRL_S, "y writes"), (ESCAPE, "Ctrl+F Search"))
        steps(terminal, (ESCAPE, "Esc again"), (CTRL_S, "y writes"), ("y", "Written"))
        terminal.send("q")
        assert terminal.exit_status() == 0
    assert "Treasure" in project.text()


def test_a_memory_is_asked_about_too(project, tmp_path):
    memory = Path(__file__).parents[1] / "memories/edge/ok.memory.md"
    path = project.write("store/ok.memory.md", memory.read_bytes())
    env = editor(tmp_path, "copy.write_text(copy.read_text() + 'Treasure')")
    with Terminal(project.root, "--memories", str(path.parent), env=env) as terminal:
        terminal.wait_for("2 hooks")
        steps(terminal, ("4", "1 memory"), ("E", "y writes"), (ESCAPE, "Ctrl+F Search"))
        steps(terminal, (ESCAPE, "Esc again"), (CTRL_S, "y writes"), ("y", "Written"))
    assert path.read_text().endswith("Treasure")


def test_text_outlives_an_editor_that_fails_or_is_interrupted(project, tmp_path):
    code = f"{TYPING}; import os; os.killpg(0, 2)"
    with Terminal(project.root, env=editor(tmp_path, code)) as terminal:
        terminal.wait_for("2 hooks")
        steps(terminal, ("E", "what it saved"), (CTRL_S, "y writes"), ("y", "Written"))
    assert "Treasure" in project.text()


def test_text_outlives_a_conflict_with_another_writer(project, tmp_path, private_home):
    with Terminal(project.root, env=editor(tmp_path, TYPING)) as terminal:
        terminal.wait_for("2 hooks")
        steps(terminal, ("E", "y writes"))
        project.write("MEMHOOKS.md", project.text().replace("Mind", "Rival"))
        steps(terminal, ("y", "<<<<<<<"), (ESCAPE, "Esc again"))
        assert_ends_restored(terminal, signal.SIGTERM)
    (text,) = kept(private_home)
    assert b"Treasure" in text and "Rival" in project.text()


def test_an_editor_that_does_not_wait_is_named_and_keeps_its_copy(project, tmp_path):
    with Terminal(project.root, env={"VISUAL": "true", "TMPDIR": str(tmp_path)}) as terminal:
        terminal.wait_for("2 hooks")
        steps(terminal, ("E", "--wait"))
    assert [copy.read_text() for copy in tmp_path.glob("memhooks-*/*")] == [project.text()]


def test_text_that_cannot_be_read_back_is_kept(project, tmp_path, private_home):
    code = "copy.write_bytes(b'x' * 5_000_000)"
    with Terminal(project.root, env=editor(tmp_path, code)) as terminal:
        terminal.wait_for("2 hooks")
        steps(terminal, ("E", "larger than the limit"))
    assert list(map(len, kept(private_home))) == [5_000_000]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_editor_and_keeps_its_text(project, tmp_path, private_home, number):
    with Terminal(project.root, env=editor(tmp_path, f"{TYPING}; {STAYING}")) as terminal:
        terminal.wait_for("2 hooks")
        steps(terminal, ("E", "editing"))
        assert_ends_restored(terminal, number)
        assert terminal.has_shown("your edit is kept in")
        with pytest.raises(ProcessLookupError):
            os.killpg(terminal.process.pid, 0)
    assert kept(private_home) == [project.text().replace("Mind", "Treasure").encode()]


def test_a_signal_ends_a_write_that_waits_for_a_lock(project, tmp_path, private_home):
    with (
        project.write(".MEMHOOKS.md.lock").open() as lock,
        Terminal(project.root, env=editor(tmp_path, TYPING)) as terminal,
    ):
        fcntl.flock(lock, fcntl.LOCK_EX)
        terminal.wait_for("2 hooks")
        steps(terminal, ("E", "y writes"), ("y", "waiting for a lock"))
        assert_ends_restored(terminal, signal.SIGTERM)
    assert kept(private_home) == [project.text().replace("Mind", "Treasure").encode()]
