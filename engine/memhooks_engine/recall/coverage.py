"""Ask every cue, to find the cues that recall nothing and the memories that no cue recalls."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from memhooks_engine.hooks.plans.resolver import Placed, Resolver
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.store import Store
from memhooks_engine.recall.interface import Answer, RecallRequest
from memhooks_engine.recall.local import LocalBackend


class CueRequest(NamedTuple):
    cue: Placed
    request: RecallRequest


class Coverage(NamedTuple):
    """What each cue recalls, and which cues find each memory."""

    answers: Mapping[tuple[Hook, int], Answer]  # by hook, and position among its cues
    finders: Mapping[str, Sequence[tuple[Placed, int]]]  # by id: cues, with the rank they give
    own: Mapping[str, Memory]  # by path: those that this project's cues ought to reach
    silent: Sequence[Placed]  # the cues that recall nothing, or only distant or outdated memories

    @classmethod
    def of(
        cls, cues: Iterable[CueRequest], answers: Iterable[Answer], own: Mapping[str, Memory]
    ) -> "Coverage":
        """Sum up each cue's answer. `own` is empty for a backend whose memories are not listed."""
        by_cue = {}
        finders: dict[str, list[tuple[Placed, int]]] = {}
        silent = []
        for (cue, _), answer in zip(cues, answers, strict=True):
            by_cue[cue.hook, cue.item.position] = answer
            if answer.is_gap:
                silent.append(cue)
            for rank, memory in enumerate(answer.close, 1):
                finders.setdefault(memory.id, []).append((cue, rank))
        return cls(by_cue, finders, own, silent)

    @property
    def unreached(self) -> list[Memory]:
        """This project's memories that no cue recalls."""
        return [memory for path, memory in self.own.items() if path not in self.finders]

    @property
    def skipped(self) -> int:
        """How many memories the search could not read."""
        return max((len(answer.skipped) for answer in self.answers.values()), default=0)

    @property
    def by_meaning(self) -> bool:
        return any(answer.ranked_by == "meaning" for answer in self.answers.values())


def own_memories(store: Store, backend: LocalBackend) -> dict[str, Memory]:
    """The memories of this repository's project that still hold.

    Shared and outdated ones may be recalled, but need not be.
    """
    own = {
        path: memory
        for path, memory in backend.memories.items()
        if store.project_of(memory) in store.projects.own
    }
    ours = own or backend.memories
    return {path: memory for path, memory in ours.items() if not backend.why_outdated(memory)}


def placed_requests(source: HookSource, hooks: Iterable[Hook]) -> list[CueRequest]:
    """The request for each cue of `hooks`, as it is asked in its own folder."""
    resolver = Resolver(source)
    return [
        CueRequest(Placed(hook, cue), RecallRequest.of_cue(resolver.plan(hook.folder), cue))
        for hook in hooks
        for cue in hook.queries
    ]
