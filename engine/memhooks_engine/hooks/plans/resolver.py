"""Inheritance: from a chain of hooks to the plan of one folder."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Literal, NamedTuple

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.values import Fields, Value, identity, leaves, overlay_fields
from memhooks_engine.hooks.reading.diagnostics import InvalidHooks
from memhooks_engine.hooks.reading.model import Hook, Item
from memhooks_engine.hooks.reading.sources import HookSource

UNION_KEYS = ("entities", "resources", "tags", "exclude")


class Placed(NamedTuple):
    """An item, with the hook that it is written in."""

    hook: Hook
    item: Item


class Omitted(NamedTuple):
    """A cue of the chain that a plan leaves out, with the hook and the cue that cause that."""

    cue: Placed
    reason: Literal["overridden", "inheritance_cut", "role_mismatch"]
    by: Hook | None = None
    replacement: Item | None = None


class Plan(NamedTuple):
    """All that a folder inherits. Plans share their parts, so none may be changed."""

    hooks: tuple[Hook, ...]  # those that count: none from above a cut
    errors: tuple[Diagnostic, ...]  # of the whole chain; any error fails the plan
    queries: dict[str, Placed]
    omitted: tuple[Omitted, ...]
    unions: dict[str, dict[Hashable, Placed]]
    backends: Fields
    scope: str | None
    sensitivity: str | None

    def extended(self, hook: Hook) -> "Plan":
        """The plan of a folder below this one, which has `hook`."""
        omitted = []
        kept = self
        if not hook.inherits:
            omitted = [Omitted(cue, "inheritance_cut", hook) for cue in self.queries.values()]
            kept = EMPTY
        queries = kept.queries.copy() if hook.queries else kept.queries
        for item in hook.queries:
            if item.text in queries:
                omitted.append(Omitted(queries[item.text], "overridden", hook, item))
            queries[item.text] = Placed(hook, item)
        unions = kept.unions.copy()
        for key in UNION_KEYS:
            if items := hook.items(key):
                merged = unions[key] = unions[key].copy()
                for item in items:
                    merged.setdefault(identity(item.value), Placed(hook, item))
        return Plan(
            (*kept.hooks, hook),
            (*self.errors, *hook.errors),
            queries,
            (*self.omitted, *omitted),
            unions,
            merge_backends(kept.backends, hook.backends),
            kept.scope if hook.scope is None else hook.scope,
            kept.sensitivity if hook.sensitivity is None else hook.sensitivity,
        )

    def for_roles(self, roles: Sequence[str]) -> "Plan":
        """This plan without the cues that are only for other roles. With no roles, all stay."""
        if not roles:
            return self
        active = set(roles)
        queries = {}
        omitted = []
        for text, cue in self.queries.items():
            if cue.item.roles and active.isdisjoint(cue.item.roles):
                omitted.append(Omitted(cue, "role_mismatch"))
            else:
                queries[text] = cue
        return self._replace(queries=queries, omitted=(*self.omitted, *omitted))

    def settings(self) -> Iterator[tuple[tuple[str, ...], Value, Hook]]:
        """Each backend setting by its path, with the hook that it comes from."""
        setters = {path: hook for hook in self.hooks for path, _ in leaves(hook.backends)}
        return ((path, value, setters[path]) for path, value in leaves(self.backends))

    def require_valid(self) -> "Plan":
        if self.errors:
            raise InvalidHooks(self.errors)
        return self


EMPTY = Plan((), (), {}, (), {key: {} for key in UNION_KEYS}, {}, None, None)


def merge_backends(inherited: Fields, local: Fields) -> Fields:
    """Lay `local` settings over inherited ones, with the providers in order of name."""
    return dict(sorted(overlay_fields(inherited, local).items())) if local else inherited


class Resolver:
    """Resolves the plans of one state of a source.

    It remembers the last chain only: folders asked for in tree order cost one step each, and
    memory does not grow with the repository.
    """

    def __init__(self, source: HookSource) -> None:
        self.source = source
        self._trail: list[tuple[Hook, Plan]] = []

    def plan(self, folder: str) -> Plan:
        return self.of_chain(self.source.chain(folder))

    def inherited(self, folder: str) -> Plan:
        """The plan that `folder` would have without its own hook."""
        return self.of_chain([hook for hook in self.source.chain(folder) if hook.folder != folder])

    def of_chain(self, chain: Sequence[Hook]) -> Plan:
        """The plan of a chain of hooks, given from the root down."""
        plan = EMPTY
        trail = self._trail
        for depth, hook in enumerate(chain):
            if depth == len(trail) or trail[depth][0] is not hook:
                trail[depth:] = [(hook, plan.extended(hook))]
            plan = trail[depth][1]
        return plan
