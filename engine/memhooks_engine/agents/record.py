"""What one conversation, or one subagent of it, has been sent. It holds no text of any hook."""

from __future__ import annotations

import os

from memhooks_engine.agents import shelf
from memhooks_engine.core.files.stamps import stamp_of

MAX_CHAINS = 2_000
MAX_LINES = 20_000


class Record:
    def __init__(self) -> None:
        self.home = ""  # the root that paths are told from
        self.summary = ""  # a checksum of the last compaction's summary
        self.speaker = ""  # the subagent that is at work, where tool events do not say
        self.files: list[str] = []  # touched, for an agent that is told only at its next prompt
        self.broken: list[str] = []  # where hooks were broken at that agent's last prompt
        self.settled: dict[str, str] = {}  # the stamp of each chain or file that needs nothing more
        self.sent: dict[str, dict[str, str]] = {}  # by hook and line, a digest of the line
        self.instalments: dict[str, int] = {}  # how many texts each hook has overflowed

    @classmethod
    def read(cls, path: str) -> Record:
        record, stored = cls(), shelf.read(path)
        fields = vars(record)
        if all(type(stored.get(name)) is type(empty) for name, empty in fields.items()):
            fields.update(stored)
        return record

    def write(self, path: str) -> None:
        self.settled = shelf.newest(self.settled, MAX_CHAINS)
        self.instalments = shelf.newest(self.instalments, MAX_CHAINS)
        excess = sum(map(len, self.sent.values())) - MAX_LINES
        for hook in list(self.sent):
            if excess > 0:
                excess -= len(self.sent.pop(hook))
        shelf.write(path, vars(self))


def record_path(agent: str, session: str, subagent: str) -> str:
    name = f"{session}.{subagent}"
    if not (name.isascii() and len(name) < 200 and all(map(_is_plain, (session, subagent)))):
        from memhooks_engine.agents.counts import digest

        name = digest(session, subagent)
    return os.path.join(shelf.folder("conversations"), f"{agent}.{name}.json")


def _is_plain(identifier: str) -> bool:
    return all(character.isalnum() or character in "-_" for character in identifier)


def chain_stamp(folder: str) -> tuple[str, str]:
    """The nearest hook at or above a canonical folder, and what changes if its plan may have.

    Both are empty where no hook applies.
    """
    pinned = os.environ.get("MEMHOOKS_ROOT", "")
    pinned = pinned and os.path.realpath(pinned)
    if not os.path.join(folder, "").startswith(os.path.join(pinned, "")):
        pinned = ""
    nearest = stamp = ""
    while True:
        try:
            status = os.lstat(os.path.join(folder, "MEMHOOKS.md"))
        except (FileNotFoundError, NotADirectoryError):
            pass
        else:
            nearest = nearest or folder
            stamp += ":".join(map(str, stamp_of(status))) + " "
        above = os.path.dirname(folder)
        if folder in (above, pinned) or (
            not pinned and os.path.exists(os.path.join(folder, ".git"))
        ):
            return nearest, stamp and stamp + pinned
        folder = above
