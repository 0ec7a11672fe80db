"""How plans differ between two states of a repository, grouped by the hook that causes it.

Previews, `diff` and the app all show this one comparison.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Literal, NamedTuple

from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.charges import Shift, Stage, falls, shifts
from memhooks_engine.hooks.plans.differences import Difference, differences
from memhooks_engine.hooks.plans.resolver import Plan, Resolver
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.sources import HookSource

HookEvent = Literal["added", "deleted", "edited", "moved"]


class Effect(NamedTuple):
    cause: str  # the folder whose hook brings it about
    difference: Difference
    folders: list[str]  # the folders with a hook that it reaches


class Cause(NamedTuple):
    folder: str
    event: HookEvent
    effects: list[Effect]
    shifts: list[Shift]  # its own part, in each plan whose size or fit it alters

    @property
    def folders(self) -> list[str]:
        names = {name for effect in self.effects for name in effect.folders}
        return sorted(names, key=folders.tree_order)


class Comparison(NamedTuple):
    before: HookSource
    after: HookSource
    budget: Budget
    causes: list[Cause]  # those with an effect, in tree order
    sizes: dict[str, Shift]  # of each plan that was measured, by all causes together
    renamed: Mapping[str, str]  # the new name of a folder, and its old one
    changed: Set[str]  # the folders whose hook differs, with or without an effect
    top: str  # only the plans at and below it are compared
    roles: Sequence[str]  # the active ones; with none, no cue is filtered out

    def hooks_of(self, folder: str) -> tuple[Hook | None, Hook | None]:
        return self.before.hook(self.renamed.get(folder, folder)), self.after.hook(folder)

    @property
    def effects(self) -> list[Effect]:
        return [effect for cause in self.causes for effect in cause.effects]


class Examined(NamedTuple):
    """One folder's part of a comparison. It is plain data, so that a worker can send it."""

    folder: str
    differences: Sequence[Difference]
    size: Shift | None = None
    shifts: Mapping[str, Shift] = {}  # by cause
    falls: Sequence[tuple[str, Difference]] = ()  # each with its cause


def reached(names: Iterable[str], changed: Set[str]) -> list[str]:
    """Those of `names` that are at or below a changed folder, in tree order."""
    below = (name for name in names if not changed.isdisjoint(folders.lineage(name)))
    return sorted(below, key=folders.tree_order)


class Comparer:
    """`examine` each folder that is reached, in tree order, then `gather` the results.

    The caller runs that loop, and so may spread it over processes, or tell its progress.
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
        self._before, self._after, self._changed = before, after, changed
        self._budget, self._roles, self._renamed = budget, roles, renamed
        self._new_names = {old: new for new, old in renamed.items()}
        self._old, self._new = Resolver(before), Resolver(after)
        self._between: dict[int, Resolver] = defaultdict(lambda: Resolver(after))
        self._latest: tuple[Difference, ...] = ()  # The next folder's are often the same.

    def examine(self, folder: str, measure: bool = True) -> Examined:
        old_name = self._renamed.get(folder, folder)
        old_chain, new_chain = self._before.chain(old_name), self._after.chain(folder)
        was = self._old.of_chain(old_chain).for_roles(self._roles)
        now = self._new.of_chain(new_chain).for_roles(self._roles)
        found = tuple(differences(was, now))
        found = self._latest = self._latest if found == self._latest else found
        if now.errors or not measure:
            return Examined(folder, found)
        *higher, nearest = self._causes_of(folder)
        stages = [self._stage("", self._before, old_name, was)]
        for number, cause in enumerate(higher):
            done = set(folders.lineage(cause))
            chain = [hook for hook in new_chain if hook.folder in done]
            chain += [h for h in old_chain if self._new_names.get(h.folder, h.folder) not in done]
            plan = self._between[number].of_chain(chain).for_roles(self._roles)
            stages.append(self._stage(cause, self._before, old_name, plan))
        stages.append(self._stage(nearest, self._after, folder, now))
        by_cause = shifts(folder, stages)
        # With one cause, its shift is the whole, and very many plans need not hold two.
        size = Shift(folder, stages[0].size, stages[-1].size) if higher else by_cause[nearest]
        is_over = max(size.before, size.after) > self._budget.cap
        fallen = list(falls(stages, self._new_names)) if is_over else ()
        return Examined(folder, found, size, by_cause, fallen)

    def gather(self, results: Sequence[Examined], top: str = folders.ROOT) -> Comparison:
        """Folders above `top` only help to find causes."""
        inside = [result for result in results if folders.contains(top, result.folder)]
        causes = {name: Cause(name, self._event(name), [], []) for name in self._changed}
        for effect in self._attributed(results):
            if reach := [name for name in effect.folders if folders.contains(top, name)]:
                causes[effect.cause].effects.append(effect._replace(folders=reach))
        fallen: dict[tuple[str, Difference], list[str]] = {}
        for result in inside:
            for fall in dict.fromkeys(result.falls):
                fallen.setdefault(fall, []).append(result.folder)
            pushing = {cause for cause, _ in result.falls}
            for cause, shift in result.shifts.items():
                if shift.before != shift.after or cause in pushing:
                    causes[cause].shifts.append(shift)
        for (cause, difference), reach in fallen.items():
            causes[cause].effects.append(Effect(cause, difference, reach))
        telling = (causes[name] for name in sorted(causes, key=folders.tree_order))
        return Comparison(
            self._before,
            self._after,
            self._budget,
            [cause for cause in telling if cause.effects],
            {result.folder: result.size for result in inside if result.size},
            {name: was for name, was in self._renamed.items() if folders.contains(top, name)},
            self._changed,
            top,
            self._roles,
        )

    def _causes_of(self, folder: str) -> list[str]:
        return [name for name in folders.lineage(folder) if name in self._changed]

    def _stage(self, cause: str, source: HookSource, folder: str, plan: Plan) -> Stage:
        is_sent = plan.hooks and not plan.errors
        return Stage(cause, plan, self._budget.measure(source, folder, plan) if is_sent else None)

    def _attributed(self, results: Iterable[Examined]) -> list[Effect]:
        """A difference that the folder above has too has the same cause."""
        found: list[Effect] = []
        trail: list[tuple[str, dict[Difference, Effect]]] = []
        for result in results:
            while trail and not folders.contains(trail[-1][0], result.folder):
                trail.pop()
            inherited, here = trail[-1][1] if trail else {}, {}
            for difference in dict.fromkeys(result.differences):
                if (effect := inherited.get(difference)) is None:
                    effect = Effect(self._causes_of(result.folder)[-1], difference, [])
                    found.append(effect)
                effect.folders.append(result.folder)
                here[difference] = effect
            trail.append((result.folder, here))
        return found

    def _event(self, folder: str) -> HookEvent:
        if folder in self._renamed:
            return "moved"
        if self._before.text(folder) is None:
            return "added"
        return "deleted" if self._after.text(folder) is None else "edited"
