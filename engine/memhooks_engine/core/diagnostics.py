"""A problem in a hook or a memory, as validation and audits report it."""

from typing import Literal, NamedTuple

from memhooks_engine.core.errors import Remedy
from memhooks_engine.core.values import Fields

Severity = Literal["error", "warning", "note", "hint"]

# Advice that the app can also offer as a key.
RUN_MIGRATE = "run `memhooks migrate`"
RUN_RESOLVE = "run `memhooks resolve` to merge it by cue"
_REMEDIES: dict[str, Remedy] = {RUN_MIGRATE: "migrate", RUN_RESOLVE: "resolve"}


class Code(NamedTuple):
    """What all diagnostics with one code have in common."""

    severity: Severity
    title: str
    help: str


class DiagnosticIdentity(NamedTuple):
    """What stays the same when an edit moves a diagnostic to another line."""

    code: str
    message: str


class Diagnostic(NamedTuple):
    """One problem, at one place in a file."""

    code: str
    severity: Severity
    message: str
    path: str
    line: int | None = None
    column: int | None = None
    length: int = 1  # how many characters from the column it is about
    help: str = ""

    @property
    def identity(self) -> DiagnosticIdentity:
        return DiagnosticIdentity(self.code, self.message)

    @property
    def remedy(self) -> Remedy | None:
        """The action that its advice stands for, if there is one."""
        return _REMEDIES.get(self.help)

    def to_json(self) -> Fields:
        optional = {"line": self.line, "column": self.column, "help": self.help}
        fields = {name: getattr(self, name) for name in ("code", "severity", "message", "path")}
        return fields | {name: value for name, value in optional.items() if value}

    def place(self, path: str | None = None) -> str:
        """`path:line:column`, with another spelling of the path if one is given."""
        return (path or self.path) + (f":{self.line}:{self.column}" if self.line else "")
