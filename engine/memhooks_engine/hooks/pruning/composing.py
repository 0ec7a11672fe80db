"""Turn actions into edits of hooks, so that their order makes no difference.

The actions are not carried out one by one. They first say what each remaining cue consists of:
the cues that are merged, moved or reworded into it, and the values that are set. Each such cue
is then written once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.lookup import handing_over, transplant
from memhooks_engine.core.frontmatter.editing.operations import (
    Annotate,
    Append,
    Edit,
    KeyPath,
    Set,
)
from memhooks_engine.core.values import Fields, is_mapping, same
from memhooks_engine.hooks.edits.builder import (
    EditGroup,
    HookBuilder,
    by_folder,
    document_of,
    edited,
    removing_cue,
)
from memhooks_engine.hooks.edits.bulk import with_values
from memhooks_engine.hooks.edits.combining import merge_items
from memhooks_engine.hooks.edits.moves import comments_on, placed_cues, remarks_on
from memhooks_engine.hooks.edits.refs import written_value
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.pruning.actions import Action, Add, Delete, Merge, SetFields, outcomes
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.reading.cue_fields import as_fields, restyled, shortest
from memhooks_engine.hooks.reading.model import QUERIES, Item
from memhooks_engine.hooks.reading.sources import HookSource, Pending


@dataclass
class Survivor:
    """A cue as the actions leave it."""

    folder: str
    text: str
    # The cues that it is made of. The first keeps its values and its form. A new cue has none.
    parts: list[Cue] = field(default_factory=list)
    values: Fields = field(default_factory=dict)  # set on top of those of the parts
    added: Fields | None = None  # the values of an `add`, which give way to those of the parts


def survivors_of(source: HookSource, actions: Sequence[Action]) -> list[Survivor]:
    """What becomes of the cues that `actions` name or add. The actions must not clash."""
    results = outcomes(actions)
    removed = {each.cue for each in actions if isinstance(each, Delete | Merge)}
    leaving = removed | {cue for cue, result in results.items() if result != cue}
    survivors: dict[Cue, Survivor] = {}

    def survivor_at(folder: str, text: str) -> Survivor:
        """The one that an arriving cue joins: the last copy of its text that stays there."""
        hook = source.hook(folder)
        count = len(hook.by_text().get(text, ())) if hook else 0
        copies = [Cue(folder, text, occurrence) for occurrence in range(count)]
        staying = [copy for copy in copies if copy not in leaving]
        if not staying:
            return survivors.setdefault(Cue(folder, text), Survivor(folder, text))
        return survivors.setdefault(staying[-1], Survivor(folder, text, [staying[-1]]))

    merged_into: dict[Cue, set[Cue]] = {}
    for action in actions:
        if isinstance(action, Merge):
            merged_into.setdefault(action.into, set()).add(action.cue)

    def precedence(cue: Cue) -> tuple[bool, bool, str, int]:
        """Of cues that become one, that which stays comes first, then those of the same hook."""
        return cue in leaving, cue.folder != results[cue].folder, *_place(source, cue)

    survivor_of: dict[Cue, Survivor] = {}
    for cue in sorted(results.keys() - removed, key=precedence):
        if cue in leaving:
            survivor = survivor_at(results[cue].folder, results[cue].text)
        else:
            survivor = Survivor(cue.folder, cue.text)
            survivors[cue] = survivor
        survivor.parts += _with_merged(source, cue, merged_into)
        survivor_of[cue] = survivor
    for action in actions:
        if isinstance(action, SetFields):
            survivor_of[action.cue].values |= action.values
        elif isinstance(action, Add):
            survivor = survivor_at(action.to, action.text)
            survivor.added = (survivor.added or {}) | action.values
    return list(survivors.values())


def _place(source: HookSource, cue: Cue) -> tuple[str, int]:
    """A sort key: the order of the tree, and within a hook that of its file."""
    return folders.tree_order(cue.folder), cue.ref.find(source).position


def _with_merged(source: HookSource, cue: Cue, merged_into: dict[Cue, set[Cue]]) -> Iterator[Cue]:
    """`cue` and all that is merged into it, each before those that are merged into that one."""
    stack = [cue]
    while stack:
        cue = stack.pop()
        yield cue
        stack += sorted(merged_into.get(cue, ()), key=lambda c: _place(source, c), reverse=True)


def write_survivors(
    builder: HookBuilder, survivors: Sequence[Survivor], deleted: Sequence[Cue]
) -> None:
    """Add the steps that write `survivors` and remove `deleted`.

    Cues are first rewritten where they stand, which shifts no position, and then moved and removed.
    """
    source = builder.state
    rewrites = [list(_rewrite_edits(source, survivor)) for survivor in survivors]
    in_place = by_folder(edit for edits in rewrites for edit in edits)
    hooks = {folder: edited(source, folder, edits) for folder, edits in in_place.items()}
    rewritten = Pending(source, {folder: hook.text for folder, hook in hooks.items() if hook})
    placings = [list(_placement_edits(source, rewritten, survivor)) for survivor in survivors]
    deletions = [list(_removal_edits(source, cue)) for cue in dict.fromkeys(deleted)]
    shifting = by_folder(edit for edits in (*placings, *deletions) for edit in edits)
    hooks |= {folder: edited(rewritten, folder, edits) for folder, edits in shifting.items()}
    # One group for each survivor tells the writer which hook takes over from which.
    groups = [
        EditGroup(by_folder([*rewrite, *placing]))
        for rewrite, placing in zip(rewrites, placings, strict=True)
    ]
    groups += [EditGroup(by_folder(edits)) for edits in deletions]
    builder.record(groups, hooks)


def _removal_edits(source: HookSource, cue: Cue) -> Iterator[tuple[str, Edit]]:
    for edit in removing_cue(source.hook(cue.folder), cue.ref.path(source)):
        yield cue.folder, edit


def _rewrite_edits(source: HookSource, survivor: Survivor) -> Iterator[tuple[str, Edit]]:
    """Edits that give the survivor's first part its final text and fields."""
    if not survivor.parts:
        return
    first = survivor.parts[0]
    path: KeyPath = first.ref.path(source)
    written = written_value(source, first.ref)
    fields = as_fields(QUERIES, written)
    new_text: Fields = {"query": survivor.text} if survivor.text != first.text else {}
    if len(survivor.parts) > 1 or survivor.added:
        kept, *others = placed_cues(source, [part.ref for part in survivor.parts])
        items = [cue.item for cue in (kept, *others)]
        if survivor.added:
            items.append(kept.item._replace(value=_added_fields(survivor)))
        # A value that is set is given to all, so that it does not count as a difference.
        own, *theirs = (_item_with_values(item, survivor.values) for item in items)
        merged = merge_items(own, theirs)
        fields = as_fields(QUERIES, restyled(written, merged.fields))
        if first.folder == survivor.folder:
            yield first.folder, Annotate(path, comments_on(others))
        for remark in remarks_on(kept, merged._replace(fields=fields | new_text)):
            yield first.folder, remark
    fields = with_values(fields | new_text, survivor.values)
    value = fields if is_mapping(written) else shortest(QUERIES, fields)
    if not same(value, written):
        yield first.folder, Set(path, value, keep_comments=True)


def _added_fields(survivor: Survivor) -> Fields:
    return with_values({"query": survivor.text}, survivor.added or {})


def _item_with_values(item: Item, values: Fields) -> Item:
    return item._replace(value=with_values(as_fields(QUERIES, item.value), values))


def _placement_edits(
    source: HookSource, rewritten: HookSource, survivor: Survivor
) -> Iterator[tuple[str, Edit]]:
    """Edits that put the survivor in its hook, and remove its parts from theirs."""
    if not survivor.parts:
        yield survivor.folder, Append((QUERIES,), shortest(QUERIES, _added_fields(survivor)))
        return
    first, *gone = survivor.parts
    if first.folder != survivor.folder:
        document = document_of(rewritten.hook(first.folder))
        arrival = transplant(document, first.ref.path(source))
        # These join it only here: in its old hook, they could be taken for a heading and stay.
        comments = comments_on(placed_cues(source, [part.ref for part in gone]))
        lines = (*comments, *arrival.lines) if arrival.lines else ()
        yield survivor.folder, arrival._replace(comments=comments + arrival.comments, lines=lines)
        yield from _removal_edits(source, first)
    for part in gone:
        document = document_of(source.hook(part.folder))
        yield part.folder, handing_over(document, part.ref.path(source))


def side_effects(
    after: HookSource, actions: Sequence[Action], survivors: Sequence[Survivor]
) -> Iterator[str]:
    """Notes on cues that meet their twin, and on folders that lose a question through a merge."""
    merged = {each.cue for each in actions if isinstance(each, Merge)}
    resolver = Resolver(after)
    for survivor in survivors:
        hook_name = folders.hook_name(survivor.folder)
        twins = [part for part in survivor.parts if part not in merged]
        if len(twins) > 1 or (twins and survivor.added is not None):
            yield f"{quoted(survivor.text)} is in {hook_name} already, so the two are merged"
        for cue in (part for part in survivor.parts if part in merged):
            if resolver.plan(cue.folder).queries.keys().isdisjoint({cue.text, survivor.text}):
                folder = "the root" if cue.folder == folders.ROOT else cue.folder
                yield (
                    f"No longer asked in {folder}: {quoted(cue.text)}, "
                    f"which is merged into a cue of {hook_name}"
                )
