"""Which cues and memories meet, and which never do."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from memhooks_engine.hooks.plans.resolver import Placed, Plan, Resolver
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.recall.local import Answer, Recall, RecallQuery


class Coverage(NamedTuple):
    """What each cue recalls, and which cues find each memory."""

    answers: Mapping[tuple[Hook, int], Answer]  # by hook, and position among its cues
    finders: Mapping[str, Sequence[tuple[Placed, int]]]  # by path: cues, with the rank they give
    own: Mapping[str, Memory]  # by path: those that this project's cues ought to reach
    silent: Sequence[Placed]  # the cues that recall nothing
    by_meaning: bool

    @property
    def unreached(self) -> list[Memory]:
        return [memory for path, memory in self.own.items() if path not in self.finders]


def recallable(store: Store, was_named: bool) -> list[Memory]:
    """The memories that this repository's cues may recall.

    Whoever names a store that holds a single project means that project, whatever its name.
    """
    live = [memory for memory in store.in_order if not store.is_archived(memory)]
    projects = {project for project in map(store.project_of, live) if len(project) > 1}
    if was_named and len(projects) < 2 and not store.projects.own:
        return live
    return list(filter(store.concerns_repository, live))


def exclusions_of(plan: Plan) -> tuple[str, ...]:
    return tuple(entry.item.text for entry in plan.unions["exclude"].values())


def coverage_of(
    store: Store,
    recall: Recall,
    source: HookSource,
    hooks: Iterable[Hook],
    yield_to_ui: Callable[[], None] = lambda: None,
) -> Coverage:
    resolver = Resolver(source)
    by_meaning = recall.by_meaning
    askers: dict[tuple[RecallQuery, tuple[str, ...]], list[Placed]] = {}
    for hook in hooks:
        yield_to_ui()
        exclusions = exclusions_of(resolver.plan(hook.folder)) if hook.queries else ()
        for cue in hook.queries:
            askers.setdefault((RecallQuery.of(cue), exclusions), []).append(Placed(hook, cue))
    answers = {}
    finders: dict[str, list[tuple[Placed, int]]] = {}
    silent: list[Placed] = []
    for cues, answer in zip(askers.values(), recall.ask_all(list(askers)), strict=True):
        yield_to_ui()
        answers.update({(hook, cue.position): answer for hook, cue in cues})
        silent += () if answer.sent else cues
        for rank, memory in enumerate(answer.sent, 1):
            finders.setdefault(memory.path, []).extend((cue, rank) for cue in cues)
    # What an organisation shares may be recalled here, but need not be.
    projects = store.projects.own
    own = [memory for memory in recall.memories if store.project_of(memory) in projects]
    return Coverage(
        answers, finders, {m.path: m for m in own or recall.memories}, silent, by_meaning
    )
