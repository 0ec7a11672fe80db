"""The cue that `memhooks event` keeps in each folder, anchored to the files worked on there."""

import re

from memhooks_engine.core.values import Fields, Value, mapping_or_empty
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, Hook, Item

TAG = "memhooks:auto"
_SCOPED = re.compile(re.escape(GENERATED_QUESTION) + r" \[scope: (.+)\]", re.DOTALL)


def scoped_text(scope: str) -> str:
    """The text of the generated cue of the folder `scope`."""
    return f"{GENERATED_QUESTION} [scope: {scope}]"


def scope_named(text: str) -> str | None:
    """The folder that a generated cue's text names, if it names one."""
    found = _SCOPED.fullmatch(text)
    return found[1] if found else None


def is_generated(cue: Item) -> bool:
    """Whether a cue has the tag of generated cues."""
    return not isinstance(cue.value, str) and TAG in cue.tags


def has_stock_text(cue: Item) -> bool:
    """Whether a cue asks the generated question, with or without a scope."""
    text = cue.text
    return text.startswith(GENERATED_QUESTION) and (
        text == GENERATED_QUESTION or scope_named(text) is not None
    )


def is_written(cue: Item) -> bool:
    """Whether a person or an agent wrote the cue: it has neither that tag nor that text."""
    return not (is_generated(cue) or has_stock_text(cue))


def written_cue_texts(hook: Hook) -> list[str]:
    """The texts of a hook's cues, without the generated ones."""
    return [cue.text for cue in hook.queries if is_written(cue)]


def has_added_fields(cue: Item) -> bool:
    """Whether someone gave a generated cue more than its tag and its anchors."""
    anchors = filter(file_named, cue.resources)
    return (
        bool(cue.fields.keys() - {"query", "resources", "tags"})
        or len(cue.tags) > 1
        or any(mapping_or_empty(resource).keys() - {"name", "kind"} for resource in anchors)
    )


def anchor(name: str) -> Fields:
    """The resource that stands for a file."""
    return {"name": name, "kind": "file"}


def new_cue(scope: str, names: list[str]) -> Fields:
    """The generated cue of the folder `scope`, anchored to the files `names`."""
    return {"query": scoped_text(scope), "resources": list(map(anchor, names)), "tags": [TAG]}


def file_named(resource: Value) -> str | None:
    """The file that a resource stands for, if it is an anchor."""
    fields = mapping_or_empty(resource)
    name = fields.get("name")
    return name if fields.get("kind") == "file" and isinstance(name, str) else None
