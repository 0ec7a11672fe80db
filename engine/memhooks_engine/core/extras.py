"""Say how to add an optional extra to this very installation."""

import shlex
import sys
from importlib.util import find_spec
from pathlib import Path


def install_command(extra: str) -> str:
    """The shell command that installs the libraries of `extra`.

    It names our own environment: after `pipx` or `uv tool`, the `pip` on PATH belongs to another.
    The installer keeps the copy of memhooks-tui that it finds there, wherever that came from.
    """
    wanted = f"'memhooks-tui[{extra}]'"
    prefix = Path(sys.prefix)
    if (prefix / "pipx_metadata.json").exists():
        return f"pipx runpip {shlex.quote(prefix.name)} install {wanted}"
    python = shlex.quote(sys.executable)
    if find_spec("pip"):
        return f"{python} -m pip install {wanted}"
    return f"uv pip install --python {python} {wanted}"  # uv installs no pip.
