"""What `memhooks/v1` and the loaders before it accepted."""

from memhooks_engine.core.frontmatter.editing.rendering import inline_text
from memhooks_engine.core.frontmatter.reading.nodes import Node, Scalar, Sequence
from memhooks_engine.core.values import Value, is_list, is_mapping

TYPE_KEYS = ("memory_types", "connection_types")
PAGE_KINDS = {"knowledge_pages": "knowledge-page", "mental_models": "mental-model"}
UNION_KEYS = (*TYPE_KEYS, *PAGE_KINDS)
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
    name = page.get("name") if is_mapping(page) else page
    return name if isinstance(name, str) else inline_text(name)


def as_spelled(node: Node) -> list[Value]:
    """A list's items as they are spelled. v1 read them as text, so `1.50` is not `1.5`."""
    items = node.values if isinstance(node, Sequence) else [node]
    present = (item for item in items if item.to_value() is not None)
    return [item.text if isinstance(item, Scalar) else item.to_value() for item in present]
