import json
import random

from memhooks_engine.plans.context import bounded, payload_in
from memhooks_engine.plans.costs import Meter, cues_that_fall_off
from memhooks_engine.plans.resolver import Resolver
from tests.support.styled_yaml import ROLES, StyledFile, random_hook

FOLDERS = [".", "a", "a/b"]


def test_the_meter_agrees_with_the_text_that_is_sent(repo, monkeypatch):
    for seed in range(150):
        rng = random.Random(seed)
        monkeypatch.setenv("MEMHOOKS_MAX_GUIDANCE_CHARS", rng.choice(["10", "6000"]))
        for folder in FOLDERS:
            repo.write(f"{folder}/MEMHOOKS.md", StyledFile(rng, random_hook(rng)).text)
        tree, roles = repo.tree(), rng.sample(ROLES, rng.randint(0, 1))
        plan = Resolver(tree).plan("a/b")
        sent, sizes = (
            payload_in(tree, "a/b", plan, roles),
            Meter().sizes(tree, "a/b", plan.for_roles(roles)),
        )
        assert sizes.total == len(bounded(sent, 10**6)), seed
        cap = rng.randint(400, sizes.total + 10)
        text = bounded(sent, cap)
        kept = {
            cue["query"] for cue in json.loads(text.split("\n", 2)[2]).get("recall_queries", ())
        }
        lost = cues_that_fall_off(plan.for_roles(roles), sizes.trimmed(cap))
        assert len(text) <= cap and set(lost) == plan.for_roles(roles).queries.keys() - kept, seed
