"""Groups of cues that ask the same or the opposite, and the dismissals that keep cues apart.

`grouping` finds the groups, and the rules MX211 and MX212 report them.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from memhooks_engine.core.audit.findings import Finding, FindingKey
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.edits.commands.notes import collapsed
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.sources import HookSource

SAME, OPPOSITE = "MX211", "MX212"


class Group(NamedTuple):
    """Cues that ask the same, or two that ask the opposite. `code` says which."""

    code: str
    members: tuple[Placed, ...]  # the best first
    shown_at: Placed


Groups = dict[str, list[Group]]  # by the folder whose audit reports them


def by_place(groups: Iterable[Group]) -> Groups:
    """File groups under the folder whose audit reports them."""
    placed: Groups = {}
    for group in groups:
        placed.setdefault(group.shown_at.hook.folder, []).append(group)
    return placed


def subject_of(texts: Iterable[str]) -> str:
    """The subject of a group's finding: its texts, sorted, one a line, and none more than twice."""
    lines = sorted(map(collapsed, texts))
    return "\n".join(line for n, line in enumerate(lines) if n < 2 or line != lines[n - 2])


def members_of(source: HookSource, finding: Finding) -> list[Placed]:
    """The cues of a finding as `source` has them now, less those that are gone."""
    members = []
    for cited in finding.citations:
        name = folders.relative(source.root, cited.path)
        hook = source.hook(folders.parent(name)) if name else None
        if hook and not hook.errors and (copies := hook.by_text().get(cited.text)):
            members.append(Placed(hook, copies[-1]))
    return members


def found_again(source: HookSource, findings: Iterable[Finding]) -> Groups:
    """Rebuild the groups of `findings` from `source`, where all their members are still there."""
    groups = []
    for finding in findings:
        if finding.code != SAME:
            continue
        members = members_of(source, finding)
        if len(members) == len(finding.citations):
            shown_at = next(cue for cue in members if cue.hook.folder == finding.owner)
            groups.append(Group(SAME, tuple(members), shown_at))
    return by_place(groups)


class Distinctions:
    """Which cues a person has said are not the same, by dismissing a finding of MX211.

    A dismissal lists texts, so it outlasts moves and new members of the group.
    """

    def __init__(self, dismissed: Iterable[FindingKey]) -> None:
        self._dismissals_of: dict[str, set[int]] = {}  # by text, each dismissal by its number
        self._listed_twice: set[str] = set()  # Copies of such a text are not the same.
        self._single_cues: set[tuple[str, str]] = set()  # folder and text
        for number, (code, folder, subject) in enumerate(dismissed):
            if code != SAME or not isinstance(subject, str):
                continue
            texts = subject.split("\n")
            if len(texts) == 1:
                self._single_cues.add((folder, subject))
            for text in texts:
                numbers = self._dismissals_of.setdefault(text, set())
                if number in numbers:
                    self._listed_twice.add(text)
                numbers.add(number)

    def part(self, one: str, other: str) -> bool:
        """Whether cues with these texts, which may be equal, were said not to be the same."""
        one = collapsed(one)
        other = collapsed(other)
        if one == other:
            return one in self._listed_twice
        return bool(self._dismissals_of.get(one, set()) & self._dismissals_of.get(other, set()))

    def is_own_copy(self, cue: Placed) -> bool:
        """Whether this one cue was taken out of its group, while other copies of it stayed."""
        return (cue.hook.folder, collapsed(cue.item.text)) in self._single_cues
