"""How much text an agent is given, and in which format."""

from __future__ import annotations

from typing import NamedTuple

from memhooks_engine.core.settings import MAX_CHARS
from memhooks_engine.hooks.plans.compact_text import CompactFormat
from memhooks_engine.hooks.plans.measurement import Measurement, TextFormat
from memhooks_engine.hooks.plans.resolver import Plan, Resolver
from memhooks_engine.hooks.reading.sources import HookSource

COMPACT_CAP = 10_000  # UTF-8 bytes, which fit the limit of every known agent


class Recipient(NamedTuple):
    """The agent whose budget it is."""

    name: str
    title: str


class Budget(NamedTuple):
    """Measures and renders plans as one agent gets them. `agents.budgets` has each agent's.

    Each `plan` is that of `folder` in `source`, already filtered for any roles.
    """

    format: TextFormat
    cap: int
    agent: Recipient

    @classmethod
    def default(cls) -> Budget:
        """The budget that every agent has room for."""
        return cls(CompactFormat(), MAX_CHARS.read(COMPACT_CAP), Recipient("", "any agent"))

    @property
    def unit(self) -> str:
        return self.format.unit

    def measure(self, source: HookSource, folder: str, plan: Plan) -> Measurement:
        return self.format.measure(source, folder, plan, self.cap)

    def text(self, source: HookSource, folder: str, plan: Plan) -> str:
        """The text that the agent is sent, fitted into the cap."""
        return self.format.text(source, folder, plan, self.cap)

    def size_in(self, source: HookSource, folder: str) -> int:
        """The size of a folder's whole plan, before anything is left out."""
        return self.measure(source, folder, Resolver(source).plan(folder)).total

    def of_cap(self, size: int) -> str:
        """A size in words, such as `1,200 of 10,000 bytes`."""
        return f"{size:,} of {self.cap:,} {self.unit}"
