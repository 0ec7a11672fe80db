"""Settings from the environment: limits, the switch for the cache, and the user's folders."""

import contextlib
import os
from pathlib import Path
from typing import Literal, NamedTuple

from platformdirs import user_cache_path, user_config_path, user_state_path

from memhooks_engine.core.errors import EngineError

_NO_CACHE = "MEMHOOKS_NO_CACHE"


class Variable(NamedTuple):
    """An environment variable that holds a whole number from 1 to `maximum`."""

    variable: str
    default: int
    maximum: int

    def read(self, default: int | None = None) -> int:
        text = os.environ.get(self.variable)
        return (default or self.default) if text is None else self.parse(text)

    def parse(self, text: str) -> int:
        try:
            if 1 <= int(text) <= self.maximum:
                return int(text)
        except ValueError:
            pass
        limits = f"a whole number from 1 to {self.maximum:,}"
        raise EngineError(f"{self.variable} must be {limits}, not `{text}` [MH028]")


def user_folder(kind: Literal["state", "config", "cache"]) -> Path:
    """Our folder of that kind. Raises EngineError for a user without a home, as in a container."""
    find = {"state": user_state_path, "config": user_config_path, "cache": user_cache_path}[kind]
    with contextlib.suppress(RuntimeError):
        if (folder := find("memhooks-tui", appauthor=False)).is_absolute():
            return folder
    raise EngineError(f"there is no {kind} folder, since HOME names no folder")


def cache_is_off() -> bool:
    return os.environ.get(_NO_CACHE, "") not in ("", "0")


def turn_cache_off() -> None:
    """Turn the cache off, for this process and those that it starts."""
    os.environ[_NO_CACHE] = "1"


LOCK_TIMEOUT = Variable("MEMHOOKS_LOCK_TIMEOUT", 10, 3600)
AUTO_PATHS = Variable("MEMHOOKS_AUTO_PATHS", 12, 256)
MAX_CHARS = Variable("MEMHOOKS_MAX_CHARS", 24_000, 1_000_000)
MAX_GUIDANCE_CHARS = Variable("MEMHOOKS_MAX_GUIDANCE_CHARS", 6_000, 100_000)
