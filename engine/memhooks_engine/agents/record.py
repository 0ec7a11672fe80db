"""The record of what one conversation has been sent, and the stamps that show if it is current.

A record holds paths, hashes and the names of settings, and no other text of a hook or a memory.
"""

from __future__ import annotations

import os

from memhooks_engine.agents import state_files
from memhooks_engine.core.files.stamps import stamp_of

TYPE_CHECKING = False  # This runs at every tool call, where importing `typing` would show.
if TYPE_CHECKING:
    from typing import TypedDict

    class WatchedHook(TypedDict):
        """A hook whose restrictions were sent. The agent must hear when they are withdrawn."""

        root: str  # of the checkout in which it was last read
        folder: str
        stamp: str
        restrictions: dict[str, list[str]]  # by `line_id`, the field and the setting's name

    class SentMemory(TypedDict):
        """What shows whether a memory is still in the conversation."""

        moment: str  # at which it was sent
        heading: str  # a digest of the line above it


MAX_FOLDERS = 2_000
MAX_LINES = 20_000
_HOOK = "MEMHOOKS.md"


class ConversationRecord:
    """The state of one conversation, or of one subagent. Hooks are keyed by `Checkout.hook_id`."""

    def __init__(self) -> None:
        self.start_root = ""  # the root that the paths in a text start from
        self.checkouts: dict[str, str] = {}  # for each repository, the root of the last one used
        self.delivered: dict[str, str] = {}  # the stamp of each folder whose plan was sent
        self.sent: dict[str, dict[str, str]] = {}  # by hook and `line_id`, a digest of the line
        self.watched: dict[str, WatchedHook] = {}
        self.overflows: dict[str, int] = {}  # how many texts each hook has not fitted into
        # Where the user has agents given the memories themselves:
        self.asked: dict[str, None] = {}  # a digest of each cue that the backend was asked
        self.memories: dict[str, SentMemory] = {}  # by a digest of the text
        self.failure = ""  # a digest of the last failure that the person was told of
        # For an agent whose tool events show neither compactions nor subagents:
        self.summary = ""  # a checksum of the last compaction's summary
        self.subagent = ""  # the subagent that is at work
        # For an agent that takes text only with a prompt:
        self.files: list[str] = []  # those that it has touched
        self.broken: list[str] = []  # where hooks were broken at its last prompt

    @classmethod
    def read(cls, path: str) -> ConversationRecord:
        """The stored record; an empty one if the file is missing or has another shape."""
        record = cls()
        stored = state_files.read(path)
        fields = vars(record)
        if all(type(stored.get(name)) is type(empty) for name, empty in fields.items()):
            fields.update(stored)
        return record

    def write(self, path: str) -> None:
        """Store it, less its oldest entries past the bounds. The caller holds the lock."""
        self.delivered = state_files.newest(self.delivered, MAX_FOLDERS)
        self.watched = state_files.newest(self.watched, MAX_FOLDERS)
        self.overflows = state_files.newest(self.overflows, MAX_FOLDERS)
        self.asked = state_files.newest(self.asked, MAX_LINES)
        self.memories = state_files.newest(self.memories, MAX_LINES)
        excess = sum(map(len, self.sent.values())) - MAX_LINES
        for hook in list(self.sent):
            if excess > 0:
                excess -= len(self.sent.pop(hook))
        state_files.write(path, vars(self))

    def changed_hooks(self) -> list[WatchedHook]:
        """The watched hooks that were changed or deleted since they were read."""
        return [
            hook
            for hook in self.watched.values()
            if hook_stamp(os.path.join(hook["root"], hook["folder"])) != hook["stamp"]
        ]


def record_path(owner: str, session: str, subagent: str = "") -> str:
    """The file for what `owner` keeps of a conversation; empty without a session or a home."""
    if not session:
        return ""
    name = f"{session}.{subagent}"
    is_plain = all(letter.isalnum() or letter in "-_" for letter in session + subagent)
    if not (is_plain and name.isascii() and len(name) < 200):
        name = state_files.digest(session, subagent)
    try:
        return os.path.join(state_files.folder("conversations"), f"{owner}.{name}.json")
    except Exception:  # There is no home folder. Naming that error would cost its import.
        return ""


def folder_of(path: str) -> str:
    """The canonical folder that is or holds `path`; empty if there is none."""
    if not os.path.isdir(path):
        # A linked hook is a fault of the folder that holds the link.
        is_link = os.path.islink(path) and os.path.basename(path) != _HOOK
        path = os.path.dirname(os.path.realpath(path) if is_link else path)
    return os.path.realpath(path) if os.path.isdir(path) else ""


def hook_stamp(folder: str) -> str:
    """A text that changes whenever the hook in `folder` does; empty if none can be seen."""
    try:
        status = os.lstat(os.path.join(folder, _HOOK))
    except OSError:
        return ""
    return f"{stamp_of(status)} "


def nearest_hook(folder: str) -> tuple[str, str]:
    """The nearest folder with a hook at or above a canonical one, and a stamp of its whole chain.

    Both are empty where no hook applies. This stops where `core.files.roots` finds the root, but
    without its imports.
    """
    pinned = _pinned_root(folder)
    nearest = ""
    stamps = ""
    while True:
        if stamp := hook_stamp(folder):
            nearest = nearest or folder
            stamps += stamp
        above = os.path.dirname(folder)
        is_root = folder == pinned if pinned else os.path.exists(os.path.join(folder, ".git"))
        if is_root or folder == above:
            return nearest, (stamps + pinned if nearest else "")
        folder = above


def _pinned_root(folder: str) -> str:
    """The folder that MEMHOOKS_ROOT names, if `folder` is in it; else empty."""
    configured = os.environ.get("MEMHOOKS_ROOT")
    if not configured:
        return ""
    root = os.path.realpath(configured)
    return root if os.path.join(folder, "").startswith(os.path.join(root, "")) else ""
