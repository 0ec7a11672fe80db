"""What every text format tells of a plan: its size, the cost of its parts, and what falls off."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import Plan
from memhooks_engine.hooks.reading.model import GUIDANCE, QUERIES
from memhooks_engine.hooks.reading.sources import HookSource

# A part is named by its list, its hook's folder, and its position or setting.
Part = tuple[str, str, int | tuple[str, ...]]


class Cost(NamedTuple):
    """What one part of a plan adds to the text, and whether the budget drops it."""

    size: int
    copies: int  # how often it is sent: a format may repeat what the scope sets in every cue
    dropped: bool
    label: str


class Measurement(Protocol):
    """One plan against one cap."""

    @property
    def total(self) -> int:
        """The size of the whole text, before anything falls off."""

    def fallen(self, key: str) -> Sequence[str]:
        """Those of `names_in(plan, key)` that do not fit."""

    def costs(self) -> dict[Part, Cost]: ...


class TextFormat(Protocol):
    """A way to write plans down for an agent. Threads share one."""

    @property
    def unit(self) -> str:
        """What sizes and caps count, in the plural."""

    def size(self, text: str) -> int: ...

    def measure(self, source: HookSource, folder: str, plan: Plan, cap: int) -> Measurement: ...

    def text(self, source: HookSource, folder: str, plan: Plan, cap: int) -> str: ...


def names_in(plan: Plan, key: str) -> list[str]:
    """What tells the items of one list apart from state to state; for guidance, its folder."""
    if key == QUERIES:
        return list(plan.queries)
    if key == GUIDANCE:
        return [hook.folder for hook in plan.hooks if hook.guidance]
    return [wording.named(item.value) for _, item in plan.unions[key].values()]
