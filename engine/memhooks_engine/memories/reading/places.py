"""Where in a store a memory belongs. Names here start at the store's top."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EditError
from memhooks_engine.memories.reading import mif

ARCHIVE = ".archive"
_IN_ARCHIVE = re.compile(r"(?:^|(?<=/))\.archive/(?:\d{4}-\d\d/)?")
_NAMESPACE = re.compile(r"[\w-]+(?:/[\w-]+)*", re.ASCII)
_TYPE_FOLDER = re.compile(rf"_(?:{'|'.join(mif.TYPES)})(?=/)|(?<=/)_(?:{'|'.join(mif.TYPES)})$")
_MAX_SLUG = 50


def slug_of(title: str) -> str:
    """The file name that mnemonic makes of a title, but accents lose only their marks.

    It is empty if nothing is left.
    """
    words = "-".join(unicodedata.normalize("NFKD", title).lower().split())
    return re.sub(r"[^a-z0-9-]", "", words)[:_MAX_SLUG].strip("-")


def is_archived(name: str) -> bool:
    return f"/{ARCHIVE}/" in f"/{name}"


def archived(name: str, now: datetime) -> str:
    """The name in the archive. It keeps its folders, so that it can go back."""
    return f"{ARCHIVE}/{now:%Y-%m}/{name}"


def unarchived(name: str) -> str:
    """The name that an archived memory has once it is restored."""
    return _IN_ARCHIVE.sub("", name, count=1)


def is_namespace(text: str) -> bool:
    return bool(_NAMESPACE.fullmatch(text))


def checked_namespace(namespace: str) -> str:
    """A namespace that a person typed, tidied. Raises EditError if it is none."""
    wanted = namespace.strip().strip("/")
    if not wanted:
        raise EditError("a namespace is needed, such as `_semantic/knowledge`")
    if not is_namespace(wanted):
        form = "letters, digits, `_` and `-`, with `/` between its parts"
        raise EditError(f"{quoted(namespace)} is no namespace; write {form}")
    if second := _TYPE_FOLDER.search(wanted, 1):
        raise EditError(
            f"{quoted(wanted)} runs two namespaces together; {quoted(second[0])} can only begin one"
        )
    return wanted


def type_of(namespace: str) -> str | None:
    """The type of memory that a namespace is for, as `semantic` for `_semantic/decisions`."""
    first = namespace.partition("/")[0].removeprefix("_")
    return first if first in mif.TYPES else None


def begins_namespace(folder: str) -> bool:
    """Whether a path starts with the first folder of a namespace, such as `_semantic`."""
    return bool(type_of(folder)) or folder.partition("/")[0] in mif.LEGACY_NAMESPACES


def numbered_names(stem: str) -> Iterator[str]:
    """The file names to try until one is free: `x.memory.md`, `x-2.memory.md` and so on."""
    yield stem + mif.SUFFIX
    for number in itertools.count(2):
        yield f"{stem}-{number}{mif.SUFFIX}"
