"""How hooks merge: cues by their text, entities and resources by name, then field by field."""

import posixpath
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from memhooks_engine.core.files import folders
from memhooks_engine.core.merging.conflicts import Answers
from memhooks_engine.core.merging.documents import (
    DocumentMerge,
    Versions,
    merge_documents,
    merge_sets_of_lines,
)
from memhooks_engine.core.merging.pairing import Key, Positions
from memhooks_engine.core.merging.rules import MergeField, MergeRules
from memhooks_engine.core.settings import AUTO_PATHS
from memhooks_engine.core.values import Value, is_list, is_mapping, list_or_empty, mapping_or_empty
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.cue_fields import as_fields
from memhooks_engine.hooks.reading.entries import KINDS
from memhooks_engine.hooks.reading.model import GUIDANCE, LIST_KEYS, NOUNS, QUERIES, roles_of
from memhooks_engine.hooks.reading.reader import read_hook
from memhooks_engine.similarity.word_overlap import best_pairs, words

_LEAST_SHARED_WORDS = 0.3  # for a conflict to show a new cue as the rewording of a deleted one


def merge_file(name: str, versions: Versions, answers: Answers | None = None) -> DocumentMerge:
    """Merge three versions of a hook, or of the file of dismissals if that is what `name` is."""
    if posixpath.basename(name) == folders.DISMISSALS:
        return merge_sets_of_lines(versions)
    return merge_documents(versions, HOOK_RULES, answers)


class HookRules(MergeRules):
    """What the three-way merge has to know about hooks."""

    body_name = GUIDANCE

    def noun(self, field: MergeField) -> str:
        return NOUNS.get(field.key, field.key)

    def name_of(self, field: MergeField, item: Value) -> Hashable:
        query = mapping_or_empty(item).get("query") if field.key == QUERIES else None
        return super().name_of(field, query if isinstance(query, str) else item)

    def long_form(self, field: MergeField, item: Value) -> Value:
        return as_fields(field.key, item) if field.key in KINDS else item

    def merges_as_set(self, field: MergeField, ours: Value, theirs: Value) -> bool:
        if "backends" in field.keys:  # A provider's list may be ordered.
            return False
        if field.key == "roles" and not (ours and theirs):  # No roles means every role.
            return False
        # A hook's own list loses its key with its last item, so an absent one is empty.
        may_be_absent = field.key in LIST_KEYS
        return all(is_list(side) or (side is None and may_be_absent) for side in (ours, theirs))

    def may_be_empty(self, field: MergeField) -> bool:
        return field.key != "roles"

    def may_be_reworded(self, field: MergeField, item: Value) -> bool:
        """Generated cues and their anchors come and go by themselves, on every branch."""
        if field.key == QUERIES:
            return not _is_generated(item)
        return field.key in KINDS and not _holds_anchors(field)

    def look_alikes(self, deleted: list[Key], added: list[Key]) -> Iterable[tuple[Key, Key]]:
        old = {(name, copy): words(str(name)) for name, copy in deleted}
        new = {(name, copy): words(str(name)) for name, copy in added}
        return best_pairs(old, new, lambda _old, _new: _LEAST_SHARED_WORDS)

    def clash(self, field: MergeField, ours: Value, theirs: Value) -> str:
        if field.key != QUERIES:
            return ""
        if bool(roles_of(mapping_or_empty(ours))) == bool(roles_of(mapping_or_empty(theirs))):
            return ""
        return "added for every role on one side, and for some roles on the other"

    def surplus(
        self,
        field: MergeField,
        merged: Sequence[tuple[Positions, Value]],
        ours: Value,
        theirs: Value,
    ) -> set[Positions]:
        """The oldest anchors of a generated cue go. A side that is over the limit has raised it."""
        if not _holds_anchors(field):
            return set()
        sides = list_or_empty(ours), list_or_empty(theirs)
        ages = {
            places: _anchor_order(places, name, sides)
            for places, resource in merged
            if (name := generated.file_named(resource))
        }
        counts = (sum(1 for item in side if generated.file_named(item)) for side in sides)
        excess = len(ages) - max(AUTO_PATHS.read(), *counts)
        return set(sorted(ages, key=ages.__getitem__)[: max(excess, 0)])

    def new_error(self, ours: str, theirs: str, merged: str) -> str:
        result = read_hook(folders.ROOT, "", merged)
        if not result.errors:
            return ""
        sides = [read_hook(folders.ROOT, "", text) for text in (ours, theirs)]
        if not all(side.parsed for side in sides):  # Broken YAML hides a side's other errors.
            return ""
        known = Counter[str]()
        for side in sides:
            if side.schema == result.schema:  # What is an error here was right in a legacy hook.
                known |= Counter(error.code for error in side.errors)
        added = Counter(error.code for error in result.errors) - known
        errors = (error for error in result.errors if error.code in added)
        return next((f"{error.message} ({error.code})" for error in errors), "")


HOOK_RULES = HookRules()


def _is_generated(cue: Value) -> bool:
    return is_mapping(cue) and generated.TAG in list_or_empty(cue.get("tags"))


def _holds_anchors(field: MergeField) -> bool:
    return field.key == "resources" and _is_generated(field.holder)


def _anchor_order(
    places: Positions, name: str, sides: tuple[list[Value], list[Value]]
) -> tuple[bool, int, str]:
    """Sorts the oldest anchor first, whichever side is ours. New anchors are appended."""
    if places.base is not None:
        return False, places.base, name
    positions = zip((places.ours, places.theirs), sides, strict=True)
    from_the_end = max(place - len(side) for place, side in positions if place is not None)
    return True, from_the_end, name
