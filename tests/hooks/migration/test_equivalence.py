"""Random v1 trees, resolved by the v1 rules as written out here, and again once migrated."""

import json
import random

import pytest

from memhooks_engine.hooks.migration.decisions import Choices
from memhooks_engine.hooks.migration.migrator import Migrator, change_for, with_chains
from memhooks_engine.hooks.plans.plan_json import plan_json
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.reading.sources import Pending
from tests.support.styled_yaml import ROLES, TEXTS, StyledFile, subset

FOLDERS = [".", "a", "a/b", "a/b/c", "d"]
NOTES = "\n<!-- memhooks:notes:start -->\n```json\n{}\n```\n<!-- memhooks:notes:end -->\n"
TYPES = {
    "memory_types": ["world", "experience", "observation"],
    "connection_types": ["causal", "entity"],
}
LISTS = {
    **TYPES,
    **dict.fromkeys(["mental_models", "knowledge_pages", "entities", "tags", "exclude"], TEXTS[:5]),
}


def some(rng, keys):
    return {key: rng.sample(LISTS[key], rng.randint(0, 2)) for key in keys}


def random_cue(rng):
    fields = some(rng, [*TYPES, "entities"]) | {
        "priority": rng.choice([0.1, 1]),
        "when": {"roles": rng.sample(ROLES, 1)},
    }
    return rng.choice(
        [rng.choice(TEXTS[:11]), {"query": rng.choice(TEXTS[:11])} | subset(rng, fields, 0.4)]
    )


def random_v1(rng):
    fields = some(rng, LISTS) | {
        "bank": rng.choice("xyz"),
        "inherits": rng.choice([True, True, False, "no"]),
    }
    fields["recall_queries"] = [random_cue(rng) for _ in range(rng.randint(0, 3))]
    return {"schema": "memhooks/v1"} | subset(rng, fields, 0.6)


def resolve_v1(hooks, folder):
    state = {}
    for name in (f for f in FOLDERS if f in (".", folder) or folder.startswith(f + "/")):
        data, notes = hooks[name]
        state = dict(state) if data.get("inherits", True) is True else {}
        for key in LISTS:
            state[key] = {*state.get(key, ()), *data.get(key, ())}
        state["bank"] = data.get("bank", state.get("bank"))
        written = [*data.get("recall_queries", ()), *notes]
        state["cues"] = [
            *state.get("cues", ()),
            *({"query": c} if isinstance(c, str) else c for c in written),
        ]
    return state


def check_folder(old, plan, role, outcome):
    settings = plan["backends"].get("hindsight", {})
    assert settings.get("bank") == old["bank"]
    assert all(set(settings.get(key, ())) == old[key] for key in TYPES)
    assert {r["value"]["name"] for r in plan["resources"]} == old["mental_models"] | old[
        "knowledge_pages"
    ]
    assert (set(plan["tags"]), set(plan["exclude"])) == (old["tags"], old["exclude"])
    asked = [c for c in old["cues"] if not role or role in c.get("when", {}).get("roles", [role])]
    now = {cue["query"]: cue for cue in plan["effective_queries"]}
    assert set(now) == {cue["query"] for cue in asked}
    for cue in asked:
        new = now[cue["query"]]
        was = [cue.get("priority"), {*old["entities"], *cue.get("entities", ())}]
        was += [set(cue.get(key) or old[key]) for key in TYPES]
        types = [set(new["backends"].get("hindsight", {}).get(key, ())) for key in TYPES]
        if was != [new["priority"], set(new["entities"]), *types]:
            # Only a merge may differ. It loses nothing of its own, and it has to be reported.
            assert sum(other["query"] == cue["query"] for other in old["cues"]) > 1
            assert was[1] <= set(new["entities"]) and (was[0] or 0) <= (new["priority"] or 0)
            assert any(cue["query"] in difference.what for difference in outcome.differences)


def migrated(source, names):
    outcomes = {
        o.folder: o for o in Migrator(source, Choices()).outcomes(with_chains(source, names))
    }
    return Pending.after(source, change_for(source, outcomes.values())), outcomes


@pytest.mark.parametrize("start", [0, 75])
def test_migration_keeps_the_meaning_for_every_folder_and_role(repo, start):
    for seed in range(start, start + 75):
        rng, hooks, files = random.Random(seed), {}, {}
        for folder in FOLDERS:
            notes = [random_cue(rng) for _ in range(rng.choice([0, 0, 2]))]
            hooks[folder] = random_v1(rng), notes
            file = files[folder] = StyledFile(rng, hooks[folder][0])
            block = NOTES.format(json.dumps(notes))
            newline = "\r\n" if "\r" in file.text else "\n"
            repo.write(
                f"{folder}/MEMHOOKS.md", file.text + block.replace("\n", newline) * bool(notes)
            )
        tree = repo.tree()
        after, outcomes = migrated(tree, FOLDERS)
        for folder in FOLDERS:
            text, plan = after.hook(folder).text, Resolver(after).plan(folder).require_valid()
            told = text + "".join(r for r in outcomes[folder].remarks if "is removed" in r)
            assert all(comment in told for comment in files[folder].comments), seed
            assert text.count("\r\n") in (0, text.count("\n")) and "memhooks:notes" not in text
            for role in [None, *ROLES, "unnamed"]:
                resolved = plan_json(plan, "", "", [role] if role else [])
                check_folder(resolve_v1(hooks, folder), resolved, role, outcomes[folder])
        assert migrated(after, FOLDERS)[0].texts == {}, seed
        resumed, _ = migrated(migrated(tree, [rng.choice(FOLDERS)])[0], FOLDERS)
        assert [hook.text for hook in resumed.hooks()] == [hook.text for hook in after.hooks()], (
            seed
        )
