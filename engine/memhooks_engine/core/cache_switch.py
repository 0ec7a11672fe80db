"""Turning the cache off, for this process and those that it starts."""

import os

_VARIABLE = "MEMHOOKS_NO_CACHE"


def turn_off() -> None:
    os.environ[_VARIABLE] = "1"


def is_off() -> bool:
    return os.environ.get(_VARIABLE, "") not in ("", "0")
