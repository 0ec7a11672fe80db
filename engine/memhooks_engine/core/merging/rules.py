"""What a merge has to know about a kind of file. Hooks override these; memories use them as is."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from memhooks_engine.core.display import to_json
from memhooks_engine.core.merging.pairing import Key, Positions
from memhooks_engine.core.values import Fields, Value, identity, is_list, is_mapping, trim


class MergeField(NamedTuple):
    """A place in the frontmatter."""

    keys: tuple[str, ...]  # from the top, without list positions
    holder: Fields  # our version of the mapping that has the last key

    @property
    def key(self) -> str:
        return self.keys[-1] if self.keys else ""


class MergeRules:
    """Mappings merge key by key, and lists as sets of items that are known by their names."""

    body_name = "text"  # what conflicts call the text below the frontmatter

    def noun(self, field: MergeField) -> str:
        """What conflicts call an item of this list."""
        return field.key

    def name_of(self, field: MergeField, item: Value) -> Hashable:
        """What makes an item of this list the same one in every version."""
        name = item.get("name") if is_mapping(item) else item
        if isinstance(name, str):
            return trim(name)
        return to_json(item) if is_mapping(item) else identity(item)

    def long_form(self, field: MergeField, item: Value) -> Value:
        """An item as a mapping, if this list lets items be written in two ways."""
        return item

    def merges_as_set(self, field: MergeField, ours: Value, theirs: Value) -> bool:
        """Whether these values merge item by item. None is an absent value."""
        return is_list(ours) and is_list(theirs)

    def may_be_empty(self, field: MergeField) -> bool:
        """Whether a merge may take the last item out of this list."""
        return True

    def may_be_reworded(self, field: MergeField, item: Value) -> bool:
        """Whether an edit can change this item's name, unlike that of a tag, say."""
        return is_mapping(item)

    def look_alikes(self, deleted: list[Key], added: list[Key]) -> Iterable[tuple[Key, Key]]:
        """The pairs of a deleted and an added name that a conflict shows as a rewording."""
        return ()

    def clash(self, field: MergeField, ours: Value, theirs: Value) -> str:
        """Why two versions of an item that both sides added cannot be joined; empty if they can."""
        return ""

    def surplus(
        self,
        field: MergeField,
        merged: Sequence[tuple[Positions, Value]],
        ours: Value,
        theirs: Value,
    ) -> set[Positions]:
        """The items that a merged list drops to stay within a limit."""
        return set()

    def new_error(self, ours: str, theirs: str, merged: str) -> str:
        """An error of the merged file that neither side has; empty if there is none."""
        return ""


PLAIN_RULES = MergeRules()
