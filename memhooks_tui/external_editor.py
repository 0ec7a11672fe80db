"""Running $VISUAL or $EDITOR on a copy, so that the real file is written by the engine alone."""

import contextlib
import os
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from textual.app import App, SuspendNotSupported

from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files.reading import Unreadable, encode, read_text
from memhooks_engine.core.files.scratch import keep_unwritten, scratch_folder
from memhooks_tui import endings

_GRACE = 2  # seconds that an editor gets to end in
_AT_ONCE = 1  # seconds; an editor that is back sooner has probably left a window open
_LINE_AFTER_COLON = {
    **dict.fromkeys(["code", "code-insiders", "codium", "cursor"], ("--wait", "--goto")),
    **dict.fromkeys(["subl", "zed"], ("--wait",)),
    **dict.fromkeys(["hx", "helix"], ()),
}
_WITHOUT_LINE = ("notepad", "notepad++")


def split_setting(setting: str, windows: bool = os.name == "nt") -> list[str]:
    """Split $EDITOR into words. On Windows a backslash parts folders, and does not escape."""
    if os.path.isabs(setting) and os.path.isfile(setting):
        return [setting]
    words = shlex.shlex(setting, posix=True)
    words.whitespace_split = True
    words.commenters = ""
    if windows:
        words.escape = ""
        words.quotes = words.quotes if setting.startswith("'") else '"'
    try:
        return list(words)
    except ValueError as error:
        raise EngineError(f"cannot read the editor setting `{setting}`: {error}") from None


def editor_command(command: list[str], path: Path, line: int) -> list[str]:
    """Add the file and line to an editor's command, in the way that this editor expects."""
    program = PureWindowsPath(command[0]).stem.lower()  # It takes either kind of slash.
    if program in _WITHOUT_LINE:
        return [*command, str(path)]
    flags = _LINE_AFTER_COLON.get(program)
    if flags is None:
        return [*command, f"+{line}", str(path)]
    return [*command, *(flag for flag in flags if flag not in command), f"{path}:{line}"]


def edit_copy(app: App[object], text: str, line: int, name: str) -> tuple[str, str]:
    """Run the editor on a copy of `text`. Returns what was saved, and any failure."""
    command = split_setting((os.environ.get("VISUAL") or os.environ.get("EDITOR") or "").strip())
    if not command:
        raise EngineError("set $VISUAL or $EDITOR, or use the built-in editor", remedy="open")
    file = name.rpartition("/")[2]
    left_open = False
    try:
        with (
            scratch_folder({file: text}, in_use=lambda: left_open) as folder,
            endings.held_back() as received,
        ):
            with app.suspend():
                started = time.monotonic()
                failure = _run(editor_command(command, folder / file, line), received)
                at_once = time.monotonic() - started < _AT_ONCE
                if received:  # Before the screen comes back: the terminal may be gone.
                    _keep_if_changed(folder / file, text)
            if received:
                return text, ""
            saved = _saved_text(folder / file, text)
            left_open = at_once and saved == text and not failure
            return saved, _did_not_wait(command[0], folder / file) if left_open else failure
    except SuspendNotSupported:
        raise EngineError("this terminal cannot be handed to an editor") from None
    except OSError as error:
        raise EngineError(f"cannot make a copy to edit: {reason(error)}") from None


def _did_not_wait(program: str, copy: Path) -> str:
    return (
        f"{program} returned at once. If its window is still open, add its flag for waiting, "
        f"such as --wait, to $VISUAL or $EDITOR; what you save now goes only to {copy}"
    )


def _keep_if_changed(copy: Path, original: str) -> None:
    with contextlib.suppress(OSError):
        if (saved := copy.read_bytes()) != encode(original):
            endings.keep_and_tell_at_exit(copy.name, saved)


def _saved_text(copy: Path, original: str) -> str:
    try:
        saved = read_text(str(copy))
        return original if saved is None else saved
    except Unreadable as error:
        kept = keep_unwritten(copy.name, copy.read_bytes())
        raise EngineError(f"{str(error).removeprefix(f'{copy}: ')}; {kept}") from None


def _run(command: list[str], endings_received: list[int]) -> str:
    """Run the editor and return what went wrong. An exception inside `suspend` would lose the
    screen.
    """
    try:
        with _terminal_lent(), subprocess.Popen(command) as editor:
            while not endings_received and not _ends_within(editor, 0.1):
                pass
            if endings_received:
                _end(editor)
    except OSError as error:
        return f"cannot run {command[0]}: {reason(error)}"
    return f"{command[0]} ended with status {editor.returncode}" if editor.returncode else ""


def _end(editor: subprocess.Popen[bytes]) -> None:
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGTERM)  # The group is ours, and holds what a wrapper script started.
    else:
        editor.terminate()
    if not _ends_within(editor, _GRACE):
        editor.kill()


def _ends_within(editor: subprocess.Popen[bytes], seconds: float) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        editor.wait(seconds)
    return editor.returncode is not None


@contextlib.contextmanager
def _terminal_lent() -> Iterator[None]:
    """Ctrl+C is the editor's, and an editor that dies does not leave the terminal raw."""
    with contextlib.ExitStack() as stack:
        stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, lambda *_: None))
        if sys.platform != "win32":
            import termios

            modes = termios.tcgetattr(0)
            stack.enter_context(contextlib.suppress(termios.error))  # The terminal has closed.
            stack.callback(termios.tcsetattr, 0, termios.TCSANOW, modes)
        yield
