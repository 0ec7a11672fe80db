"""Compare the plans of two states of a repository, and trace each difference to its hook.

Previews, `diff` and the app all show this one comparison. Where several hooks of one chain changed,
they are applied from the root down, so that each answers for its own share of the budget.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import pairwise
from typing import Literal, NamedTuple

from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.differences import Difference, differences, guidance_name
from memhooks_engine.hooks.plans.measurement import Measurement, names_in
from memhooks_engine.hooks.plans.resolver import UNION_KEYS, Plan, Resolver
from memhooks_engine.hooks.reading.model import GUIDANCE, NOUNS, QUERIES, Hook
from memhooks_engine.hooks.reading.sources import HookSource

HookEvent = Literal["added", "deleted", "edited", "moved"]


class SizeChange(NamedTuple):
    """The size of the plan of `folder`, without a change and with it."""

    folder: str
    before: int
    after: int


class Effect(NamedTuple):
    """One difference, with the hook that causes it and all the plans that have it."""

    cause: str  # the folder whose hook brings it about
    difference: Difference
    folders: list[str]  # the folders with a hook that it reaches


class Cause(NamedTuple):
    """A changed hook, and what it does to the plans."""

    folder: str
    event: HookEvent
    effects: list[Effect]
    sizes: list[SizeChange]  # its own share, in each plan whose size or fit it alters

    @property
    def folders(self) -> list[str]:
        """The folders that any of its effects reaches, in tree order."""
        names = {name for effect in self.effects for name in effect.folders}
        return sorted(names, key=folders.tree_order)


class Comparison(NamedTuple):
    """All that differs between the plans of two states."""

    before: HookSource
    after: HookSource
    budget: Budget
    causes: list[Cause]  # those with an effect, in tree order
    sizes: dict[str, SizeChange]  # of each plan that was measured, by all causes together
    renamed: Mapping[str, str]  # the new name of a folder, and its old one
    changed: Set[str]  # the folders whose hook differs, with or without an effect
    top: str  # only the plans at and below it are compared
    roles: Sequence[str]  # the active ones; with none, no cue is filtered out

    def hooks_of(self, folder: str) -> tuple[Hook | None, Hook | None]:
        """The hook of a folder, given by its new name, before and after."""
        return self.before.hook(self.renamed.get(folder, folder)), self.after.hook(folder)

    @property
    def effects(self) -> list[Effect]:
        return [effect for cause in self.causes for effect in cause.effects]


class FolderResult(NamedTuple):
    """One folder's part of a comparison. It is plain data, so that a worker can send it."""

    folder: str
    differences: Sequence[Difference]
    size: SizeChange | None = None  # None if it was not measured
    size_by_cause: Mapping[str, SizeChange] = {}
    fit_changes: Sequence[tuple[str, Difference]] = ()  # each with its cause


class _Stage(NamedTuple):
    """A plan once the changed hooks of its chain, from the root down to `cause`, are applied."""

    cause: str  # empty for the plan as it was
    plan: Plan
    measurement: Measurement | None  # None if agents get nothing

    @property
    def size(self) -> int:
        return self.measurement.total if self.measurement else 0

    def left_out(self, key: str, renamed: Mapping[str, str]) -> set[str]:
        """The names in one of the plan's lists that do not fit the budget."""
        names = self.measurement.fallen(key) if self.measurement else ()
        return {renamed.get(name, name) for name in names}


def reached(names: Iterable[str], changed: Set[str]) -> list[str]:
    """Select the `names` that are at or below a changed folder, in tree order."""
    below = (name for name in names if not changed.isdisjoint(folders.lineage(name)))
    return sorted(below, key=folders.tree_order)


class PlanComparer:
    """Compares the plans of two states of the hooks, folder by folder.

    Call `examine` for each folder that is reached, in tree order, then `gather` the results. The
    caller runs that loop, and so may spread it over processes, or tell its progress.
    """

    def __init__(
        self,
        before: HookSource,
        after: HookSource,
        changed: Set[str],
        budget: Budget,
        roles: Sequence[str] = (),
        renamed: Mapping[str, str] = {},
    ) -> None:
        self._before = before
        self._after = after
        self._changed = changed
        self._budget = budget
        self._roles = roles
        self._renamed = renamed
        self._new_names = {old: new for new, old in renamed.items()}
        # A resolver remembers its last chain, so each stage has one of its own.
        self._old_resolver = Resolver(before)
        self._new_resolver = Resolver(after)
        self._stage_resolvers: dict[int, Resolver] = defaultdict(lambda: Resolver(after))

    def examine(self, folder: str, measure: bool = True) -> FolderResult:
        """Compare one folder's plans; with `measure`, also their sizes and what fits."""
        old_name = self._renamed.get(folder, folder)
        old_plan = self._old_resolver.plan(old_name).for_roles(self._roles)
        new_plan = self._new_resolver.plan(folder).for_roles(self._roles)
        found = list(differences(old_plan, new_plan))
        if new_plan.errors or not measure:
            return FolderResult(folder, found)

        *higher_causes, nearest_cause = self._causes_of(folder)
        stages = [self._stage("", self._before, old_name, old_plan)]
        for number, cause in enumerate(higher_causes):
            chain = self._chain_applied_down_to(cause, folder)
            plan = self._stage_resolvers[number].of_chain(chain).for_roles(self._roles)
            stages.append(self._stage(cause, self._before, old_name, plan))
        stages.append(self._stage(nearest_cause, self._after, folder, new_plan))

        size = SizeChange(folder, stages[0].size, stages[-1].size)
        size_by_cause = {
            stage.cause: SizeChange(folder, previous.size, stage.size)
            for previous, stage in pairwise(stages)
        }
        fit_changes = []
        if max(size.before, size.after) > self._budget.cap:
            fit_changes = list(_fit_changes(stages, self._new_names))
        return FolderResult(folder, found, size, size_by_cause, fit_changes)

    def gather(self, results: Sequence[FolderResult], top: str = folders.ROOT) -> Comparison:
        """Join the results at and below `top`. Those above it only help to find causes."""
        causes = {name: Cause(name, self._event(name), [], []) for name in self._changed}
        for effect in self._content_effects(results):
            if reach := [name for name in effect.folders if folders.contains(top, name)]:
                causes[effect.cause].effects.append(effect._replace(folders=reach))

        inside = [result for result in results if folders.contains(top, result.folder)]
        reach_of: dict[tuple[str, Difference], list[str]] = defaultdict(list)
        for result in inside:
            for fit_change in dict.fromkeys(result.fit_changes):
                reach_of[fit_change].append(result.folder)
            changing_fit = {cause for cause, _ in result.fit_changes}
            for cause, size in result.size_by_cause.items():
                if size.before != size.after or cause in changing_fit:
                    causes[cause].sizes.append(size)
        for (cause, difference), reach in reach_of.items():
            causes[cause].effects.append(Effect(cause, difference, reach))

        in_order = [causes[name] for name in sorted(causes, key=folders.tree_order)]
        return Comparison(
            before=self._before,
            after=self._after,
            budget=self._budget,
            causes=[cause for cause in in_order if cause.effects],
            sizes={result.folder: result.size for result in inside if result.size},
            renamed={new: old for new, old in self._renamed.items() if folders.contains(top, new)},
            changed=self._changed,
            top=top,
            roles=self._roles,
        )

    def _causes_of(self, folder: str) -> list[str]:
        """The changed hooks of a folder's chain, from the root down."""
        return [name for name in folders.lineage(folder) if name in self._changed]

    def _chain_applied_down_to(self, cause: str, folder: str) -> list[Hook]:
        """The chain of `folder` with the new hooks as far as `cause`, and the old ones below."""
        applied = set(folders.lineage(cause))
        chain = [hook for hook in self._after.chain(folder) if hook.folder in applied]
        for hook in self._before.chain(self._renamed.get(folder, folder)):
            if self._new_names.get(hook.folder, hook.folder) not in applied:
                chain.append(hook)
        return chain

    def _stage(self, cause: str, source: HookSource, folder: str, plan: Plan) -> _Stage:
        is_sent = plan.hooks and not plan.errors
        return _Stage(cause, plan, self._budget.measure(source, folder, plan) if is_sent else None)

    def _content_effects(self, results: Iterable[FolderResult]) -> list[Effect]:
        """Give each difference a cause: that of the folder above, if it has the difference too.

        Otherwise the nearest changed hook causes it.
        """
        effects: list[Effect] = []
        ancestors: list[tuple[str, dict[Difference, Effect]]] = []
        for result in results:
            while ancestors and not folders.contains(ancestors[-1][0], result.folder):
                ancestors.pop()
            inherited = ancestors[-1][1] if ancestors else {}
            own = {}
            for difference in dict.fromkeys(result.differences):
                effect = inherited.get(difference)
                if effect is None:
                    effect = Effect(self._causes_of(result.folder)[-1], difference, [])
                    effects.append(effect)
                effect.folders.append(result.folder)
                own[difference] = effect
            ancestors.append((result.folder, own))
        return effects

    def _event(self, folder: str) -> HookEvent:
        if folder in self._renamed:
            return "moved"
        if self._before.text(folder) is None:
            return "added"
        return "deleted" if self._after.text(folder) is None else "edited"


def _fit_changes(
    stages: Sequence[_Stage], new_names: Mapping[str, str]
) -> Iterator[tuple[str, Difference]]:
    """What ends up off the budget, or back within it, each with the last cause that tipped it."""
    for key in (QUERIES, GUIDANCE, *UNION_KEYS):
        renamed = new_names if key == GUIDANCE else {}  # Guidance is named by its folder.
        left_out = [stage.left_out(key, renamed) for stage in stages]
        tipped = left_out[0] ^ left_out[-1]
        if not tipped:
            continue
        old_names = {renamed.get(name, name) for name in names_in(stages[0].plan, key)}
        for name in names_in(stages[-1].plan, key):
            if name not in tipped:
                continue
            was_left_out = name in left_out[0]
            # The cause follows the last stage in which the name still fared as it did at first.
            last = max(n for n, names in enumerate(left_out) if (name in names) == was_left_out)
            difference = _fit_difference(key, name, was_left_out, is_new=name not in old_names)
            yield stages[last + 1].cause, difference


def _fit_difference(key: str, name: str, was_left_out: bool, is_new: bool) -> Difference:
    noun = GUIDANCE if key == GUIDANCE else NOUNS[key]
    text = guidance_name(name) if key == GUIDANCE else name
    if was_left_out:
        return Difference("restored", noun, text, "it fits the budget again")
    if is_new:
        return Difference("dropped", noun, text, "it does not fit the budget", "new")
    return Difference("dropped", noun, text, "it no longer fits the budget")
