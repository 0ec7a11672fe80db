"""What `memhooks/v1` and the loaders before it accepted, and which release wrote a hook.

A hook's frontmatter, its body and its generated cue can each be old.
"""

import re

from memhooks_engine.core.frontmatter.editing.rendering import inline_text
from memhooks_engine.core.frontmatter.reading.nodes import Node, Scalar, Sequence
from memhooks_engine.core.values import Value, is_list, is_mapping
from memhooks_engine.hooks.reading.markers import markers
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, LEGACY_SCHEMA, Hook

TYPE_KEYS = ("memory_types", "connection_types")
PAGE_KINDS = {"knowledge_pages": "knowledge-page", "mental_models": "mental-model"}
UNION_KEYS = (*TYPE_KEYS, *PAGE_KINDS)
# v1 ignored these keys, and v2 acts on them.
DORMANT_KEYS = ("resources", "backends")
DORMANT_QUERY_KEYS = (*DORMANT_KEYS, "tags", "bank", *PAGE_KINDS)


def inherits(value: Value) -> bool:
    """How the old loader read the value of `inherits`."""
    return str(value).strip().lower() not in ("false", "no", "off", "0")


def is_unclear(value: Value) -> bool:
    """Whether `inherits` held words that the old loader passed over."""
    return inherits(value) and str(value).strip().lower() not in ("true", "yes", "on", "1", "none")


def as_list(value: Value) -> list[Value]:
    if value is None:
        return []
    return value if is_list(value) else [value]


def page_name(page: Value) -> str:
    """The name of an item of `knowledge_pages` or `mental_models`."""
    name = page.get("name") if is_mapping(page) else page
    return name if isinstance(name, str) else inline_text(name)


def as_spelled(node: Node) -> list[Value]:
    """A list's items as they are spelled. v1 read them as text, so `1.50` is not `1.5`."""
    items = node.values if isinstance(node, Sequence) else [node]
    present = (item for item in items if item.to_value() is not None)
    return [item.text if isinstance(item, Scalar) else item.to_value() for item in present]


OPENS = re.compile(r"\ufeff?\s*---")
_SCHEMA = re.compile(r"""^[ \t]*schema:\s*["']?([\w/]+)""", re.MULTILINE)
_SINCE_0_3 = re.compile(r"^```json|^ *(?:- )?(?:query|\w+_types|mental_models):", re.MULTILINE)


def has_old_frontmatter(hook: Hook) -> bool:
    """Whether a hook says v1, names no schema or has no frontmatter: old loaders took all three."""
    if hook.text is None or not hook.errors:
        return False
    if hook.spans or hook.parsed:
        return hook.schema in (None, LEGACY_SCHEMA)
    named = _SCHEMA.search(hook.text)
    return not named or named[1] == LEGACY_SCHEMA


def generation(hook: Hook) -> str | None:
    """Name the release that wrote a hook, as in `0.3/0.4`. None if it needs no migration."""
    if not hook.diagnostics or hook.text is None:
        return None
    has_blocks = next(markers(hook.text), None) is not None
    if has_old_frontmatter(hook):
        if not OPENS.match(hook.text):
            return "no frontmatter"
        if LEGACY_SCHEMA not in hook.text:
            return "no schema"
        if _SINCE_0_3.search(hook.text):
            return "0.3/0.4"
        return "0.2" if has_blocks else "0.1/0.2"
    if has_blocks or (hook.errors and hook.errors[0].message.startswith("`inherits` must")):
        return "0.5.0"
    if any(error.code in ("MH016", "MH017") for error in hook.errors):
        return "v1 keys"
    return "0.5.1" if any(cue.text == GENERATED_QUESTION for cue in hook.queries) else None
