"""A summary of the whole repository, made off the interface's thread and never changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.edits.repairs import LEGACY_CODES
from memhooks_engine.hooks.migration.v1 import generation
from memhooks_engine.hooks.reading.model import Hook, role_counts

# Rules that report one mistake twice if they point at the same place.
_SHARED_CAUSES = {
    "MH003": "misspelt `query`",
    "MH005": "misspelt `query`",
    "MH010": "repeated cue",
    "MX104": "repeated cue",
}


class Problem(NamedTuple):
    """A diagnostic with its hook's folder, and the audit's finding if it comes from one."""

    folder: str
    diagnostic: Diagnostic
    finding: Finding | None = None


class Overview:
    """All hooks at one moment, with their nesting and their problems.

    Problems of one cause count once, as they are one row on screen.
    """

    def __init__(
        self,
        hooks: Iterable[Hook],
        unscanned: Mapping[str, Diagnostic] = {},
        misnamed: Mapping[str, Diagnostic] = {},
        scanning: bool = False,
    ) -> None:
        """`hooks` come in tree order."""
        self.scanning = scanning
        self.hooks = {hook.folder: hook for hook in hooks}
        self.children = folders.nesting(self.hooks)
        self.legacy = {folder for folder, hook in self.hooks.items() if generation(hook)}

        problems = [Problem(folder, item) for folder, item in unscanned.items()]
        problems += [Problem(folders.parent(name), item) for name, item in misnamed.items()]
        for folder, hook in self.hooks.items():
            problems += [Problem(folder, item) for item in hook.diagnostics]
        self.problems = errors_first(problems)

        self.errors: Counter[str] = Counter()  # by folder
        self.warnings: Counter[str] = Counter()
        for first, *_ in self.by_cause(self.problems).values():
            counts = self.errors if first.diagnostic.severity == "error" else self.warnings
            counts[first.folder] += 1
        self.errors_below = _summed_upwards(self.errors)
        self.warnings_below = _summed_upwards(self.warnings)

    @property
    def worst(self) -> tuple[str, int]:
        """`error` and the number of errors or, without any, `warning` and that of warnings."""
        return ("error", self.errors.total()) if self.errors else ("warning", self.warnings.total())

    @property
    def has_conflicts(self) -> bool:
        """Whether a hook holds the markers of a merge conflict."""
        return any(problem.diagnostic.remedy == "resolve" for problem in self.problems)

    def is_of_old_format(self, problem: Problem) -> bool:
        """Whether migrating its hook would end the problem."""
        return problem.folder in self.legacy and problem.diagnostic.code in LEGACY_CODES

    def cause(self, problem: Problem) -> Hashable:
        """Return a key that the problems of one cause share."""
        diagnostic = problem.diagnostic
        if self.is_of_old_format(problem):
            return problem.folder
        if cause := _SHARED_CAUSES.get(diagnostic.code):
            return problem.folder, cause, diagnostic.line, diagnostic.column
        return problem.folder, diagnostic

    def by_cause(self, problems: Iterable[Problem]) -> dict[Hashable, list[Problem]]:
        """Group `problems` by their `cause`, keeping their order."""
        groups: dict[Hashable, list[Problem]] = {}
        for problem in problems:
            groups.setdefault(self.cause(problem), []).append(problem)
        return groups

    def parent(self, folder: str) -> str:
        """The nearest folder above that has a hook, or else the root."""
        above = reversed(folders.lineage(folder)[:-1])
        return next((name for name in above if name in self.hooks), folders.ROOT)

    def roles(self) -> Counter[str]:
        """Count the cues that name each role."""
        return role_counts(self.hooks.values())


def errors_first(problems: Iterable[Problem]) -> list[Problem]:
    return sorted(problems, key=lambda problem: problem.diagnostic.severity != "error")


def _summed_upwards(counts: Counter[str]) -> Counter[str]:
    """For each folder, add up its own count and those of the folders below it."""
    sums: Counter[str] = Counter()
    for folder, count in counts.items():
        for above in folders.lineage(folder):
            sums[above] += count
    return sums
