"""Checking that a change leaves every plan as it was, whatever the rules claim."""

import os
from collections.abc import Hashable, Iterable, Iterator

from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import is_file_inside
from memhooks_engine.core.values import identity
from memhooks_engine.hooks.plans.resolver import Plan, Resolver
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.cue_fields import as_fields, cue_identity
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, QUERIES, Hook, Item
from memhooks_engine.hooks.reading.sources import HookSource


def altered_plans(before: HookSource, after: HookSource, changed: Iterable[str]) -> Iterator[str]:
    """The changed folders whose plan differs, here or in a clone without the ignored hooks.

    No other folder needs a look: a plan depends only on the plan above it and its own hook. Nor
    does any role: equal cues have equal roles.
    """
    views = [
        (before, after),
        *([(before.as_cloned(), after.as_cloned())] if before.ignored else []),
    ]
    resolvers = [(Resolver(old), Resolver(new)) for old, new in views]
    for folder in sorted(changed, key=folders.tree_order):
        same_plans = all(
            _same_meaning(old.plan(folder), new.plan(folder)) for old, new in resolvers
        )
        hook = before.hook(folder)
        if not (same_plans and hook and _only_upkeep(before, hook, after.hook(folder))):
            yield folder


def _same_meaning(old: Plan, new: Plan) -> bool:
    cues = [
        [c.item for c in plan.queries.values() if not generated.is_generated(c.item)]
        for plan in (old, new)
    ]
    return (
        len(cues[0]) == len(cues[1])
        and all(
            a is b or cue_identity(a.value) == cue_identity(b.value)
            for a, b in zip(*cues, strict=True)
        )
        and _scope(old) == _scope(new)
    )


def _scope(plan: Plan) -> list[object]:
    return [
        [list(entries) for entries in plan.unions.values()],
        identity(plan.backends),
        plan.scope,
        plan.sensitivity,
        [hook.guidance for hook in plan.hooks if hook.guidance],
        len(plan.errors),
    ]


def _only_upkeep(source: HookSource, old: Hook, new: Hook | None) -> bool:
    """Generated cues may lose dead anchors and follow renames, and go once nothing is left."""
    root = source.base_path(old.folder)
    remaining = _generated(new)
    if new and _overridden(new) > _overridden(old):
        return False
    for cue in _generated(old):
        names = list(filter(None, map(generated.file_named, cue.resources)))
        alive = {os.path.basename(name) for name in names if is_file_inside(root, name)}
        heir = next(
            (c for c in remaining if _rest(c) == _rest(cue) and alive <= _file_names(c)), None
        )
        if heir:
            remaining.remove(heir)
        elif alive or not _is_all_anchors(cue) or not generated.has_stock_text(cue):
            return False
    return not remaining


def _generated(hook: Hook | None) -> list[Item]:
    effective = {cue.text: cue for cue in (hook.queries if hook else ())}
    return list(filter(generated.is_generated, effective.values()))


def _overridden(hook: Hook) -> int:
    return len(hook.queries) - len({cue.text for cue in hook.queries})


def _rest(cue: Item) -> Hashable:
    fields = as_fields(QUERIES, cue.value)
    others = [item for item in cue.resources if not generated.file_named(item)]
    text = GENERATED_QUESTION if generated.scope_named(cue.text) else cue.text
    return identity(fields | {"query": text, "resources": others})


def _file_names(cue: Item) -> set[str]:
    names = map(generated.file_named, cue.resources)
    return {os.path.basename(name) for name in names if name}


def _is_all_anchors(cue: Item) -> bool:
    return all(map(generated.file_named, cue.resources))
