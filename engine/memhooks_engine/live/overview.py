"""A summary of the whole repository, made off the interface's thread and never changed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.migration.v1 import generation
from memhooks_engine.hooks.reading.model import Hook, role_counts


class Problem(NamedTuple):
    """A diagnostic with its hook's folder, and the audit's finding if it comes from one."""

    folder: str
    diagnostic: Diagnostic
    finding: Finding | None = None


class Overview:
    """All hooks at one moment, with their nesting and their problems counted."""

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
        self.legacy: set[str] = set()
        self.errors_below: Counter[str] = Counter()  # these two count a folder's own as well
        self.warnings_below: Counter[str] = Counter()
        errors = [Problem(folder, item) for folder, item in unscanned.items()]
        warnings = [Problem(folders.parent(name), item) for name, item in misnamed.items()]
        for folder, hook in self.hooks.items():
            for item in hook.diagnostics:
                if item.severity == "error":
                    errors.append(Problem(folder, item))
                    self.errors_below.update(folders.lineage(folder))
                else:
                    warnings.append(Problem(folder, item))
                    self.warnings_below.update(folders.lineage(folder))
            if generation(hook):
                self.legacy.add(folder)
        self.problems = errors + warnings
        self.error_count = len(errors)
        self.warning_count = len(warnings)

    def parent(self, folder: str) -> str:
        """The nearest folder above that has a hook, or else the root."""
        above = reversed(folders.lineage(folder)[:-1])
        return next((name for name in above if name in self.hooks), folders.ROOT)

    def roles(self) -> Counter[str]:
        return role_counts(self.hooks.values())
