"""What validation learns of the files that code references name."""

import functools
import os
from typing import NamedTuple

from memhooks_engine.core.files import folders


class Sighting(NamedTuple):
    file: str
    counted: bool  # whether its lines were asked for
    exists: bool
    lines: int | None


def sight(repository: str, file: str, counted: bool) -> Sighting:
    path = os.path.join(repository, file)
    exists = os.path.exists(path) and bool(folders.relative(repository, os.path.realpath(path)))
    return Sighting(file, counted, exists, _line_count(path) if exists and counted else None)


def _line_count(path: str) -> int | None:
    try:
        status = os.stat(path)
        return _count_lines(path, status.st_ctime_ns) if os.path.isfile(path) else None
    except OSError:
        return None


@functools.lru_cache(maxsize=4096)
def _count_lines(path: str, version: int) -> int:
    with open(path, "rb") as file:
        return sum(1 for _ in file)
