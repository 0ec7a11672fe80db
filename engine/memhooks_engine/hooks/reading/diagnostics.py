"""The codes of what can be wrong with a hook, each with its severity, title and help."""

from collections.abc import Sequence

from memhooks_engine.core.diagnostics import RUN_MIGRATE, Code, Diagnostic
from memhooks_engine.core.errors import EngineError

CODES = {
    "MH000": Code("error", "The file cannot be read as a hook", ""),
    "MH001": Code("error", "Missing or unsupported schema", "write `schema: memhooks/v2`"),
    "MH002": Code("warning", "Unknown top-level key", "agents ignore it; check the spelling"),
    "MH003": Code("error", "Cue without text", "give it a question, or remove it"),
    "MH004": Code("error", "Priority out of range", "use a number from 0 to 1, or leave it out"),
    "MH005": Code("warning", "Unknown key in a cue", "agents ignore it; check the spelling"),
    "MH006": Code("error", "Empty role", "name the role, or remove it"),
    "MH007": Code("warning", "Unknown condition", "`when` knows only `roles`"),
    "MH008": Code("error", "Entity without a name", "name it, or remove it"),
    "MH009": Code("error", "Entity salience out of range", "use a number from 0 to 1"),
    "MH010": Code("warning", "Repeated cue", "only the last copy counts; keep one"),
    "MH011": Code("warning", "Repeated entity", "keep one"),
    "MH012": Code("warning", "Cue both recalled and excluded", "remove one of the two"),
    "MH013": Code("warning", "No hooks found", "check the path, or run `memhooks init`"),
    "MH014": Code("warning", "Unknown key in an entity", "an entity has name, type and salience"),
    "MH015": Code("warning", "Repeated resource", "keep one"),
    "MH016": Code("error", "Provider key at top level", "move it under `backends.<provider>`"),
    "MH017": Code(
        "error", "Provider key in a cue", "move it under the cue's `backends.<provider>`"
    ),
    "MH018": Code("error", "Provider without a name", "name the provider, or remove it"),
    "MH019": Code("error", "Provider settings are no mapping", "write `<provider>: {key: value}`"),
    "MH020": Code("error", "Resource without a name", "name it, or remove it"),
    "MH021": Code("error", "Resource salience out of range", "use a number from 0 to 1"),
    "MH022": Code("warning", "Unknown key in a resource", "a resource has name, kind and salience"),
    "MH024": Code("error", "The path does not exist", ""),
    "MH025": Code("error", "Malformed cue", ""),
    "MH026": Code("error", "Malformed entity", ""),
    "MH027": Code("error", "Malformed resource", ""),
    "MH028": Code("error", "Invalid setting", ""),
    "MH029": Code("error", "Link or special file", "replace it with an ordinary file"),
    "MH030": Code("error", "The folder cannot be scanned", "hooks inside it were not checked"),
    "MX001": Code("warning", "Byte-order mark", "save the file as UTF-8 without the mark"),
    "MX002": Code("warning", "Indented `---` line", "write the value as a quoted string"),
    "MX003": Code("warning", "Text cut short by `#`", "put quotes around the whole text"),
    "MX004": Code("warning", "Cues in the body", RUN_MIGRATE),
    "MX005": Code("warning", "Automatic cue that names no folder", RUN_MIGRATE),
    "MX006": Code("warning", "Second frontmatter block", "join the two blocks"),
    "MX007": Code("warning", "Text read as YAML syntax", "put the whole text in single quotes"),
    "MX008": Code("warning", "Misnamed hook", "rename it to MEMHOOKS.md"),
}


class InvalidHooks(EngineError):
    """A plan or a write was refused, because a hook has these errors."""

    def __init__(self, errors: Sequence[Diagnostic]) -> None:
        first = errors[0]
        super().__init__(f"{first.place()}: {first.message} [{first.code}]")
        self.errors = errors


def diagnostic(
    code: str,
    message: str,
    path: str,
    position: tuple[int, int] | None = None,
    length: int = 1,
    help: str = "",
) -> Diagnostic:
    """Make a diagnostic with the severity of `code` and, unless `help` is given, its help."""
    line, column = position or (None, None)
    known = CODES[code]
    return Diagnostic(code, known.severity, message, path, line, column, length, help or known.help)
