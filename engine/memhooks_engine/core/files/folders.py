"""Folders and files by their root-relative names, with `/` on every platform. The root is `.`."""

import os
import re
from collections.abc import Collection, Iterable, Sequence

HOOK = "MEMHOOKS.md"
HOOK_LOCK = f".{HOOK}.lock"
DISMISSALS = ".memhooks-dismissed"
KEPT = ".memhooks-kept"  # a folder
SETTINGS = ".memhooks.toml"
ROOT = "."

_LIKE_A_HOOK = re.compile(
    r"\.?mem(?:ory)?[-_ ]?hooks?(?:\.md)?(?:\.(?:md|markdown|txt|ya?ml))? *", re.IGNORECASE
)


def parent(name: str) -> str:
    return name.rpartition("/")[0] or ROOT


def child(folder: str, name: str) -> str:
    """The root-relative name of `name`, which is relative to `folder`."""
    if folder == ROOT:
        return name
    return folder if name == ROOT else f"{folder}/{name}"


def hook_name(folder: str) -> str:
    """The root-relative name of a folder's MEMHOOKS.md."""
    return child(folder, HOOK)


def hook_lookalikes(names: Collection[str]) -> list[str]:
    """Find the file names that someone may have typed for a hook's, such as `memhooks.md`."""
    return [name for name in names if name != HOOK and _LIKE_A_HOOK.fullmatch(name)]


def is_our_own(name: str) -> bool:
    """Whether `name` is, or lies in, one of this program's records, such as the kept cues."""
    return any(part.startswith(".memhooks-") for part in name.split("/"))


def lineage(folder: str, top: str = ROOT) -> list[str]:
    """Every folder from `top` down to `folder`."""
    folders = [folder]
    while folders[-1] not in (top, ROOT):
        folders.append(parent(folders[-1]))
    return folders[::-1]


def holding(files: Iterable[str]) -> set[str]:
    """The root, and every folder with one of `files` somewhere in it."""
    return {ROOT, *(name for folder in set(map(parent, files)) for name in lineage(folder))}


def contains(folder: str, name: str) -> bool:
    """Whether `name` is `folder` itself, or lies somewhere below it."""
    return folder in (ROOT, name) or name.startswith(folder + "/")


def is_directly_in(folder: str, name: str) -> bool:
    """Whether `folder` is the parent of `name`, which may be any text, even an absolute path."""
    above, slash, _ = name.rpartition("/")
    return above == folder if slash else folder == ROOT and not os.path.isabs(name)


def below(folder: str, name: str) -> str:
    """`name` as seen from `folder`, which contains it."""
    return name if folder == ROOT else name[len(folder) + 1 :] or ROOT


def tree_order(name: str) -> str:
    """A sort key that puts each folder directly before all that it contains."""
    return "" if name == ROOT else name.replace("/", "\0")


def common(names: Sequence[str]) -> str:
    """The deepest folder that contains them all."""
    return next(f for f in reversed(lineage(names[0])) if all(contains(f, name) for name in names))


def nesting(names: Iterable[str]) -> dict[str, list[str]]:
    """Map each folder to its nearest descendants among `names`, which are in tree order."""
    children: dict[str, list[str]] = {}
    trail = [ROOT]
    for name in names:
        if name != ROOT:
            while not contains(trail[-1], name):
                trail.pop()
            children.setdefault(trail[-1], []).append(name)
            trail.append(name)
    return children


def absolute(root: str, name: str) -> str:
    """The absolute path of a root-relative name."""
    return root if name == ROOT else root.rstrip(os.sep) + os.sep + name.replace("/", os.sep)


def relative(root: str, path: str) -> str | None:
    """The name of the canonical `path`, or None if it is outside `root`."""
    if path == root:
        return ROOT
    prefix = root.rstrip(os.sep) + os.sep
    return path[len(prefix) :].replace(os.sep, "/") if path.startswith(prefix) else None
