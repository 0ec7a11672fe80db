"""The type of an audit rule, for hooks and for memories, and what a whole audit reports."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Generic, Literal, NamedTuple, TypeAlias, TypeVar

from memhooks_engine.core.audit.findings import Finding, Grade

Context = TypeVar("Context")

# What a rule looks at, besides the hook or the memories that it is given.
Input: TypeAlias = Literal[
    "chain",  # the hooks above; the rule is skipped where one is broken or not checked out
    "files",  # the other files of the working tree
    "history",  # Git's commits; the audit says so where they are incomplete
    "roles",  # the roles of all hooks
    "comparison",  # the comparison of all cues with each other
    "meaning",  # the sentence model
    "budget",  # the size of the plan
    "ignored hooks",  # hooks that Git ignores, which no other rule is given
]


@dataclass(frozen=True, eq=False)
class Rule(Generic[Context]):
    """A rule: how the manual explains it, and the function that finds what it is about."""

    code: str
    name: str
    grade: Grade
    why: str
    find: Callable[[Context], Iterable[Finding]]
    reads: tuple[Input, ...] = ()
    json_name: str = ""  # see `reported_name`
    # An example: files by name, before and after the fix, and in the commit before.
    before: Mapping[str, str] = field(default_factory=dict)
    after: Mapping[str, str | None] = field(default_factory=dict)
    earlier: Mapping[str, str] = field(default_factory=dict)

    @property
    def reported_name(self) -> str:
        """What reports for programs call the rule. Scripts rely on it, so a rewording keeps it."""
        return self.json_name or self.name


class AuditReport(NamedTuple):
    """All that an audit has to tell."""

    findings: list[Finding]
    skipped: list[str]  # each file that could not be audited, and why
    unchecked: list[str]  # each check that could not run, or not in full, and why
