"""The names in code that commits stopped defining. A name that was only used is a library's."""

import fnmatch
import hashlib
import re
import threading
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.audit.past.commits import (
    FOREIGN_FOLDERS,
    Commit,
    CommitLog,
    Loss,
    Losses,
    diff_tree_input,
)
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import decode

# A changelog goes on naming what is gone, so prose neither defines a name nor keeps it alive.
_PROSE = ("*.md", "*.mdx", "*.rst", "*.txt", "*.adoc")
_PROSE_NAMES = ("CHANGES", "CHANGELOG", "NEWS", "HISTORY", folders.DISMISSALS)
_GENERATED = ("*.lock", "*-lock.*", "*.min.*", "*.map", "*.svg", "*.po", "*.snap")

# Patterns for whole paths, which Git and `fnmatch` read alike: a `*` also matches a `/`.
_NOT_CODE = (*_PROSE, *_GENERATED, *_PROSE_NAMES, *(f"*/{name}" for name in _PROSE_NAMES))
_NOT_OURS = [pattern for name in FOREIGN_FOLDERS for pattern in (f"{name}/*", f"*/{name}/*")]

# A line that defines a name, in the common languages: a declaration, an assignment, a method, a
# setting such as `MAX_SIZE=`, or the quoted key of an environment variable.
_DEFINITION = rb"""
    (?= [^\n]{0,120}? (?:["']|env\.) (?P<key>[A-Z][A-Z0-9]*+_[A-Z0-9_]++) \b | )
    (?: (?: export|default|pub(?:\(\w+\))?|public|private|protected|internal|static|final|abstract
          | async|unsafe|extern|declare|open|data|sealed|inline|suspend|readonly|typedef) [ ] )*+
    (?: (?: def[ ]self\.|(?:defp?|class|fn|fun|function\*?|struct|enum|trait|interface|type|module
          | mod|record|object|protocol|message|service|rpc|const|let|var|val|\#define)[ ]
          | func[ ](?:\([^)\n]*\)[ ])? | macro_rules![ ]
          | (?i:create[ ](?:or[ ]replace[ ])?(?:table|view|function)[ ]
                (?:if[ ]not[ ]exists[ ])?)["`]?
        ) (?P<declared>\w++) (?![^\n]*(?:require|import)\()
      | (?:self\.|this\.)? (?P<assigned>\w++) (?: :[ ][^=\n]{1,80}? )? [ ]:?=[ ]
        (?![\w.]*\.(?P=assigned)\b)
      | (?!(?:return|new|else|if|for|while|switch|catch|await|throw|case|match)\b)
        (?:[\w<>\[\],*&:?]++[ ]){0,4} \*? (?P<method>\w++) \( [^;\n"']{0,200} \)
        [^;\n(=]{0,60} \{\r?$
      | (?P<setting>[A-Z][A-Z0-9]*+_[A-Z0-9_]++) [=:]
      | (?(key)|(?!))
    )"""
_KINDS = "declared", "assigned", "method", "setting", "key"
_LINE = re.compile(
    rb"""\n(?: (?P<commit>[0-9a-f]{40,64})$
    | @@[ ]-\d+(?:,(?P<old>\d+))?[ ]\+\d+(?:,(?P<new>\d+))?[ ]@@
    | (?P<sign>[-+]) [ \t]*+ %b )"""
    % _DEFINITION,
    re.VERBOSE | re.MULTILINE,
)
_LONGEST_RENAMING_HUNK = 4  # lines; in a longer one, one thing replaced another


class _Hunk(NamedTuple):
    """The names that one hunk of a diff defines on its removed and its added lines."""

    is_short: bool
    removed: list[str]
    added: list[str]


class LostDefinitions:
    """The latest loss of each name. The name may have come back since.

    Commits are read from the newest, and only as far back as the names that are asked for need.
    The cache holds digests of the names, so that it keeps no text of a file that is gone.
    """

    def __init__(self, log: CommitLog, changed_paths: Collection[str]) -> None:
        self._log = log
        # Git holds every pattern against every entry of every tree, so it gets only those in use.
        self._left_out = [p for p in (*_NOT_CODE, *_NOT_OURS) if fnmatch.filter(changed_paths, p)]
        self._names: dict[str, str] = {}  # new names, by their digest
        self._losses: dict[str, Loss] = {}
        self._has_read_all = False
        self._reading = threading.Lock()  # The audits of hooks and of memories share this object.
        self.why_incomplete = ""

    def search(self, name: str) -> bool:
        """Read back to the latest loss of `name`, and say whether there is one."""
        digest = _digest(name)
        with self._reading:
            if digest not in self._losses and not self._has_read_all:
                reading = self._log.read("definitions", self._read, self._log.commits, digest)
                self._losses = dict(reversed(reading.losses))
                self.why_incomplete = reading.why_unread
                self._has_read_all = bool(reading.why_unread) or not reading.unread
        return digest in self._losses

    def trails(self, names: Iterable[str]) -> dict[str, list[Loss]]:
        """For each name its loss, followed by that of each name that it had afterwards.

        It knows only the losses that `search` has come across.
        """
        trails = {name: self._trail(_digest(name)) for name in names}
        to_read = {
            loss.commit
            for trail in trails.values()
            for loss in trail
            if loss.commit and loss.new_name and loss.new_name not in self._names
        }
        if to_read:
            list(self._read(list(to_read)))  # It fills in `_names`.
        return {
            name: [loss._replace(new_name=self._names.get(loss.new_name, "")) for loss in trail]
            for name, trail in trails.items()
        }

    def _trail(self, digest: str) -> list[Loss]:
        trail: list[Loss] = []
        while (loss := self._losses.get(digest)) and (not trail or loss.age < trail[-1].age):
            trail.append(loss)
            digest = loss.new_name
        return trail

    def _read(self, commits: list[Commit]) -> Iterator[tuple[str, Losses]]:
        for commit_id, hunks in _hunks_of(self._log.root, commits, self._left_out):
            lost = _lost_in(hunks)
            self._names.update((_digest(new), new) for new in lost.values())
            yield commit_id, {_digest(old): _digest(new) for old, new in lost.items()}


def _digest(name: str) -> str:
    return hashlib.blake2b(name.encode(), digest_size=8).hexdigest() if name else ""


def _hunks_of(
    root: str, commits: list[Commit], left_out: list[str]
) -> Iterator[tuple[str, list[_Hunk]]]:
    """Give each commit's id, with the hunks in which it changed or deleted code."""
    command = ["-c", "core.bigFileThreshold=1m", "diff-tree", "--stdin", "--always", "--relative"]
    command += ["-r", "-p", "-U0", "-M", "--diff-filter=DMR", "--no-textconv"]
    commit_id = ""
    hunks: list[_Hunk] = []
    stdin = diff_tree_input(commits)
    for block in git.blocks(root, *command, "--", *_excluding(left_out), stdin=stdin):
        for line in _LINE.finditer(b"\n" + block):
            if line["commit"]:
                if commit_id:
                    yield commit_id, hunks
                commit_id = line["commit"].decode()
                hunks = []
            elif not line["sign"]:
                longest = max(int(line["old"] or 1), int(line["new"] or 1))
                hunks.append(_Hunk(longest <= _LONGEST_RENAMING_HUNK, [], []))
            elif hunks:
                names = hunks[-1].added if line["sign"] == b"+" else hunks[-1].removed
                names += (name.decode() for name in line.group(*_KINDS) if name)
    if commit_id:
        yield commit_id, hunks


def _excluding(patterns: Iterable[str]) -> list[str]:
    """Pathspecs for `patterns`. Git looks inside a folder unless it is named without a wildcard."""
    return [f":(exclude){each if each.startswith('*') else each.rstrip('*')}" for each in patterns]


def _lost_in(hunks: list[_Hunk]) -> Losses:
    """The names that one commit stopped defining. One that another replaced was renamed."""
    removed = {name for hunk in hunks for name in hunk.removed}
    added = {name for hunk in hunks for name in hunk.added}
    lost = dict.fromkeys(sorted(removed - added), "")
    for is_short, old_names, new_names in hunks:
        if is_short and len(old_names) == len(new_names):
            for old, new in zip(old_names, new_names, strict=True):
                if old in lost and new not in removed and old[0].isupper() == new[0].isupper():
                    lost[old] = new
    return lost


def in_code(root: str, names: Collection[str], sparse: bool) -> set[str]:
    """Select the `names` that occur in a file other than prose, checked out or not."""
    plain = "-h", "--no-line-number", "--no-column", "--no-color", "--no-recurse-submodules"
    command = "grep", *plain, "-I", "-o", "-w", "-E", "-f", "-"
    pattern = "|".join(sorted(names, key=len, reverse=True)).encode()
    found: set[str] = set()
    for place in ("--untracked", "HEAD") if sparse else ("--untracked",):
        paths = _excluding(_NOT_CODE)
        output = git.run(root, *command, place, "--", *paths, stdin=pattern, highest_status=1)
        found.update(decode(output).split())
    return found
