"""The fields that a cue, an entity and a resource can have, each described once.

Reading and checking, a plan's JSON and text, comparing, merging, the options of `note` and
`edit`, and the app's form and table all go through these tables. What they do with a field
follows from its `Shape`.
"""

from enum import StrEnum, auto
from typing import NamedTuple

from memhooks_engine.core.values import Fields, Value, is_mapping


class Shape(StrEnum):
    """The kinds of value that a field can hold."""

    TEXT = auto()
    WEIGHT = auto()  # a number from 0 to 1
    ROLES = auto()  # a list of text inside `when`; none means every role
    WORDS = auto()  # a list of text
    ENTRIES = auto()  # a list of entities or of resources
    SETTINGS = auto()  # a mapping for each provider


class Field(NamedTuple):
    """The description of one field that a cue or another entry may have."""

    key: str  # as a file has it
    shape: Shape
    hint: str = ""  # what to write there, for forms and `--help`
    singular: str = ""  # for a list: what one of its items is called
    adds_to_hook: bool = False  # A hook has this key too, and a plan joins the cue's to that.

    @property
    def path(self) -> tuple[str, ...]:
        """The keys that lead from the entry to the value."""
        return (self.key, "roles") if self.shape is Shape.ROLES else (self.key,)

    @property
    def name(self) -> str:
        """What people, plans and the Python API call it."""
        return self.path[-1]

    @property
    def is_list(self) -> bool:
        return self.shape in (Shape.ROLES, Shape.WORDS, Shape.ENTRIES)

    def value_in(self, entry: Fields) -> Value:
        """This field's value in an entry; None if it has none."""
        value = entry.get(self.key)
        if self.shape is Shape.ROLES:
            return value.get("roles") if is_mapping(value) else None
        return value


QUERY = Field("query", Shape.TEXT, "a question that an agent should put to its memory")
PRIORITY = Field("priority", Shape.WEIGHT, "0 to 1; cues without one are dropped first")
# All that a cue can have besides its text, in the order in which files and plans list them.
CUE_FIELDS = (
    PRIORITY,
    Field("when", Shape.ROLES, "empty means every role", singular="role"),
    Field("entities", Shape.ENTRIES, singular="entity", adds_to_hook=True),
    Field("resources", Shape.ENTRIES, singular="resource", adds_to_hook=True),
    Field("tags", Shape.WORDS, singular="tag", adds_to_hook=True),
    Field("backends", Shape.SETTINGS, adds_to_hook=True),
)

_NAME = Field("name", Shape.TEXT)
_SALIENCE = Field("salience", Shape.WEIGHT, "0 to 1")
# By the key of the list that holds such entries. The first field of each is its text.
ENTRY_FIELDS = {
    "recall_queries": (QUERY, *CUE_FIELDS),
    "entities": (_NAME, Field("type", Shape.TEXT, "such as ORG or COMPONENT"), _SALIENCE),
    "resources": (_NAME, Field("kind", Shape.TEXT, "such as file or postmortem"), _SALIENCE),
}


def keys_of_shape(shape: Shape) -> set[str]:
    """The keys that hold such a value, in any kind of entry."""
    all_fields = (field for fields in ENTRY_FIELDS.values() for field in fields)
    return {field.key for field in all_fields if field.shape is shape}
