"""How much an agent is given, and in which format."""

from __future__ import annotations

from typing import NamedTuple

from memhooks_engine.agents.contracts import CONTRACTS, Contract
from memhooks_engine.agents.setup.handlers import connected_agents
from memhooks_engine.core.settings import MAX_CHARS
from memhooks_engine.hooks.plans.compact_text import CompactFormat
from memhooks_engine.hooks.plans.json_text import JsonFormat
from memhooks_engine.hooks.plans.measurement import Measurement, TextFormat
from memhooks_engine.hooks.plans.resolver import Plan, Resolver
from memhooks_engine.hooks.reading.sources import HookSource


class Budget(NamedTuple):
    """Each `plan` is that of `folder` in `source`, already filtered for any roles."""

    format: TextFormat
    cap: int
    agent: Contract

    @classmethod
    def for_agent(cls, name: str) -> Budget:
        agent = CONTRACTS[name]
        form = CompactFormat() if agent.compact else JsonFormat()
        return cls(form, MAX_CHARS.read(agent.cap), agent)

    @classmethod
    def for_root(cls, root: str, name: str | None = None) -> Budget:
        """Of the agent named, else the tightest that is set up at `root`, else the tightest."""
        agents = [CONTRACTS[name]] if name else connected_agents(root) or [*CONTRACTS.values()]
        return cls.for_agent(agents[0].name)

    @property
    def unit(self) -> str:
        return self.format.unit

    def measure(self, source: HookSource, folder: str, plan: Plan) -> Measurement:
        return self.format.measure(source, folder, plan, self.cap)

    def text(self, source: HookSource, folder: str, plan: Plan) -> str:
        """What is sent."""
        return self.format.text(source, folder, plan, self.cap)

    def size_in(self, source: HookSource, folder: str) -> int:
        return self.measure(source, folder, Resolver(source).plan(folder)).total

    def of_cap(self, size: int) -> str:
        return f"{size:,} of {self.cap:,} {self.unit}"
