"""Choosing the budget that plans are measured against: a named agent's, or a repository's."""

from memhooks_engine.agents.contracts import CONTRACTS
from memhooks_engine.agents.setup.handlers import connected_agents
from memhooks_engine.core.settings import MAX_CHARS
from memhooks_engine.hooks.plans.budget import Budget, Recipient
from memhooks_engine.hooks.plans.compact_text import CompactFormat
from memhooks_engine.hooks.plans.json_text import JsonFormat


def budget_for_agent(name: str) -> Budget:
    contract = CONTRACTS[name]
    text_format = CompactFormat() if contract.compact else JsonFormat()
    return Budget(text_format, MAX_CHARS.read(contract.cap), Recipient(name, contract.title))


def budget_for_root(root: str, name: str | None = None) -> Budget:
    """The budget of the agent named, else of the tightest set up at `root`, else the tightest."""
    if name:
        return budget_for_agent(name)
    candidates = connected_agents(root) or list(CONTRACTS.values())
    return budget_for_agent(candidates[0].name)
