"""Every check of a memory, as data. The reports and the manual are made from this table."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from memhooks_engine.core.diagnostics import Diagnostic, Severity
from memhooks_engine.memories.reading import mif

GROUPS = ("schema", "code_refs", "citations", "links")
BROKEN_ID = "MM024"
OF_CODE_FILES = ("MM014", "MM015")
DEAD_LINK = "MM206"  # the audit's, which also reads prose


class Requirement(NamedTuple):
    """One check of the validator, with the template of its message."""

    group: str
    severity: Severity
    condition: str
    message: str


# In the order of reporting. The first 29 messages are mnemonic's, which scripts match on.
RULES = {
    "MM000": Requirement("all", "error", "The file is unreadable, or its frontmatter is absent, unclosed, empty or no YAML mapping", "Missing or invalid YAML frontmatter: {0}"),
    "MM001": Requirement("schema", "error", f"One of {', '.join(mif.REQUIRED)} is absent or null", "Missing required field: {0}"),
    "MM002": Requirement("schema", "error", "`id` is not a UUID", "Invalid UUID format: {0}"),
    "MM003": Requirement("schema", "error", "`type` is not a memory type", f"Invalid type: {{0}}. Must be one of: {list(mif.TYPES)}"),
    "MM004": Requirement("schema", "warning", "`namespace` is not two or more parts of letters, digits, `_` and `-`", "Namespace should follow pattern {{namespace}}/{{scope}}: {0}"),
    "MM005": Requirement("schema", "error", "`created` is not a timestamp, or is an impossible one", "Invalid ISO 8601 timestamp: {0}"),
    "MM006": Requirement("schema", "error", "`title` is blank, zero, false, a list or a mapping", "Title must be non-empty"),
    "MM007": Requirement("schema", "warning", "A key has its legacy name or place", "Legacy key; MIF 1.4.2 spells it {0}"),
    "MM008": Requirement("schema", "error", "`compressedAt` is not a timestamp", "Invalid ISO 8601 timestamp: {0}"),
    "MM009": Requirement("schema", "warning", f"`sourceType` is {' or '.join(mif.LEGACY_SOURCE_TYPES)}", f"Legacy sourceType value: {{0}} (MIF 1.4.2 values: {', '.join(mif.SOURCE_TYPES)})"),
    "MM010": Requirement("schema", "warning", "`sourceType` has any other unlisted value", "Unknown sourceType: {0}"),
    "MM011": Requirement("schema", "warning", "`provenance.confidence` is not a number from 0 to 1", "Confidence should be between 0.0 and 1.0: {0}"),
    "MM012": Requirement("schema", "warning", "A tag has more than lower-case letters, digits and hyphens", "Tag should be lowercase with hyphens: {0}"),
    "MM013": Requirement("code_refs", "warning", f"A code reference's `type` is none of {', '.join(mif.CODE_REF_TYPES)}", "Unknown code_ref type: {0}"),
    "MM014": Requirement("code_refs", "warning", "Its `file` is not in the Git repository of the working folder", "Referenced file not found: {0}"),
    "MM015": Requirement("code_refs", "warning", "Its `line` is past the end of that file", "Line {0} exceeds file length ({1} lines)"),
    "MM016": Requirement("citations", "error", "A citation has no `citationType`, nor the legacy `type`", "Citation missing required field: citationType"),
    "MM017": Requirement("citations", "warning", "Its type is neither a listed one nor `prefix:name`", "Unknown citation type: {0}"),
    "MM018": Requirement("citations", "warning", "It has `type` in place of `citationType`", "Legacy key; MIF 1.4.2 spells it citationType"),
    "MM019": Requirement("citations", "warning", "It has no `citationRole`", "MIF 1.4.2 requires citationRole (e.g. supports, background)"),
    "MM020": Requirement("citations", "error", "It has no `title`", "Citation missing required field: title"),
    "MM021": Requirement("citations", "error", "It has no `url`", "Citation missing required field: url"),
    "MM022": Requirement("citations", "warning", "Its `url` is not an HTTP or HTTPS address; it is never fetched", "Invalid URL format: {0}"),
    "MM023": Requirement("citations", "warning", "Its `relevance` is not a number from 0 to 1", "Relevance should be between 0.0 and 1.0: {0}"),
    "MM024": Requirement("links", "warning", "A `[[link]]` outside code is made of hex digits but is no UUID, nor the slug of a memory in the store", "Invalid memory link format: [[{0}]]"),
    "MM025": Requirement("links", "warning", "A relationship's `type` is not kebab-case", "Legacy relationship type {0}; MIF 1.4.2 token is {1}"),
    "MM026": Requirement("links", "warning", "A relationship has a `label` of its own", "Legacy key; MIF 1.4.2 keeps it under metadata.label"),
    "MM027": Requirement("links", "warning", "A relationship has no line under `## Relationships`", "Not mirrored as a body link under ## Relationships (MIF 1.4.2 section 5.3)"),
    "MM028": Requirement("links", "warning", "A line under `## Relationships` is a wiki-link", "Legacy wiki-link relationship [[{0}]]; MIF 1.4.2 uses markdown links, e.g. [Title](urn:mif:<uuid>)"),
    "MM029": Requirement("all", "error", "A path on the command line does not exist, or a folder cannot be listed", "Cannot read this path: {0}"),
    "MM030": Requirement("schema", "error", "A key is given twice", "Duplicate key: {0}"),
    "MM031": Requirement("schema", "warning", "`id` is a UUID, but not a lower-case one of version 4", "UUID should be lower-case version 4: {0}"),
    "MM032": Requirement("schema", "warning", "`temporal.validFrom` is after `recordedAt`", "validFrom should not be after recordedAt: {0} is after {1}"),
    "MM033": Requirement("schema", "warning", "`tags` is not a list", "Tags should be a list: {0}"),
    "MM034": Requirement("schema", "warning", "Two files of a store have one `id`", "Duplicate id: also used by {0}"),
    "MM035": Requirement("code_refs", "warning", "A code reference's `line` is below 1", "Line should be 1 or more: {0}"),
    "MM036": Requirement("citations", "error", "`citations` is not a list of mappings", "Citations must be a list of mappings: {0}"),
    "MM037": Requirement("citations", "warning", "A `citationRole` is neither a listed one nor `prefix:name`", "Unknown citationRole: {0}"),
    "MM038": Requirement("links", "warning", "A relationship lacks its `type` or `target`", "Relationship missing required field: {0}"),
    "MM039": Requirement("links", "warning", "A relationship names an id, slug or path that the store lacks", "Relationship target not found in the store: {0}"),
    "MM040": Requirement("links", "warning", "A relationship names a slug that several memories have, and not just one of its project", "Relationship target {0} is ambiguous; link by id to one of: {1}"),
    "MM041": Requirement("all", "error", "The file holds Git's conflict markers. It is not migrated, fixed or recalled", "The file has an {0}"),
    "MM042": Requirement("schema", "warning", "A second frontmatter block is stacked under the first", "A second frontmatter block follows the first; it is read as prose, so its keys have no effect"),
    "MM043": Requirement("schema", "warning", "YAML reads `title` otherwise than it was typed, as with a backslash in double quotes or ` #`", "Title is not read as typed: {0}"),
    "MM044": Requirement("schema", "warning", "`modified` or a date in `temporal` is not a timestamp", "Invalid ISO 8601 timestamp: {0}"),
    "MM045": Requirement("schema", "warning", "`ttl` or `halfLife` is not an ISO 8601 duration", "Should be a duration such as P90D: {0}"),
    "MM046": Requirement("schema", "warning", "A decay's or a relationship's strength is not a number from 0 to 1", "Strength should be between 0.0 and 1.0: {0}"),
    "MM047": Requirement("schema", "warning", "`relationships` or `codeRefs` is not a list, or `temporal`, `decay`, `provenance` or a code reference is not a mapping", "Should be a {1}: {0}"),
}  # fmt: skip


class Violation(NamedTuple):
    """A requirement that a memory fails, and where."""

    code: str
    field: str
    values: tuple[str, ...] = ()
    line: int | None = None
    column: int | None = None
    staged: bool = False  # only in the copy that Git's index holds

    @property
    def identity(self) -> Hashable:
        """Equal for the same problem, wherever an edit has moved it."""
        return self.code, self.field, self.values

    @property
    def severity(self) -> Severity:
        return RULES[self.code].severity

    def message(self, escape: Callable[[str], str] = str) -> str:
        message = RULES[self.code].message.format(*map(escape, self.values))
        return f"{message} (in the staged copy; stage the file again)" if self.staged else message

    def summary(self) -> str:
        """The message for the screen, without mnemonic's lead-in, which only repeats the cause."""
        return self.values[0] if self.code == "MM000" else f"{self.field}: {self.message()}"

    def diagnostic(self, path: str) -> Diagnostic:
        return Diagnostic(self.code, self.severity, self.summary(), path, self.line, self.column)


# The problems that `mnemonic-migrate-mif` mends.
LEGACY_CODES = frozenset(["MM007", "MM009", "MM018", "MM019", "MM025", "MM026", "MM027", "MM028"])
