"""Move v1's provider fields to where v2 has them, with their resolved meaning intact."""

from collections.abc import Iterator

from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.frontmatter.editing.lookup import comments_of, node_at
from memhooks_engine.core.frontmatter.editing.operations import (
    Append,
    KeyPath,
    Operation,
    Remove,
    Rename,
    Set,
)
from memhooks_engine.core.frontmatter.reading.document import Document
from memhooks_engine.core.frontmatter.reading.nodes import Mapping, Node, Sequence, is_blank
from memhooks_engine.core.values import (
    Fields,
    Value,
    is_mapping,
    leaves,
    overlay_fields,
    same,
    union,
)
from memhooks_engine.hooks.migration import v1
from memhooks_engine.hooks.migration.decisions import Decisions
from memhooks_engine.hooks.reading.cue_fields import in_order
from memhooks_engine.hooks.reading.model import LIST_KEYS, PROVIDER_KEYS, QUERIES, SCHEMA


def cue_mappings(document: Document) -> Iterator[tuple[KeyPath, Mapping]]:
    """Each cue that is written as a mapping, with its path."""
    cues = document.root.get(QUERIES)
    for position, cue in enumerate(cues.values if isinstance(cues, Sequence) else ()):
        if isinstance(cue, Mapping):
            yield (QUERIES, position), cue


def written_cues(document: Document) -> list[Value]:
    """The hook's cues as its file has them, with any malformed fields."""
    cues = document.root.get(QUERIES)
    return [cue.to_value() for cue in cues.values] if isinstance(cues, Sequence) else []


def dormant_keys(document: Document) -> list[KeyPath]:
    """The paths of keys that had no effect in v1, and would have one in v2."""
    levels: list[tuple[KeyPath, Mapping, tuple[str, ...]]] = [((), document.root, v1.DORMANT_KEYS)]
    levels += [(path, cue, v1.DORMANT_QUERY_KEYS) for path, cue in cue_mappings(document)]
    return [
        (*path, key.text)
        for path, mapping, names in levels
        for key, node in mapping.pairs()
        if key.text in names and node.to_value()
    ]


def deactivate(document: Document, paths: list[KeyPath]) -> Iterator[Operation]:
    """Rename keys to `v1_<key>`, so that they keep having no effect."""
    for path in paths:
        parent = node_at(document, path[:-1])
        name = f"v1_{path[-1]}"
        while isinstance(parent, Mapping) and parent.get(name):
            name += "_"
        yield Rename(path, name)


def loose_values(document: Document) -> Iterator[Operation]:
    """Edits for spellings that worked only because the old loader never parsed them."""
    for key, node in document.root.pairs():
        name = key.text
        value = node.to_value()
        if is_blank(node):
            continue
        if name == "inherits" and not isinstance(value, bool):
            yield Set((name,), v1.inherits(value))
        elif name in LIST_KEYS and not isinstance(value, list):
            yield Set((name,), v1.as_list(value))
        elif name == "backends" and value in (None, []):
            yield Set((name,), {})


def to_v2(document: Document, inherited: Fields, decisions: Decisions) -> Iterator[Operation]:
    """Edits that set the schema and move every provider field.

    `inherited` holds the provider's settings in the migrated chain above.
    """
    root = document.root
    yield Set(("schema",), SCHEMA, before=tuple(key.text for key in root.keys[:1]))
    yield from _move_keys(document, (), root, inherited, decisions)
    for path, cue in cue_mappings(document):
        # A cue's list replaced the scope's in v1 too, so it has nothing to inherit.
        yield from _move_keys(document, path, cue, {}, decisions)


def destination(key: str, decisions: Decisions) -> str:
    """Where a provider field goes: `backend`, `resources` or `drop`."""
    if key in v1.PAGE_KINDS:
        return decisions.pages
    return decisions.connection_types if key == "connection_types" else "backend"


def questions_about(
    document: Document, notes: list[Fields], decisions: Decisions
) -> frozenset[str]:
    """The decisions that say where a hook's provider fields go."""
    mappings = [document.root, *(cue for _, cue in cue_mappings(document))]
    written = [*(mapping.to_value() for mapping in mappings), *notes]
    keys = {key for fields in written for key in PROVIDER_KEYS if fields.get(key)}
    matters = {
        "backend": any(destination(key, decisions) == "backend" for key in keys),
        "pages": keys & v1.PAGE_KINDS.keys(),
        "connection_types": "connection_types" in keys,
    }
    return frozenset(name for name in matters if matters[name])


def page_resource(key: str, name: Value) -> Value:
    """The resource for a knowledge page or a mental model."""
    return name if is_mapping(name) else {"name": v1.page_name(name), "kind": v1.PAGE_KINDS[key]}


def cue_in_v2(cue: Fields, decisions: Decisions) -> Fields:
    """What `to_v2` makes of a cue, for one that is data and not yet in the frontmatter."""
    fields = {key: value for key, value in cue.items() if key not in PROVIDER_KEYS}
    for key in PROVIDER_KEYS:
        value = cue.get(key)
        target = destination(key, decisions)
        items = union(item for item in v1.as_list(value) if item is not None)
        if items and target == "backend":
            setting = {key: value if key == "bank" else items}
            fields = overlay_fields(fields, {"backends": {decisions.backend: setting}})
        elif items and target == "resources":
            pages = (page_resource(key, name) for name in items)
            fields["resources"] = [*v1.as_list(fields.get("resources")), *pages]
    return in_order(fields)


def note_in_v2(note: Fields, decisions: Decisions) -> Fields:
    """`cue_in_v2` for a note. Raises if that would overwrite something under `backends`."""
    cue = cue_in_v2(note, decisions)
    moved = dict(leaves({"backends": cue.get("backends")}))
    for path, value in leaves({"backends": note.get("backends")}):
        if value not in (None, [], {}) and not same(moved.get(path), value):
            raise EngineError(
                f"the note {quoted(str(note['query']))} has `{'.'.join(path)}`, which its older "
                "provider fields would overwrite; keep one"
            )
    return cue


def _setting(mapping: Mapping, provider: str, name: str) -> Value:
    node: Node | None = mapping
    for key in ("backends", provider, name):
        node = node.get(key) if isinstance(node, Mapping) else None
    return node.to_value() if node else None


def _move_keys(
    document: Document, path: KeyPath, mapping: Mapping, inherited: Fields, decisions: Decisions
) -> Iterator[Operation]:
    """The edits that move the provider fields of one mapping: the hook's own, or a cue's."""
    for key, node in mapping.pairs():
        name = key.text
        value = node.to_value()
        old = (*path, name)
        if name not in PROVIDER_KEYS:
            continue
        if mapping.get(name) is not node:
            raise EngineError(f"`{name}` is given twice; keep one")
        target = destination(name, decisions)
        if name != "bank":
            value = v1.as_spelled(node)
            # v1 lists accumulated and v2 lists replace, so each holds the whole union so far.
            above = v1.as_list(inherited.get(name)) if target == "backend" else []
            value = union(above, v1.as_list(value))
            value = None if value == union(above) else value
        if value is None or target == "drop":
            yield Set(old, [], keep_comments=True)  # It goes with the other empty keys.
            continue
        comments = comments_of(document, old)
        yield Remove(old)
        if target == "backend":
            if _setting(mapping, decisions.backend, name) not in (None, [], value):
                raise EngineError(f"`{name}` has another value under `backends`; keep one")
            yield Set((*path, "backends", decisions.backend, name), value, (name,), comments)
            continue
        for item in v1.as_list(value):
            yield Append((*path, "resources"), page_resource(name, item), comments, (name,))
            comments = ()
