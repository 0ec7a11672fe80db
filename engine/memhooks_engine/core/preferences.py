"""A person's own settings: the keys that they wrote down, and the theme that they last chose."""

import contextlib
import tomllib
from pathlib import Path

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.settings import user_folder
from memhooks_engine.core.writing.access import ensure_file, ensure_folder


def keys_file() -> Path:
    return user_folder("config") / "keys.toml"


def read_keys() -> dict[str, str]:
    """Action ids, each with its keys."""
    try:
        text = keys_file().read_text("utf-8-sig")
        keys = tomllib.loads(text)
    except (FileNotFoundError, EngineError):
        return {}
    except (OSError, ValueError) as error:
        raise EngineError(f"{keys_file()}: {error}") from None
    for action, key in keys.items():
        if not isinstance(key, str) or not key.strip():
            raise EngineError(f'{keys_file()}: `{action}` needs a key in quotes, such as "ctrl+n"')
    return keys


def read_theme() -> str:
    with contextlib.suppress(OSError, ValueError, EngineError):
        return (user_folder("config") / "theme").read_text("utf-8").strip()
    return ""


def save_theme(name: str) -> None:
    with contextlib.suppress(OSError, EngineError):  # It then lasts for this session only.
        path = user_folder("config") / "theme"
        ensure_folder(path.parent)
        ensure_file(path)
        path.write_text(name + "\n", "utf-8")
