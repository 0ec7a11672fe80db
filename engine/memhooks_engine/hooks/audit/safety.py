"""Check that a fix is safe, whatever its rule claims.

A safe fix leaves every plan as it was, in this checkout and in other people's, and takes nothing
from what any agent is sent when a plan is cut to its budget.
"""

import os
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import is_file_inside
from memhooks_engine.core.frontmatter.editing.operations import Edit
from memhooks_engine.core.settings import MAX_CHARS
from memhooks_engine.core.values import identity
from memhooks_engine.hooks.edits.builder import edited
from memhooks_engine.hooks.plans.budget import COMPACT_CAP
from memhooks_engine.hooks.plans.compact_text import CompactFormat
from memhooks_engine.hooks.plans.json_text import JsonFormat
from memhooks_engine.hooks.plans.measurement import TextFormat, names_in
from memhooks_engine.hooks.plans.resolver import UNION_KEYS, Plan, Resolver
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.cue_fields import as_fields, cue_identity
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, GUIDANCE, QUERIES, Hook, Item
from memhooks_engine.hooks.reading.revisions import Revision
from memhooks_engine.hooks.reading.sources import HookSource, Pending

_LeftOut = dict[str, Sequence[str]]  # the names of what does not fit, by the key of their list


class _Limit(NamedTuple):
    """A format in which agents are sent plans, and the room that they have."""

    format: TextFormat
    cap: int


class SafetyCheck:
    """Checks whether safe fixes are safe, against one state of the hooks."""

    def __init__(self, source: HookSource) -> None:
        self._source = source
        self._resolver = Resolver(source)
        # Every agent counts, not only those that are set up here: colleagues may use others.
        self._limits = [
            _Limit(CompactFormat(), MAX_CHARS.read(COMPACT_CAP)),
            _Limit(JsonFormat(), MAX_CHARS.read()),
        ]
        self._exceeded: dict[str, tuple[list[Hook], list[_Limit]]] = {}  # with the folder's chain
        self._left_out: dict[tuple[str, tuple[str, ...], _Limit], _LeftOut] = {}
        self._indexes: dict[str, Revision] = {}

    def reuse(self, earlier: "SafetyCheck") -> None:
        """Take over what was measured for chains that are still the same."""
        self._exceeded = earlier._exceeded

    def objection(self, folder: str, edits: Sequence[Edit], keeps_copy_above: bool) -> str:
        """Why `edits` to the hook of `folder` could cost someone something. Empty if not."""
        try:
            unshared = self._as_git_has_them(folder) if keeps_copy_above else {}
        except git.GitError as error:
            return git.cannot_ask(error)
        tight = [name for name in self._at_and_below(folder) if self._limits_exceeded(name)]
        if not unshared and not tight:
            return ""
        hook = edited(self._source, folder, edits)
        change = {folder: hook.text if hook else None}
        if unshared:
            shared = Pending(self._source, unshared)
            old, new = (Resolver(each).plan(folder) for each in (shared, Pending(shared, change)))
            if not _same_meaning(old, new):
                return "Git does not have the copy above, so other clones would lose it"
        after = Resolver(Pending(self._source, change))
        for name in tight:
            if loss := self._loss(name, after, self._limits_exceeded(name)):
                return loss
        return ""

    def losses_to_budget(self, after: HookSource, changed: Collection[str]) -> dict[str, str]:
        """What agents lose if the hooks of `changed` become as in `after`, by the hook to blame."""
        resolver = Resolver(after)
        losses = {}
        for name in self._folders:
            to_blame = [folder for folder in folders.lineage(name) if folder in changed]
            if to_blame and (loss := self._loss(name, resolver, self._limits)):
                losses[to_blame[-1]] = loss
        return losses

    @cached_property
    def _folders(self) -> list[str]:
        return self._source.hook_folders()

    @cached_property
    def _children(self) -> dict[str, list[str]]:
        return folders.nesting(self._folders)

    def _at_and_below(self, folder: str) -> Iterator[str]:
        yield folder
        for child in self._children.get(folder, ()):
            yield from self._at_and_below(child)

    def _limits_exceeded(self, folder: str) -> list[_Limit]:
        chain = self._source.chain(folder)
        if folder not in self._exceeded or self._exceeded[folder][0] != chain:
            limits = [limit for limit in self._limits if self._before(folder, (), limit)]
            self._exceeded[folder] = chain, limits
        return self._exceeded[folder][1]

    def _loss(self, folder: str, after: Resolver, limits: list[_Limit]) -> str:
        """What an agent in `folder` is sent now and no longer `after`, in any role, in words."""
        old = self._resolver.plan(folder)
        new = after.plan(folder)
        roles = sorted({role for cue in old.queries.values() for role in cue.item.roles})
        for limit in limits:
            for active in [(), *((role,) for role in roles)]:
                now = _left_out(after.source, folder, new.for_roles(active), limit)
                if not now and not active:
                    break  # The whole plan fits.
                if now and (lost := _newly_left_out(old, self._before(folder, active, limit), now)):
                    where = folders.hook_name(folder)
                    return f"the plan of {where} is over the budget, and agents would lose {lost}"
        return ""

    def _before(self, folder: str, roles: tuple[str, ...], limit: _Limit) -> _LeftOut:
        """What is left out today. It is asked again for each fix in a hook above."""
        key = folder, roles, limit
        if key not in self._left_out:
            plan = self._resolver.plan(folder).for_roles(roles)
            self._left_out[key] = _left_out(self._source, folder, plan, limit)
        return self._left_out[key]

    def _as_git_has_them(self, folder: str) -> dict[str, str | None]:
        """The hooks above `folder` that Git's index has otherwise, or lacks, with its text."""
        base = self._source.base(folder)
        index = self._index(base)
        is_tracked = index.text(folders.below(base, folder)) is not None
        texts = {}
        for above in folders.lineage(folder, base)[:-1]:
            text = index.text(folders.below(base, above))
            # Where neither hook is in Git yet, the two will be added together.
            if text != self._source.text(above) and (is_tracked or text is not None):
                texts[above] = text
        return texts

    def _index(self, base: str) -> Revision:
        """The hooks in the index of the repository at the folder `base`."""
        if base not in self._indexes:
            root = folders.absolute(self._source.root, base)
            entries = {}
            if git.in_repository(root):
                for record in git.records(root, "ls-files", "-z", "--stage", "--", git.EVERY_HOOK):
                    header, _, name = record.partition("\t")
                    mode, blob, _ = header.split()
                    entries[folders.parent(name)] = git.TreeEntry(mode, blob)
            twin = self._source if base == folders.ROOT else None
            self._indexes[base] = Revision(root, entries).read(twin)
        return self._indexes[base]


def _left_out(source: HookSource, folder: str, plan: Plan, limit: _Limit) -> _LeftOut:
    """What a limit cuts from a plan. Empty if the plan fits, or has errors and is not sent."""
    if plan.errors:
        return {}
    measurement = limit.format.measure(source, folder, plan, limit.cap)
    if measurement.total <= limit.cap:
        return {}
    return {key: measurement.fallen(key) for key in (QUERIES, GUIDANCE, *UNION_KEYS)}


def _newly_left_out(plan: Plan, was: _LeftOut, now: _LeftOut) -> str:
    """The first part of `plan` that fitted and no longer does, in words."""
    for key, after in now.items():
        before = was.get(key, ())
        names = set(after).difference(before)
        if len(after) <= len(before):  # A renamed cue that never fitted is no loss.
            names.intersection_update(names_in(plan, key) if names else ())
        if names:
            return GUIDANCE if key == GUIDANCE else quoted(min(names))
    return ""


def altered_plans(before: HookSource, after: HookSource, changed: Iterable[str]) -> Iterator[str]:
    """The changed folders whose plan differs, here or in a clone without the ignored hooks.

    No other folder needs a look: a plan depends only on the plan above it and its own hook. Nor
    does any role: equal cues have equal roles.
    """
    views = [(before, after)]
    if before.ignored:
        views.append((before.as_cloned(), after.as_cloned()))
    resolvers = [(Resolver(old), Resolver(new)) for old, new in views]
    for folder in sorted(changed, key=folders.tree_order):
        same_plans = all(
            _same_meaning(old.plan(folder), new.plan(folder)) for old, new in resolvers
        )
        hook = before.hook(folder)
        if not (same_plans and hook and _only_upkeep(before, hook, after.hook(folder))):
            yield folder


def _same_meaning(old: Plan, new: Plan) -> bool:
    """Whether two plans say the same, wherever it comes from. Generated cues are left aside."""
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
        and _all_but_cues(old) == _all_but_cues(new)
    )


def _all_but_cues(plan: Plan) -> list[object]:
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
    """A generated cue without its folder's name and its files."""
    fields = as_fields(QUERIES, cue.value)
    others = [item for item in cue.resources if not generated.file_named(item)]
    text = GENERATED_QUESTION if generated.scope_named(cue.text) else cue.text
    return identity(fields | {"query": text, "resources": others})


def _file_names(cue: Item) -> set[str]:
    names = map(generated.file_named, cue.resources)
    return {os.path.basename(name) for name in names if name}


def _is_all_anchors(cue: Item) -> bool:
    return all(map(generated.file_named, cue.resources))
