"""Read and format the records of which cues were kept in a review, and despite which findings.

Each review adds a new file to the folder `.memhooks-kept`, and no file is ever edited. That is
what lets any two branches merge with plain Git: a shared file would conflict wherever both create
it or append to it. A file is named by a hash of its records, and looks like this:

    # Cues kept in memhooks review 5d41402abc4b. Do not edit.
    5d41402abc4b 9e107d9d372b kept
    5d41402abc4b 9e107d9d372b MX205:7c211433f020

Every line repeats the file's name and is shorter than 64 bytes, the unit in which Git compares
files. So Git never takes a new file for a renamed old one, which would conflict with a branch
that deleted the old one too. The files hold no text of any cue.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from memhooks_engine.core.audit.findings import Citation, Finding
from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import read_text
from memhooks_engine.core.lines import BOM

KEPT = "kept"
_DIGITS = 12
_FILE_NAME = re.compile(f"[0-9a-f]{{{_DIGITS}}}")  # Others, such as .DS_Store, are not ours.


class Record(NamedTuple):
    """That a cue was kept, or that it was kept despite a finding."""

    cue: str  # its `cue_key`
    mark: str = KEPT  # or one of `marks_of` the finding


class KeptFile(NamedTuple):
    """One file in `.memhooks-kept`."""

    text: str
    records: frozenset[Record]


@dataclass(frozen=True)
class KeptCues:
    """All records under one root."""

    root: str
    files: Mapping[str, KeptFile]  # by their names from the root

    @cached_property
    def records(self) -> Set[Record]:
        return {record for file in self.files.values() for record in file.records}

    def has(self, folder: str, text: str, findings: Iterable[Finding] = ()) -> bool:
        """Whether the cue was kept, by someone who saw all of `findings`."""
        cue = cue_key(folder, text)
        if Record(cue) not in self.records:
            return False
        marks = (mark for finding in findings for mark in marks_of(finding))
        return all(Record(cue, mark) in self.records for mark in marks)

    def settles(self, finding: Finding) -> bool:
        """Whether every cue that the finding cites was kept despite it. A safe fix stays due."""
        if not self.files or finding.safe or not finding.citations:
            return False
        return all(
            self.has(folder_of(self.root, cited), cited.text, [finding])
            for cited in finding.citations
        )


def cue_key(folder: str, text: str) -> str:
    """What identifies a cue in the records. The copies of a text in one hook share it."""
    return _hash([folder, text])


def folder_of(root: str, cited: Citation) -> str:
    """The folder of the hook that holds a cited cue."""
    return folders.parent(folders.relative(root, cited.path) or "")


def marks_of(finding: Finding) -> set[str]:
    """What identifies a finding in the records: a hash of each line of its subject.

    The subject of a group has a line for each member. So a group that has lost a member is no new
    finding, and one that has gained a member is.
    """
    return {f"{finding.code}:{_hash(line)}" for line in finding.subject.split("\n")}


def read_kept(root: str) -> KeptCues:
    """The records on disk. Raises EngineError for a file that is unreadable or malformed."""
    folder = Path(root, folders.KEPT)
    if folder.is_symlink():
        raise EngineError(f"{folders.KEPT} is a symbolic link, where a folder is required")
    try:
        paths = sorted(folder.iterdir())
    except FileNotFoundError:
        paths = []
    except OSError as error:
        raise EngineError(f"the folder {folders.KEPT} cannot be read: {reason(error)}") from None
    files = {}
    for path in paths:
        if _FILE_NAME.fullmatch(path.name) and (text := read_text(str(path))) is not None:
            name = folders.child(folders.KEPT, path.name)
            files[name] = KeptFile(text, _records_in(name, text))
    return KeptCues(root, files)


def _records_in(name: str, text: str) -> frozenset[Record]:
    records = set()
    for number, line in enumerate(text.removeprefix(BOM).splitlines(), 1):
        words = line.split()
        if not words or words[0].startswith("#"):
            continue
        if len(words) != 3:
            advice = "restore the file from Git, or delete it to review its cues again"
            raise EngineError(f"{name}:{number}: this is no record of a kept cue; {advice}")
        records.add(Record(words[1], words[2]))
    return frozenset(records)


def file_for(records: Iterable[Record]) -> tuple[str, str]:
    """The name, from the root, and the text of the file that holds these records."""
    ordered = sorted(records)
    name = _hash(ordered)
    lines = [f"# Cues kept in memhooks review {name}. Do not edit."]
    lines += [f"{name} {record.cue} {record.mark}" for record in ordered]
    return folders.child(folders.KEPT, name), "\n".join(lines) + "\n"


def _hash(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:_DIGITS]
