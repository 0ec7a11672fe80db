import dataclasses
import json
import random
import resource

import pytest

from memhooks_engine.core.audit.dismissals import dismiss
from memhooks_engine.core.errors import Conflict
from memhooks_engine.core.frontmatter.editing.operations import Remove
from memhooks_engine.core.writing import writer
from memhooks_engine.hooks.audit import registry
from memhooks_engine.hooks.audit.examples import generated_cue
from memhooks_engine.hooks.audit.fixing import fix_all_safe, fix_chosen
from memhooks_engine.hooks.plans.plan_json import plan_json
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.reading.sources import Pending
from tests.support.repository import cues, hook_text
from tests.support.styled_yaml import ROLES, StyledFile, random_hook

FOLDERS = [".", "a", "a/b", "a/b/c", "a/d", "e"]


def meaning(source):
    """What agents get in every folder and role, without where it came from."""
    plans = []
    for folder in FOLDERS:
        for roles in [[], *([role] for role in ROLES)]:
            plan = plan_json(Resolver(source).plan(folder), "", "", roles)
            for key in ("sources", "omitted_queries", "recall_queries"):
                del plan[key]
            for key in ("effective_queries", "entities", "resources", "guidance"):
                plan[key] = [item | {"source": ""} for item in plan[key]]
            plans.append(json.dumps(plan))
    return plans


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (cues("A?", "B?", "A?  # incident", "C?"), "  # incident\n  - A?\n  - B?\n  - C?\n"),
        (cues("A?", "A?  # one", "A?  # two", "C?"), "  # one\n  # two\n  - A?\n  - C?\n"),
        (cues("A?  # one", "A?  # one", "C?"), "  - A?  # one\n  - C?\n"),
        (cues("Root?  # incident", "C?"), "  # - Root?  # incident\n  - C?\n"),
        (
            "recall_queries:\n  # added after the outage\n  - query: Root?\n  - C?\n",
            "  # added after the outage\n  # - query: Root?\n  - C?\n",
        ),
        ("recall_queries:\n  # Billing\n  - Root?\n  - C?\n", "  # Billing\n  - C?\n"),
        (cues("Root?  # incident") + "tags: [t]\n", "  # - Root?  # incident\ntags: [t]\n"),
    ],
)
def test_a_fix_neither_loses_a_comment_nor_leaves_it_to_another_cue(repo, before, after):
    repo.hook(".", cues("Root?"))
    repo.hook("a", before)
    repo.commit()
    repo.run("audit", "--fix")
    assert repo.text("a").replace("recall_queries:\n", "") == hook_text(after)


def bloated(rng, earlier):
    """A hook that repeats itself and those before it."""
    data = random_hook(rng) if rng.random() < 0.8 else {"schema": "memhooks/v2"}
    for other in [*earlier, data]:
        for key, value in list(other.items()):
            if isinstance(value, list) and value and rng.random() < 0.4:
                data[key] = [*data.get(key, []), rng.choice(value)]
            elif key == "backends" and rng.random() < 0.4:
                data[key] = value | data.get(key, {})
    return data


@pytest.mark.parametrize("start", [0, 40])
def test_safe_fixes_never_change_a_plan_or_lose_a_comment(repo, start):
    fixed = 0
    for seed in range(start, start + 40):
        rng, written, comments = random.Random(seed), [], {}
        for folder in FOLDERS:
            written.append(bloated(rng, written))
            file = StyledFile(rng, written[-1])
            repo.write(f"{folder}/MEMHOOKS.md", file.text)
            comments[folder] = file.comments
        repo.write(".gitignore", rng.choice(["", "/a/MEMHOOKS.md", "/a/b/MEMHOOKS.md"]))
        tree = repo.tree()
        change = fix_all_safe(tree, FOLDERS)
        after = Pending.after(tree, change)
        assert change.notes == (), seed
        assert meaning(after) == meaning(tree), seed
        assert meaning(after.as_cloned()) == meaning(tree.as_cloned()), seed
        assert all(c in after.hook(f).text for f in FOLDERS for c in comments[f]), seed
        assert fix_all_safe(after, FOLDERS).files == (), seed
        fixed += len(change.files)
    assert fixed > 80


@pytest.mark.parametrize(
    "path", [("recall_queries", 0), ("recall_queries", 1, "resources", 0), ("recall_queries", 1)]
)
def test_a_rules_claim_to_be_safe_is_not_enough(repo, monkeypatch, path):
    def find(site):
        if len(site.hook.queries) == 2:
            yield site.finding(liar, (0, 0), "", "", site.fix("Remove it", Remove(path)))

    liar = dataclasses.replace(registry.RULES["MX104"], find=find)
    monkeypatch.setitem(registry.RULES, "MX104", liar)
    repo.hook(".", cues("Needed?", generated_cue(".", "alive.py")))
    repo.write("alive.py")
    change = fix_all_safe(repo.tree(), ["."])
    assert change.files == () and "would change a plan" in change.notes[0]


def test_a_copy_is_not_deleted_after_an_agent_removed_the_original(repo, findings):
    repo.hook(".", cues("q"))
    repo.hook("a", cues("q", "r"))
    chosen = findings()
    change = fix_chosen(repo.tree(), chosen)
    repo.run("remove", "--query", "q")
    with pytest.raises(Conflict):
        writer.commit(change, "person")
    assert fix_chosen(repo.tree(), chosen).files == ()


def test_fix_goes_on_until_nothing_is_left_and_undoes_under_a_low_descriptor_limit(repo):
    def few_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))

    repo.hook(".", cues("q"))
    for number in range(200):
        repo.hook(f"d{number}", cues("q", "q", generated_cue(f"d{number}", "gone")))
    before = repo.snapshot()
    assert "+++ /dev/null" in repo.run("audit", "--diff").stdout and repo.snapshot() == before
    assert repo.run("audit", "--fix", preexec_fn=few_descriptors).returncode == 0
    assert list(repo.snapshot()) == ["MEMHOOKS.md"]
    assert repo.run("undo", preexec_fn=few_descriptors).returncode == 0
    assert repo.snapshot() == before


def test_fix_leaves_review_findings_and_names_a_broken_hook(repo):
    repo.hook(".", "resources: [{name: gone.md, kind: file}]\n")
    repo.hook("a", "tags: oops\n")
    before = repo.snapshot()
    done = repo.run("audit", "--fix", "--format", "json")
    assert (done.returncode, repo.snapshot()) == (1, before)
    assert [(item["code"], item["fix"]["safe"]) for item in json.loads(done.stdout)] == [
        ("MX205", False)
    ]
    assert "skipped" in done.stderr and "a/MEMHOOKS.md: MH000" in done.stderr


def test_a_dismissed_finding_stays_dismissed_and_unfixed(repo, findings):
    repo.hook(".", cues("q", "q"))
    writer.commit(dismiss(repo.root, [findings()[0].key]), "person")
    repo.hook(".", cues("moved down", "q", "q"))
    assert repo.run("audit", "--fix").returncode == 0
    assert repo.text() == hook_text(cues("moved down", "q", "q"))


def test_two_cues_left_behind_never_override_each_other(repo, findings):
    repo.hook(".", cues(generated_cue("api", "api/a.py"), generated_cue("old", "old/b.py")))
    repo.write("a.py")
    repo.write("b.py")
    repo.run("audit", "--fix")
    assert repo.json("validate") == []
    writer.commit(fix_chosen(repo.tree(), findings()), "person")
    assert repo.text() == hook_text(
        cues(generated_cue(".", "a.py") + "\n      - name: b.py\n        kind: file")
    )
