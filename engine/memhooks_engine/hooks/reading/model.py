"""A parsed hook. It is never changed once read, and keeps offsets but no YAML nodes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeAlias, cast

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.lines import Lines
from memhooks_engine.core.values import Fields, list_or_empty, mapping_or_empty, text_or_empty
from memhooks_engine.hooks.reading.schema import CUE_FIELDS, ENTRY_FIELDS

SCHEMA = "memhooks/v2"
LEGACY_SCHEMA = "memhooks/v1"
QUERIES = "recall_queries"
LIST_KEYS = (QUERIES, "entities", "resources", "tags", "exclude")
CUE_LISTS = tuple(field.key for field in CUE_FIELDS if field.is_list and field.adds_to_hook)
TOP_KEYS = ("schema", "scope", "inherits", *LIST_KEYS, "sensitivity", "backends")
QUERY_KEYS = tuple(field.key for field in ENTRY_FIELDS[QUERIES])
PROVIDER_KEYS = ("bank", "memory_types", "connection_types", "mental_models", "knowledge_pages")
GENERATED_QUESTION = (
    "What prior decisions, constraints, failures, fixes, rejected approaches, "
    "and unresolved issues involve files in this directory?"
)
GUIDANCE = "guidance"
NOUNS = {
    QUERIES: "cue",
    "entities": "entity",
    "resources": "resource",
    "tags": "tag",
    "exclude": "exclusion",
}


# Written short, as its text, or long, as its fields.
EntryValue: TypeAlias = str | Fields
Span: TypeAlias = tuple[int, int]


class Item(NamedTuple):
    """An entry of one of a hook's lists.

    The reader leaves out each known field of the wrong type, which makes the casts here true.
    """

    value: EntryValue  # as a plan prints it, without any malformed part
    text: str  # its trimmed query, name or text; empty if it has none
    position: int
    start: int
    end: int

    @property
    def fields(self) -> Fields:
        """The item's fields; empty if it is written as a plain string."""
        return {} if isinstance(self.value, str) else self.value

    @property
    def priority(self) -> float | None:
        return cast("float | None", self.fields.get("priority"))

    @property
    def roles(self) -> list[str]:
        return roles_of(self.fields)

    @property
    def tags(self) -> Sequence[str]:
        return cast("Sequence[str]", self.fields.get("tags", ()))

    @property
    def entities(self) -> Sequence[EntryValue]:
        return self.listed("entities")

    @property
    def resources(self) -> Sequence[EntryValue]:
        return self.listed("resources")

    @property
    def backends(self) -> Fields:
        """By provider. Malformed settings are kept, so they need not be a mapping."""
        return mapping_or_empty(self.fields.get("backends"))

    def listed(self, key: str) -> Sequence[EntryValue]:
        """A cue's entities, resources or tags."""
        assert key in CUE_LISTS
        return cast("Sequence[EntryValue]", self.fields.get(key, ()))


def roles_of(fields: Fields) -> list[str]:
    """The roles that a cue is for; none means all."""
    if "when" not in fields:
        return []
    roles = list_or_empty(mapping_or_empty(fields["when"]).get("roles"))
    return [role for role in roles if isinstance(role, str)]


def name_of(entry: EntryValue) -> str:
    """An entity's or a resource's name, untrimmed; empty if it has none."""
    return entry if isinstance(entry, str) else text_or_empty(entry.get("name"))


def kind_of(resource: EntryValue) -> str | None:
    kind = None if isinstance(resource, str) else resource.get("kind")
    return kind if isinstance(kind, str) else None


class Hook:
    """What one MEMHOOKS.md says. `text` is None when the file could not be read at all."""

    KEEPABLE = True  # The cache may load objects of this class.

    schema: str | None = None
    inherits = True
    scope: str | None = None
    sensitivity: str | None = None
    guidance = ""
    parsed = False  # whether the checks got past MH000
    diagnostics: Sequence[Diagnostic] = ()
    errors: Sequence[Diagnostic] = ()

    def __init__(self, folder: str, path: str, text: str | None) -> None:
        self.folder = folder
        self.path = path
        self.text = text
        self.lists: dict[str, list[Item]] = {}
        self.backends: Fields = {}
        self.spans: dict[str, Span] = {}  # of each top-level entry, and the guidance
        self.setting_spans: dict[tuple[str, ...], Span] = {}  # inside `backends`

    def __getstate__(self) -> dict[str, object]:
        """What the cache stores: not the indexes, which are made again when needed."""
        derived = ("lines", "lines_cut_short", "_text_index")
        return {name: value for name, value in vars(self).items() if name not in derived}

    def items(self, key: str) -> Sequence[Item]:
        return self.lists.get(key, ())

    @property
    def queries(self) -> Sequence[Item]:
        return self.lists.get(QUERIES, ())

    def by_text(self, key: str = QUERIES) -> Mapping[str, Sequence[Item]]:
        """The items of a list that have each text, in the file's order.

        Of several cues with one text, only the last counts.
        """
        return self._text_index.get(key, {})

    @cached_property
    def _text_index(self) -> dict[str, dict[str, list[Item]]]:
        index: dict[str, dict[str, list[Item]]] = {key: {} for key in self.lists}
        for key, items in self.lists.items():
            for item in items:
                index[key].setdefault(item.text, []).append(item)
        return index

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text or "")

    @cached_property
    def may_hold_non_finite(self) -> bool:
        """Whether a value may be infinite or NaN, which JSON cannot hold."""
        text = (self.text or "").lower()
        return ".inf" in text or ".nan" in text

    @cached_property
    def lines_cut_short(self) -> set[int | None]:
        """The lines on which a `#` began a comment in the middle of a text."""
        return {item.line for item in self.diagnostics if item.code == "MX003"}


def role_counts(hooks: Iterable[Hook]) -> Counter[str]:
    """How many cues name each role."""
    cues = (cue for hook in hooks for cue in hook.queries)
    return Counter(role for cue in cues for role in dict.fromkeys(cue.roles))
