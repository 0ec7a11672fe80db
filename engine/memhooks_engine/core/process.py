"""What our own programs may do to their process, and the Python API may not."""

import gc
import os
import sys

is_ours = False
_kept: list[object] = []
_MANY = 5_000


def never_free(*objects: object) -> None:
    """For what a command needs to its end: ending the process frees it far sooner."""
    _kept.extend(objects)


def made_to_last(count: int) -> None:
    """After making many things that hold no cycles: a collection through them would drop keys."""
    if count > _MANY:
        gc.collect(1)
        gc.freeze()


def exit_at_once(status: int) -> None:
    """Taking Python apart, module by module, would add a twentieth to a small command."""
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except (OSError, ValueError, AttributeError):  # Python's own exit knows what to say.
        sys.exit(status)
    os._exit(status)
