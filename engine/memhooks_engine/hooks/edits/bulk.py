"""One change to many cues, and renaming a role, tag or entity everywhere."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal, TypeAlias

from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.frontmatter.editing.lookup import node_at
from memhooks_engine.core.frontmatter.editing.operations import KeyPath, Operation, Remove, Set
from memhooks_engine.core.values import Fields, Value, is_mapping
from memhooks_engine.hooks.edits.builder import HookBuilder, document_of
from memhooks_engine.hooks.edits.refs import Ref, named_cues
from memhooks_engine.hooks.reading.cue_fields import as_fields, conditions, in_order, list_in
from memhooks_engine.hooks.reading.entries import written_entry
from memhooks_engine.hooks.reading.model import QUERIES, EntryValue, Hook, Item, name_of
from memhooks_engine.hooks.reading.sources import HookSource

Label: TypeAlias = Literal["role", "tag", "entity"]
Relabelling: TypeAlias = Literal["add", "only", "remove"]


def _revised(
    source: HookSource, refs: Sequence[Ref], revise: Callable[[Fields], Fields], title: str
) -> Change:
    """Apply `revise` to the fields of each cue. One that does not change keeps its text."""
    builder = HookBuilder(source)
    chosen: dict[str, list[Ref]] = {}
    for ref in refs:
        chosen.setdefault(ref.folder, []).append(ref)
    for folder, some in chosen.items():
        document = document_of(source.hook(folder))
        edits = []
        for path in dict.fromkeys(ref.path(source) for ref in some):
            fields = as_fields(QUERIES, written_entry(node_at(document, path)))
            try:
                revised = revise(fields)
            except EditError as error:
                raise EditError(f"repair {folders.hook_name(folder)} first: {error}") from None
            if revised != fields:
                edits.append(Set(path, in_order(revised), keep_comments=True))
        builder.edit(folder, *edits)
    return builder.build(title)


def _with(fields: Fields, key: str, value: Value) -> Fields:
    """`fields` with `key` set, or dropped if `value` is empty. A key written empty stays."""
    if value not in (None, [], {}):
        return fields | {key: value}
    return {name: old for name, old in fields.items() if name != key or old in (None, [], {})}


def with_values(fields: Fields, values: Fields) -> Fields:
    """A cue's `fields` with `values` in their place, each by its `Field.name`."""
    for name, value in values.items():
        if name == "roles":
            fields = _with(fields, "when", _with(conditions(fields), name, value))
        else:
            fields = _with(fields, name, value)
    return in_order(fields)


def set_priority(source: HookSource, refs: Sequence[Ref], priority: float | None) -> Change:
    title = f"Set the priority of {named_cues(refs)} to {'none' if priority is None else priority}"
    return _revised(source, refs, lambda fields: _with(fields, "priority", priority), title)


def relabel(
    source: HookSource,
    refs: Sequence[Ref],
    kind: Literal["role", "tag"],
    how: Relabelling,
    name: str,
) -> Change:
    """Add a role or a tag to cues, remove it, or make it their only one (none, if it is empty)."""

    def changed(names: list[Value]) -> list[Value]:
        if how == "remove":
            return [old for old in names if old != name]
        if how == "only":
            return [name] if name else []
        return names if name in names else [*names, name]

    def revise(fields: Fields) -> Fields:
        if kind == "tag":
            return _with(fields, "tags", changed(list_in(fields, "tags")))
        when = conditions(fields)
        return _with(fields, "when", _with(when, "roles", changed(list_in(when, "roles"))))

    what = f"{kind} {quoted(name)}"
    cues = named_cues(refs)
    titles = {
        "add": f"Add {what} to {cues}",
        "only": f"Give {cues} only the {what}" if name else f"Remove every {kind} from {cues}",
        "remove": f"Remove {what} from {cues}",
    }
    return _revised(source, refs, revise, titles[how])


def labels_of(cue: Item, kind: Label) -> Sequence[EntryValue]:
    """A cue's roles, tags or entities."""
    if kind == "role":
        return cue.roles
    return cue.tags if kind == "tag" else cue.entities


def _label_lists(hook: Hook, kind: Label) -> Iterator[tuple[KeyPath, Sequence[EntryValue]]]:
    """The hook's own list of that kind, and each cue's."""
    inner = {"role": ("when", "roles"), "tag": ("tags",), "entity": ("entities",)}[kind]
    yield inner, [item.value for item in hook.items(inner[0])]
    for cue in hook.queries:
        yield (QUERIES, cue.position, *inner), labels_of(cue, kind)


def _renamings(hook: Hook, kind: Label, old: str, new: str) -> Iterator[Operation]:
    for path, entries in _label_lists(hook, kind):
        kept = [entry for entry in entries if name_of(entry) != old]
        for position, entry in enumerate(entries):
            if name_of(entry) != old:
                continue
            renamed: EntryValue = entry | {"name": new} if is_mapping(entry) else new
            if renamed in kept:
                yield Remove((*path, position), keep_comments=True)
            elif is_mapping(entry):
                yield Set((*path, position, "name"), new)
            else:
                yield Set((*path, position), new)
            kept.append(renamed)


def rename_label(source: HookSource, kind: Label, old: str, new: str) -> Change:
    """Rename a role, tag or entity in every hook. A list that has both just loses the old one."""
    builder = HookBuilder(source)
    notes = []
    for hook in source.hooks():
        if not hook.errors:
            builder.edit(hook.folder, *_renamings(hook, kind, old, new))
        elif old in (hook.text or ""):
            name = folders.hook_name(hook.folder)
            errors = counted(len(hook.errors), "error")
            notes.append(f"{name} mentions {quoted(old)}, but has {errors} and is left as it is")
    title = f"Rename {kind} {quoted(old)} to {quoted(new)}"
    return builder.build(title, notes).deleting_on_request()
