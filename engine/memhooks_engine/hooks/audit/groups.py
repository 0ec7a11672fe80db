"""Cues that belong together across hooks, and a person's word that some do not."""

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
    code: str
    members: tuple[Placed, ...]  # the best first
    shown_at: Placed


Groups = dict[str, list[Group]]  # by the folder whose audit reports them


def by_place(groups: Iterable[Group]) -> Groups:
    placed: Groups = {}
    for group in groups:
        placed.setdefault(group.shown_at.hook.folder, []).append(group)
    return placed


def subject_of(texts: Iterable[str]) -> str:
    """The texts, one a line; twice where several cues have one."""
    lines = sorted(map(collapsed, texts))
    return "\n".join(line for n, line in enumerate(lines) if n < 2 or line != lines[n - 2])


def members_of(source: HookSource, finding: Finding) -> list[Placed]:
    """The cues of a finding as `source` has them now, less those that are gone."""
    members = []
    for cited in finding.citations:
        name = folders.relative(source.root, cited.path)
        hook = source.hook(folders.parent(name)) if name else None
        if hook and not hook.errors and (copies := hook.cues_by_text().get(cited.text)):
            members.append(Placed(hook, copies[-1]))
    return members


def found_again(source: HookSource, findings: Iterable[Finding]) -> Groups:
    """The groups that `findings` show, with no new comparison."""
    groups = (
        Group(SAME, members, next(m for m in members if m.hook.folder == finding.owner))
        for finding in findings
        if finding.code == SAME
        and len(members := tuple(members_of(source, finding))) == len(finding.citations)
    )
    return by_place(groups)


class Distinctions:
    """What the dismissals of MX211 say. They go by texts, so they outlast moves and new members."""

    def __init__(self, dismissed: Iterable[FindingKey]) -> None:
        self._lines: dict[str, set[int]] = {}
        self._repeatable: set[str] = set()
        self._own_copies: set[tuple[str, str]] = set()
        subjects = [key[1:] for key in dismissed if key[0] == SAME and isinstance(key[2], str)]
        for number, (folder, subject) in enumerate(subjects):
            texts = subject.split("\n")
            if len(texts) == 1:
                self._own_copies.add((folder, subject))
            for text in texts:
                if number in (lines := self._lines.setdefault(text, set())):
                    self._repeatable.add(text)
                lines.add(number)

    def part(self, one: str, other: str) -> bool:
        """Whether cues with these texts, which may be equal, are not the same."""
        if not self._lines:
            return False
        one, other = collapsed(one), collapsed(other)
        if one == other:
            return one in self._repeatable
        return not self._lines.get(one, set()).isdisjoint(self._lines.get(other, ()))

    def is_own_copy(self, cue: Placed) -> bool:
        return bool(self._own_copies) and (
            (cue.hook.folder, collapsed(cue.item.text)) in self._own_copies
        )
