"""The vocabulary of MIF 1.4.2, as the mnemonic tools use it."""

import functools
import re
from datetime import UTC, datetime, timedelta, timezone
from typing import TypeGuard

from memhooks_engine.core.values import Value, is_mapping

SUFFIX = ".memory.md"
REQUIRED = ("id", "type", "namespace", "created", "title")
TYPES = ("semantic", "episodic", "procedural")
LEGACY_NAMESPACES = {"decisions", "learnings", "patterns", "blockers", "context"}
SOURCE_TYPES = (
    "user_explicit",
    "user_implicit",
    "agent_inferred",
    "external_import",
    "system_generated",
)
LEGACY_SOURCE_TYPES = ("inferred", "conversation")
CODE_REF_TYPES = ("function", "class", "method", "variable", "type", "module")
CITATION_TYPES = (
    *("article", "book", "paper", "website", "documentation", "repository", "video", "podcast"),
    *("specification", "dataset", "tool", "other", "blog", "github", "stackoverflow"),
)
CITATION_ROLES = (
    *("supports", "refutes", "background", "methodology", "contradicts"),
    *("extends", "derived", "source", "example", "review"),
)
_ONE_WAY = {
    "relates-to": "relates-to",
    "conflicts-with": "conflicts-with",
    "derived-from": "derives",
    "supersedes": "superseded-by",
    "part-of": "contains",
    "implements": "implemented-by",
    "uses": "used-by",
    "created": "created-by",
    "mentioned-in": "mentions",
}
INVERSES = _ONE_WAY | {inverse: name for name, inverse in _ONE_WAY.items()}

# For each mapping, its keys that are now spelled in camelCase.
RENAMED = {
    (): ("compressed_at", "code_refs"),
    ("temporal",): ("valid_from", "valid_until", "recorded_at", "access_count", "last_accessed"),
    ("temporal", "decay"): ("half_life",),
    ("provenance",): ("source_type", "source_ref", "trust_level", "agent_version", "session_id"),
    ("embedding",): ("model_version", "source_text", "vector_uri"),
}
MOVED = {
    "confidence": ("provenance", "confidence"),
    "strength": ("temporal", "decay", "strength"),
    "half_life": ("temporal", "decay", "halfLife"),
    "decay_model": ("temporal", "decay", "model"),
    "last_accessed": ("temporal", "lastAccessed"),
}

UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
UUID_4 = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}")
TOKEN = re.compile(r"[a-z0-9][a-z0-9-]*(?::[a-z0-9][a-z0-9-]*)?")
URN = "urn:mif:"
_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_ -]+")
_QUOTED_TIME = re.compile(
    r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:\d\d)?)?", re.ASCII
)
_YAML_TIME = re.compile(
    r"(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d)(\.\d*)?"
    r"(?:[ \t]*(?:Z|([-+])(\d\d?)(?::(\d\d))?))?",
    re.ASCII,
)
_SPAN = r"(?:(\d{1,6}(?:\.\d+)?)%s)?"
_DURATION = re.compile(f"P{_SPAN * 4}(?:T{_SPAN * 3})?" % tuple("YMWDHMS"), re.ASCII)
_DAYS_IN = (365, 30, 7, 1, 1 / 24, 1 / 1440, 1 / 86400)
JSON_LD = (
    "this is a JSON-LD document, MIF's other form; only Markdown with YAML frontmatter is read"
)


def is_json_ld(text: str) -> bool:
    return text.lstrip("\ufeff \t\r\n")[:1] in ("{", "[") and '"@context"' in text


@functools.cache
def camel(key: str) -> str:
    """A key of two words in camelCase: `source_type` becomes `sourceType`."""
    first, _, second = key.partition("_")
    return first + second.capitalize()


def is_uuid(value: Value) -> TypeGuard[str]:
    return type(value) is str and bool(UUID.fullmatch(value))


def is_custom(value: Value) -> bool:
    """Whether it is a name with a prefix, such as `acme:owns`."""
    return type(value) is str and ":" in value and bool(TOKEN.fullmatch(value))


def kebab(name: str) -> str:
    """A relationship type in kebab-case, as `relates-to` for `RelatesTo`."""
    if TOKEN.fullmatch(name):
        return name
    *prefix, rest = name.strip().split(":", 1)
    words = re.sub("-+", "-", _WORD_BREAK.sub("-", rest)).strip("-")
    return ":".join([*prefix, words]).lower()


def bare_target(target: Value) -> str:
    """A link's target without `[[ ]]`, alias or `urn:mif:`, so that equal ones compare equal."""
    text = str(target.get("@id", "") if is_mapping(target) else target).strip(" \t\n'\"")
    if text.startswith("[[") and text.endswith("]]"):
        text = text[2:-2].partition("|")[0].strip()
    name = text.removeprefix(URN)
    return name.lower() if UUID.fullmatch(name) else text


def written_target(bare: str) -> str:
    """A bare target as MIF writes it: an id gets `urn:mif:`."""
    return URN + bare if UUID.fullmatch(bare) else bare


def moment(text: str, unquoted: bool) -> datetime | None:
    """Parse a timestamp; None if it is none, or its day does not exist. No zone means UTC."""
    try:
        if _QUOTED_TIME.fullmatch(text):
            time = datetime.fromisoformat(text)
            return time if time.tzinfo else time.replace(tzinfo=UTC)
        if unquoted and (found := _YAML_TIME.fullmatch(text)):
            year, month, day, hour, minute, second = map(int, found.groups()[:6])
            offset = timedelta(hours=int(found[9] or 0), minutes=int(found[10] or 0))
            zone = timezone(-offset if found[8] == "-" else offset)
            return datetime(year, month, day, hour, minute, second, tzinfo=zone)
    except ValueError:
        pass
    return None


def duration(value: object) -> timedelta | None:
    """Parse an ISO 8601 duration such as `P1Y2M`. A year has 365 days, and a month 30."""
    found = _DURATION.fullmatch(value) if type(value) is str else None
    if not (found and found.lastindex):
        return None
    return timedelta(
        sum(float(n) * days for n, days in zip(found.groups("0"), _DAYS_IN, strict=True))
    )
