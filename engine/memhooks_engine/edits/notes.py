"""What agents do to hooks: note, remove and prune. None touches a hook that has an error."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from memhooks_engine.display import counted, quoted
from memhooks_engine.edits.builder import ChangeBuilder, require_checked_out
from memhooks_engine.edits.items import Ref, update_entry, written_value
from memhooks_engine.errors import EngineError
from memhooks_engine.frontmatter.operations import Append, Remove, Set
from memhooks_engine.frontmatter.parser import MAX_DEPTH
from memhooks_engine.hooks.cue_fields import as_fields, enriched, in_order, restyled
from memhooks_engine.hooks.generated import Upkeep, has_added_fields, stale_cues
from memhooks_engine.hooks.model import QUERIES, Hook, Item
from memhooks_engine.hooks.sources import HookSource, WorkingTree
from memhooks_engine.parallel import parallel_map
from memhooks_engine.plans.resolver import InvalidHooks
from memhooks_engine.storage import folders
from memhooks_engine.storage.changes import Change, FileChange
from memhooks_engine.storage.git import Renames
from memhooks_engine.values import WHITESPACE, Fields, Value, same, trim

_SPACES = re.compile(f"[{WHITESPACE}]+")


class NotEnabled(EngineError):
    pass


def collapsed(text: str) -> str:
    return _SPACES.sub(" ", trim(text))


def valid(hook: Hook) -> Hook:
    if hook.errors:
        raise InvalidHooks(hook.errors)
    return hook


def require_enabled(source: HookSource) -> None:
    hook = source.hook(folders.ROOT)
    if hook is None:
        raise NotEnabled(f"MemHooks is not enabled at {source.root}; run `memhooks init`")
    valid(hook)


def nearest_hook(tree: WorkingTree) -> Hook:
    require_enabled(tree)
    hook = tree.chain(tree.location.folder)[-1]
    for folder in folders.lineage(tree.location.folder, hook.folder)[1:]:
        require_checked_out(tree, folder)
    return valid(hook)


def copies_of(hook: Hook, query: str) -> list[Item]:
    wanted = collapsed(query)
    return [cue for cue in hook.queries if collapsed(cue.text) == wanted]


def effective_copy(hook: Hook, query: str) -> Item | None:
    """Of repeats only the last counts."""
    copies = copies_of(hook, query)
    return next((cue for cue in reversed(copies) if cue.text == copies[0].text), None)


def note_fields(
    query: str,
    priority: float | None,
    roles: list[str],
    entities: list[Value],
    resources: list[Value],
    tags: list[str],
    backends: Fields,
) -> Fields:
    """A note as the fields of a cue. Whether they are valid shows when the hook is read back."""

    if not trim(query):
        raise EngineError("a cue needs some text")

    def named(values: list[Value]) -> list[Value]:
        return [trim(value) if isinstance(value, str) else dict(value) for value in values]

    fields = {
        "query": collapsed(query),
        "priority": priority,
        "when": {"roles": list(map(collapsed, roles))} if roles else None,
        "entities": named(entities),
        "resources": named(resources),
        "tags": list(map(collapsed, tags)),
        "backends": backends,
    }
    require_writable(fields)
    return {key: value for key, value in fields.items() if value not in (None, [], {})}


def require_writable(value: Value, depth: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise EngineError(f"values are nested deeper than the limit of {MAX_DEPTH}")
    if isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            require_writable(part, depth + 1)
    elif not isinstance(value, str | int | float | None):
        raise EngineError(f"a hook cannot hold a {type(value).__name__}")
    elif isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise EngineError(f"{quoted(value)} is not valid UTF-8")


def plan_note(tree: WorkingTree, fields: Fields) -> Change:
    hook, builder = nearest_hook(tree), ChangeBuilder(tree)
    cue = effective_copy(hook, fields["query"])
    if cue is None:
        builder.edit(hook.folder, Append((QUERIES,), enriched({"query": fields["query"]}, fields)))
    else:
        written = written_value(tree, Ref.to(hook, QUERIES, cue))
        current = as_fields(QUERIES, written)
        if not same(wanted := enriched(current, fields), current):
            builder.edit(hook.folder, Set((QUERIES, cue.position), restyled(written, wanted)))
    return builder.build(f"Note {quoted(fields['query'])}")


def required_cue(tree: WorkingTree, query: str) -> tuple[Hook, Ref]:
    """In the nearest hook. That may have errors, as an edit can be what repairs it."""
    chain = tree.chain(tree.location.folder)
    hook = chain[-1] if chain and chain[-1].parsed else nearest_hook(tree)
    cue = effective_copy(hook, query)
    if cue is None:
        raise EngineError(f"{hook.path} has no cue {quoted(collapsed(query))}")
    return hook, Ref.to(hook, QUERIES, cue)


def plan_edit(tree: WorkingTree, query: str, given: Fields, cleared: Iterable[str]) -> Change:
    """Fields that are given replace the cue's own; the rest stay."""
    hook, ref = required_cue(tree, query)
    if collapsed(given["query"]) == collapsed(query):
        given = {key: value for key, value in given.items() if key != "query"}
    elif copies_of(hook, given["query"]):
        raise EngineError(f"{hook.path} has a cue {quoted(given['query'])} already")
    original = as_fields(QUERIES, written_value(tree, ref))
    fields = {key: value for key, value in original.items() if key not in cleared}
    old_when = original["when"] if isinstance(original.get("when"), dict) else {}
    conditions = {
        key: value for key, value in old_when.items() if key != "roles" or "when" in fields
    }
    if when := conditions | given.get("when", {}):
        given = given | {"when": when}
    return update_entry(tree, ref, original, in_order(fields | given), keep_comments=True)


def plan_remove(tree: WorkingTree, query: str) -> Change:
    hook = nearest_hook(tree)
    removals = [Remove((QUERIES, cue.position)) for cue in copies_of(hook, query)]
    builder = ChangeBuilder(tree).edit(hook.folder, *removals)
    return builder.build(f"Remove {quoted(collapsed(query))}")


class Pruning(NamedTuple):
    files: tuple[FileChange, ...] = ()
    resources_removed: int = 0
    queries_removed: int = 0
    skipped: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()

    def change(self, root: str) -> Change:
        return Change(root, f"Prune {counted(len(self.files), 'hook')}", self.files)


def plan_prune(tree: WorkingTree, whole_root: bool) -> Pruning:
    require_enabled(tree)
    names: Iterable[str] = [tree.location.folder]
    if whole_root or os.path.isdir(tree.location.target):
        names = tree.shared_hook_folders(folders.ROOT if whole_root else tree.location.folder)
    renames = Renames()
    parts = [*parallel_map(lambda folder: _prune_hook(tree, folder, renames), names)]
    failures = [f"{item.path}: {item.message}" for item in tree.unscanned.values()]
    return _total([*parts, Pruning(skipped=tuple(failures), warnings=tree.tracked.warnings)])


def upkeep_of(source: HookSource, hook: Hook, renames: Renames) -> list[Upkeep]:
    """As the reference prunes, but a cue that someone has added to follows Git's renames."""

    def renamed(cue: Item, name: str) -> str | None:
        repository = source.base_path(hook.folder)
        return renames.present_name(repository, name) if has_added_fields(cue) else None

    return list(stale_cues(source, valid(hook), renamed))


def _prune_hook(tree: WorkingTree, folder: str, renames: Renames) -> Pruning:
    hook = tree.hook(folder)
    try:
        found = upkeep_of(tree, hook, renames) if hook else []
        if not found:
            return Pruning()
        stale = [upkeep for upkeep in found if not why_kept(upkeep)]
        builder = ChangeBuilder(tree)
        for upkeep in stale:
            builder.edit(folder, *upkeep.operations()).rely_on(folder, upkeep.checks)
        files = builder.build("").files
    except InvalidHooks as error:
        return Pruning(skipped=(str(error),))
    except EngineError as error:
        return Pruning(skipped=(f"{tree.path(folder)}: {error}",))
    finally:
        tree.forget(folder)
    kept = (f"{tree.path(folder)}: {why}" for upkeep in found if (why := why_kept(upkeep)))
    counts = sum(len(u.dead) for u in stale), sum(u.emptied for u in stale)
    return Pruning(files, *counts, warnings=tuple(kept))


def why_kept(upkeep: Upkeep) -> str:
    """Why only a person may make this upkeep, if that is so."""
    if upkeep.doubt:
        return f"anchors of missing files are kept, as {upkeep.doubt}"
    if upkeep.removes_handiwork:
        return "an emptied generated cue is kept, as someone edited it; see `memhooks audit`"
    return ""


def _total(parts: Iterable[Pruning]) -> Pruning:
    files, resources, queries, skipped, warnings = zip(*parts, strict=True)
    return Pruning(
        tuple(file for some in files for file in some),
        sum(resources),
        sum(queries),
        tuple(why for some in skipped for why in some),
        tuple(text for some in warnings for text in some),
    )
