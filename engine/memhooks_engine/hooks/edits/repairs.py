"""Repairs for diagnostics that have one likely cause."""

from collections.abc import Callable

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.display import quoted
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.files.faults import Repair, no_repair, verified_repair
from memhooks_engine.core.frontmatter.editing.editor import edit
from memhooks_engine.core.frontmatter.editing.joining import join_blocks
from memhooks_engine.core.frontmatter.editing.lookup import comments_of, node_at, path_at, relocate
from memhooks_engine.core.frontmatter.editing.operations import (
    KeyPath,
    Operation,
    Remove,
    Rename,
    Rewrite,
    Set,
    apply_splices,
)
from memhooks_engine.core.frontmatter.editing.rendering import scalar_text
from memhooks_engine.core.frontmatter.editing.repairs import (
    quote_labelled_item,
    quote_value,
    quote_whole,
)
from memhooks_engine.core.frontmatter.reading.conflicts import UnresolvedMerge
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.mistakes import misreading
from memhooks_engine.core.frontmatter.reading.nodes import Mapping, Scalar
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.frontmatter.reading.scalars import plain_value
from memhooks_engine.core.lines import BOM
from memhooks_engine.core.values import Value, is_list, is_mapping, is_number
from memhooks_engine.hooks.edits.builder import HookBuilder, document_of, fault_of, faults_of
from memhooks_engine.hooks.edits.hook_files import rename_to_hook
from memhooks_engine.hooks.reading.checker import nearest_key
from memhooks_engine.hooks.reading.entries import KINDS
from memhooks_engine.hooks.reading.model import (
    LEGACY_SCHEMA,
    LIST_KEYS,
    PROVIDER_KEYS,
    SCHEMA,
    TOP_KEYS,
    Hook,
)
from memhooks_engine.hooks.reading.reader import read_hook
from memhooks_engine.hooks.reading.schema import Shape, keys_of_shape
from memhooks_engine.hooks.reading.sources import HookSource

_TRUTHS = {
    **dict.fromkeys(["no", "n", "off", "false", "0"], False),
    **dict.fromkeys(["yes", "y", "on", "true", "1"], True),
}
LEGACY_CODES = ("MH001", "MH016", "MH017", "MX004", "MX005")
_PROVIDER = "hindsight"
_TEXT_KEYS = {*keys_of_shape(Shape.TEXT), "scope", "sensitivity"}
_LISTS = {*LIST_KEYS, *keys_of_shape(Shape.WORDS), "roles"}
_ENTRY_KEYS = tuple(key for kind in KINDS.values() for key in kind.keys)


def quick_fix(source: HookSource, folder: str, problem: Diagnostic) -> Change:
    """Repair one diagnostic. It is found again by its message, so another write may come first."""
    if problem.code == "MX008":
        return rename_to_hook(source, folder, problem.path)
    hook = source.hook(folder)
    found = faults_of(hook).find(fault_of(problem))
    if hook is None or found is None:
        raise EditError("that problem is no longer there")
    if repair := repair_for(hook, hook.diagnostics[found]):
        return HookBuilder(source).edit(folder, Rewrite(repair.text)).build(repair.title)
    if problem.code in LEGACY_CODES and _wants_migration(document_of(hook), problem.code):
        raise EditError(
            "this hook has an old format; migrate it with the hooks above it", remedy="migrate"
        )
    raise no_repair(problem.code)


def repair_for(hook: Hook, problem: Diagnostic) -> Repair | None:
    """The repair for a diagnostic, if there is one that mends it and adds no error."""
    return verified_repair(
        fault_of(problem),
        faults_of(hook),
        lambda: _propose(hook, problem),
        lambda text: faults_of(read_hook(hook.folder, hook.path, text)),
    )


def _propose(hook: Hook, problem: Diagnostic) -> Repair | None:
    if hook.text is None:
        return None
    offset = hook.lines.offset(problem.line or 1, problem.column or 1)
    try:
        document = parse_document(hook.text)
    except UnresolvedMerge:
        return None
    except YamlError:
        return _unparsed(hook.text, offset)
    if problem.code in LEGACY_CODES and _wants_migration(document, problem.code):
        return None
    repairer = _REPAIRERS.get(problem.code)
    return repairer(document, offset) if repairer else None


def _wants_migration(document: Document, code: str) -> bool:
    """Whether the hook is a legacy one. Its lists add to those above, so it needs its chain."""
    schema = _written_schema(document)
    if code == "MH001":
        return schema == LEGACY_SCHEMA or any(map(document.root.get, PROVIDER_KEYS))
    return code in ("MX004", "MX005") or schema != SCHEMA


def _written_schema(document: Document) -> Value:
    node = document.root.get("schema")
    return node.to_value() if node else None


def _unparsed(text: str, offset: int) -> Repair | None:
    if text.lstrip().startswith("---") and not text.startswith("---") and offset == 0:
        return Repair("Remove the blank lines at the top", text.lstrip())
    if not offset:
        return None
    return _quote_labelled(text, offset) or _quote_line(text, offset)


def _quote_labelled(text: str, offset: int) -> Repair | None:
    repaired = quote_labelled_item(text, offset, lambda word: nearest_key(word, _ENTRY_KEYS))
    return Repair("Put the text in quotes", repaired) if repaired else None


def _quote_line(text: str, offset: int) -> Repair | None:
    repaired = quote_value(text, offset)
    return Repair("Put the value in quotes", repaired) if repaired else None


def _edited(title: str, document: Document, *operations: Operation) -> Repair:
    return Repair(title, edit(document, operations).text)


def _known_keys(parent: KeyPath) -> tuple[str, ...]:
    if not parent:
        return TOP_KEYS
    if parent[-1] == "when":
        return ("roles",)
    return KINDS[str(parent[-2])].keys if len(parent) > 1 and parent[-2] in KINDS else ()


def _rename(document: Document, offset: int) -> Repair | None:
    return _rename_key(document, path_at(document, offset))


def _rename_key(document: Document, path: KeyPath) -> Repair | None:
    """Rename a misspelled key, and mend the type of its value with it."""
    parent = node_at(document, path[:-1])
    known = _known_keys(path[:-1])
    if not path or not isinstance(parent, Mapping) or path[-1] in known:
        return None
    if "when" in known and nearest_key(str(path[-1]), ("roles",)) and not parent.get("when"):
        roles = _as_list("roles", document, path)
        comments = comments_of(document, path)
        moved = Set((*path[:-1], "when"), {"roles": roles}, (str(path[-1]),), comments)
        return _edited("Move it to `when.roles`", document, Remove(path), moved)
    name = nearest_key(str(path[-1]), known)
    if name is None or parent.get(name):
        return None
    renamed = edit(document, [Rename(path, name)])
    title = f"Rename {quoted(str(path[-1]))} to `{name}`"
    retyped = _retype(renamed, (*path[:-1], name))
    return Repair(title, retyped.text if retyped else renamed.text)


def _name_entry(document: Document, offset: int) -> Repair | None:
    """Repair an entry without its text, which is often under a misspelled key."""
    path = path_at(document, offset)
    path = path[:-1] if path and isinstance(path[-1], str) else path
    entry = node_at(document, path)
    for key in entry.keys if isinstance(entry, Mapping) else ():
        if nearest_key(key.text, _known_keys(path)[:1]) and (
            repair := _rename_key(document, (*path, key.text))
        ):
            return repair
    if isinstance(entry, Mapping) and len(entry.keys) == 1 and " " in entry.keys[0].text:
        repaired = quote_value(document.text, entry.start)  # `- What broke: login` is a mapping.
        return Repair("Put the text in quotes", repaired) if repaired else None
    if isinstance(entry, Mapping) and len(entry.keys) == 1:
        return _quote_labelled(document.text, entry.start) or _retype(document, path)
    return _retype(document, path)


def _as_list(key: str, document: Document, path: KeyPath) -> list[Value]:
    node = node_at(document, path)
    value = node.to_value()
    if not isinstance(node, Scalar):
        return value if is_list(value) else [value]
    if value is None:
        return []
    if key in (*keys_of_shape(Shape.WORDS), "roles") and not node.style:
        return [word.strip() for word in node.text.split(",") if word.strip()]
    return [node.text]


def _retype_at(document: Document, offset: int) -> Repair | None:
    path = path_at(document, offset)
    when = node_at(document, path)
    if path[-1:] == ("when",) and isinstance(when, Mapping) and when.get("roles"):
        path = (*path, "roles")
    return _retype(document, path)


def _retype(document: Document, path: KeyPath) -> Repair | None:
    """Give a value the type that its key needs."""
    if not path:
        return None
    key = path[-1]
    node = node_at(document, path)
    if key in _LISTS and not is_list(node.to_value()):
        return _edited(
            f"Make `{key}` a list", document, Set(path, _as_list(str(key), document, path))
        )
    if (isinstance(key, int) or key in _TEXT_KEYS) and misreading(document, node):
        return _quote_line(document.text, node.start)
    if not isinstance(node, Scalar):
        return None
    if key == "inherits" and (truth := _TRUTHS.get(node.text.lower())) is not None:
        return _edited(f"Write `inherits: {scalar_text(truth)}`", document, Set(path, truth))
    if key in keys_of_shape(Shape.WEIGHT):
        number = plain_value(node.text.strip().replace(",", "."))
        if not is_number(number):
            return None
        return _edited("Make it a number", document, Set(path, number))
    if key == "backends":
        if node.value is not None:
            return None
        return _edited("Make `backends` a mapping", document, Set(path, {}))
    if node.text and not isinstance(node.value, str | dict):
        return _edited("Put the value in quotes", document, Set(path, node.text))
    return None


def _scale(document: Document, offset: int) -> Repair | None:
    """Scale a weight above 1, which was most likely meant out of 10, or out of 100."""
    path = path_at(document, offset)
    number = node_at(document, path).to_value()
    if not is_number(number) or not 2 <= number <= 100:
        return None
    scale = 10 if number <= 10 else 100
    return _edited(
        f"Read it as {number} out of {scale}", document, Set(path, round(number / scale, 6))
    )


def _move_under_provider(document: Document, offset: int) -> Repair | None:
    path = path_at(document, offset)
    owner = node_at(document, path[:-1]).to_value()
    if not path or path[-1] not in PROVIDER_KEYS or not is_mapping(owner):
        return None  # The key came through an alias.
    value = node_at(document, path).to_value()
    new = (*path[:-1], "backends", _PROVIDER, path[-1])
    if value in (None, []):  # Under a provider, an empty list would erase the inherited one.
        return _edited(f"Remove the empty `{path[-1]}`", document, Remove(path, keep_comments=True))
    settings: Value = owner
    for key in ("backends", _PROVIDER):
        settings = settings.get(key) if is_mapping(settings) else settings
    if settings is not None and (not is_mapping(settings) or path[-1] in settings):
        return None  # Whatever is written there would be lost.
    moved = relocate(document, path, new, (str(path[-1]),))
    return _edited(f"Move `{path[-1]}` under `backends.{_PROVIDER}`", document, *moved)


def _set_schema(document: Document, offset: int) -> Repair | None:
    if _written_schema(document) is not None:
        return None
    keys = tuple(key.text for key in document.root.keys)
    return _edited(f"Add `schema: {SCHEMA}`", document, Set(("schema",), SCHEMA, keys))


def _drop_mark(document: Document, offset: int) -> Repair:
    return Repair("Remove the byte-order mark", document.text.removeprefix(BOM))


def _quote_scalar(document: Document, offset: int) -> Repair | None:
    """Quote text that has a fence inside it, or a `#` that cut it short."""
    node = node_at(document, path_at(document, offset - 1))
    if not isinstance(node, Scalar):
        return None
    quoted_whole = apply_splices(document.text, [quote_whole(document, node)])
    return Repair("Put the whole text in quotes", quoted_whole)


def _join(document: Document, offset: int) -> Repair | None:
    joined = join_blocks(document)
    return Repair("Join the two blocks", joined) if joined else None


_REPAIRERS: dict[str, Callable[[Document, int], Repair | None]] = {
    **dict.fromkeys(["MH002", "MH005", "MH007", "MH014", "MH022"], _rename),
    **dict.fromkeys(["MH003", "MH008", "MH020"], _name_entry),
    **dict.fromkeys(["MH000", "MH025", "MH026", "MH027"], _retype_at),
    **dict.fromkeys(["MH016", "MH017"], _move_under_provider),
    **dict.fromkeys(["MX002", "MX003"], _quote_scalar),
    **dict.fromkeys(["MH004", "MH009", "MH021"], _scale),
    "MH001": _set_schema,
    "MX001": _drop_mark,
    "MX006": _join,
    "MX007": lambda document, offset: _quote_line(document.text, offset),
}
