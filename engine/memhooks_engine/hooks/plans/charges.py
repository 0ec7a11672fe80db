"""What a change does to one plan's budget, shared out among the hooks that changed."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from memhooks_engine.hooks.plans.differences import Difference, guidance_name
from memhooks_engine.hooks.plans.measurement import Measurement, names_in
from memhooks_engine.hooks.plans.resolver import UNION_KEYS, Plan
from memhooks_engine.hooks.reading.model import GUIDANCE, NOUNS, QUERIES


class Stage(NamedTuple):
    """A plan once the changed hooks of its chain, from the root down to `cause`, are new."""

    cause: str  # empty for the plan as it was
    plan: Plan
    measurement: Measurement | None  # None if agents get nothing

    @property
    def size(self) -> int:
        return self.measurement.total if self.measurement else 0


class Shift(NamedTuple):
    """The size of the plan of `folder`, without a change and with it."""

    folder: str
    before: int
    after: int


def shifts(folder: str, stages: Sequence[Stage]) -> dict[str, Shift]:
    """By cause. Each begins where the one above it ends."""
    return {now.cause: Shift(folder, was.size, now.size) for was, now in pairwise(stages)}


def falls(
    stages: Sequence[Stage], new_names: Mapping[str, str]
) -> Iterator[tuple[str, Difference]]:
    """What falls off or fits again in the end, each with the last cause to turn its fate."""
    for key in (QUERIES, GUIDANCE, *UNION_KEYS):
        renamed = new_names if key == GUIDANCE else {}
        before = _fallen(stages[0], key, renamed)
        if not (turned := before ^ _fallen(stages[-1], key, renamed)):
            continue
        # From the last cause backwards, what had fallen off just before it.
        earlier = [(now.cause, _fallen(was, key, renamed)) for was, now in pairwise(stages)][::-1]
        had = {renamed.get(name, name) for name in names_in(stages[0].plan, key)}
        for name in filter(turned.__contains__, names_in(stages[-1].plan, key)):
            cause = next(cause for cause, off in earlier if (name in off) == (name in before))
            noun, text = (key, guidance_name(name)) if key == GUIDANCE else (NOUNS[key], name)
            if name in before:
                difference = Difference("restored", noun, text, "it fits the budget again")
            elif name in had:
                difference = Difference("dropped", noun, text, "it no longer fits the budget")
            else:
                difference = Difference("dropped", noun, text, "it does not fit the budget", "new")
            yield cause, difference


def _fallen(stage: Stage, key: str, renamed: Mapping[str, str]) -> set[str]:
    names = stage.measurement.fallen(key) if stage.measurement else ()
    return {renamed.get(name, name) for name in names} if renamed else set(names)
