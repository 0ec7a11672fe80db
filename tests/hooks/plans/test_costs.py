import json
import random

from memhooks_engine.agents.budgets import budget_for_agent
from memhooks_engine.hooks.plans.resolver import Resolver
from tests.support.styled_yaml import ROLES, StyledFile, random_hook

FOLDERS = [".", "a", "a/b"]


def test_the_measurement_agrees_with_the_text_that_is_sent(repo, monkeypatch):
    for seed in range(150):
        rng = random.Random(seed)
        monkeypatch.setenv("MEMHOOKS_MAX_GUIDANCE_CHARS", rng.choice(["10", "6000"]))
        for folder in FOLDERS:
            repo.write(f"{folder}/MEMHOOKS.md", StyledFile(rng, random_hook(rng)).text)
        tree, roles = repo.tree(), rng.sample(ROLES, rng.randint(0, 1))
        plan, budget = Resolver(tree).plan("a/b").for_roles(roles), budget_for_agent("hermes")
        total = budget.measure(tree, "a/b", plan).total
        assert total == len(budget._replace(cap=10**6).text(tree, "a/b", plan)), seed
        budget = budget._replace(cap=rng.randint(400, total + 10))
        text = budget.text(tree, "a/b", plan)
        kept = {
            cue["query"] for cue in json.loads(text.split("\n", 2)[2]).get("recall_queries", ())
        }
        lost = budget.measure(tree, "a/b", plan).fallen("recall_queries")
        assert len(text) <= budget.cap and set(lost) == plan.queries.keys() - kept, seed
