import json
import os

import pytest

from memhooks_engine.hooks.audit.examples import generated_cue
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION
from tests.support.repository import Repository, cues, hook_text


def v1(yaml="", body=""):
    return hook_text(yaml, body).replace("/v2", "/v1")


def block(kind, *lines):
    return "\n".join(
        ["", f"<!-- memhooks:{kind}:start -->", *lines, f"<!-- memhooks:{kind}:end -->", ""]
    )


def texts(repo, folder="."):
    return [cue["query"] for cue in repo.json("explain", folder)["effective_queries"]]


def test_a_dry_run_writes_nothing_and_undo_restores_every_byte(repo):
    repo.write("MEMHOOKS.md", v1("bank: b\n"))
    before = repo.snapshot()
    assert "+    bank: b" in repo.run("migrate", "--diff").stdout and repo.snapshot() == before
    assert repo.run("migrate", "--apply").returncode == 0 and repo.run("validate").returncode == 0
    assert repo.run("migrate", "--apply").stdout == "Nothing to migrate.\n"
    repo.run("undo")
    assert repo.snapshot() == before


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Only prose.\r\n", hook_text(body="\nOnly prose.\n").replace("\n", "\r\n")),
        ("", hook_text()),
        ("---\ntags: [t]\n---\n", hook_text("tags: [t]\n")),
        ("\n" + v1(), hook_text()),
        (v1("inherits: 'Off'\ntags: t\n"), hook_text("inherits: false\ntags: [t]\n")),
        (hook_text("inherits: no\n"), hook_text("inherits: false\n")),
        ("inherits: no\nProse.\n", hook_text("inherits: false\n", "\ninherits: no\nProse.\n")),
        (
            v1(cues("PR #1?", "PR #2?", "Auth: why?")),
            hook_text(cues('"PR #1?"', '"PR #2?"', '"Auth: why?"')),
        ),
        (hook_text("bank: b\n"), hook_text("backends:\n  hindsight:\n    bank: b\n")),
        (
            v1("mental_models: [1.50]\n"),
            hook_text('resources:\n  - name: "1.50"\n    kind: mental-model\n'),
        ),
        (v1("resources: [r]\n"), hook_text("v1_resources: [r]\n")),
        (v1("# Types.\nmemory_types: []\n"), hook_text()),
    ],
)
def test_loose_frontmatter(repo, before, after):
    repo.write("MEMHOOKS.md", before)
    assert repo.run("migrate", "--apply").returncode == 0
    assert repo.text() == after


def test_blocks_become_cues_and_prose_stays(repo):
    anchors = block(
        "auto", "## Auto-maintained recall anchors", "", "- `a b.py`", "- `os.path`", "- `x\ny.z`"
    )
    notes = block(
        "notes", "- Why:", "  lazy?", "", "Added", "These are routing cues only. By hand."
    )
    repo.hook(".", body=f"\nIntro.\n{anchors}\nBetween.\n{notes}")
    repo.write("a b.py")
    assert [item["code"] for item in repo.json("validate")] == ["MX004", "MX004"]
    (report,) = repo.json("migrate", "--apply")["hooks"]
    assert [a["written"] for a in report["anchors"] if not a["kept"]] == ["os.path", "x\ny.z"]
    plan = repo.json("explain")
    assert texts(repo) == ["Why: lazy?", f"{GENERATED_QUESTION} [scope: .]"]
    assert plan["effective_queries"][1]["resources"] == [{"name": "a b.py", "kind": "file"}]
    assert plan["guidance"][0]["value"] == "Intro.\n\nBetween.\n\nAdded\nBy hand."


def test_a_block_in_a_code_sample_is_prose(repo):
    repo.hook(".", body=f"```{block('notes', '- Example?')}```\n")
    assert repo.run("migrate").stdout == "Nothing to migrate.\n"


def test_unscoped_generated_cues_stop_hiding_each_other(repo):
    for folder in (".", "a"):
        repo.hook(
            folder,
            cues(generated_cue("?", "f").replace(" [scope: ?]", ""), generated_cue(folder, "g")),
        )
    repo.run("migrate", "--apply")
    found = repo.json("explain", "a")["effective_queries"]
    assert [cue["query"].rpartition(" [")[2] for cue in found] == ["scope: .]", "scope: a]"]
    assert [resource["name"] for resource in found[1]["resources"]] == ["f", "g"]


@pytest.mark.parametrize(
    ("clashes", "for_ops", "told"),
    [
        ("merge", ["q"], "priority 0.9 (it was unset)"),
        ("later", [], "is lost"),
        ("earlier", ["q"], "asked once"),
    ],
)
def test_a_clash_is_settled_as_decided_and_reported_by_role(repo, clashes, for_ops, told):
    repo.write("MEMHOOKS.md", v1(cues("q")))
    repo.write("a/MEMHOOKS.md", v1(cues("{query: q, priority: 0.9, when: {roles: [qa]}}")))
    assert told in repo.run("migrate", "--apply", "--clashes", clashes).stdout
    assert [
        c["query"] for c in repo.json("explain", "a", "--role", "ops")["effective_queries"]
    ] == for_ops


def test_other_decisions(repo):
    repo.write("MEMHOOKS.md", v1("bank: b\nmental_models: [m]\nconnection_types: [causal]\n"))
    done = repo.run(
        "migrate", "--apply", "--backend=honcho", "--pages=backend", "--connection-types=drop"
    )
    assert "`connection_types` was [causal] and is unset" in done.stdout
    assert repo.json("explain")["backends"] == {"honcho": {"bank": "b", "mental_models": ["m"]}}


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        (v1(cues("q", "q", "{query: z, priority: 5}")), 6, "can be merged once"),
        (v1("tags: [a\n"), 3, "invalid YAML"),
        (v1(body="\n<!-- memhooks:auto:start -->\n" + block("auto")), 5, "has no end"),
        ("Prose.\n" + block("notes") + "<!-- memhooks:notes:end -->\n", 5, "has no start"),
        (v1(body=block("notes", "```json", "[", '"a" "b"]', "```")), 8, "not valid JSON"),
    ],
)
def test_a_damaged_file_is_named_and_left(repo, text, line, cause):
    repo.write("a/MEMHOOKS.md", text)
    repo.write("b/MEMHOOKS.md", v1())
    done = repo.run("migrate", "--apply", "--format", "json")
    problem = json.loads(done.stdout)["hooks"][0]["problem"]
    assert (done.returncode, problem["line"], repo.text("a"), repo.text("b")) == (
        1,
        line,
        text,
        hook_text(),
    )
    assert cause in problem["cause"]


def test_migrating_around_a_damaged_hook_changes_no_later_meaning(repo, tmp_path):
    whole = v1("memory_types: [world]\n" + cues("Größe?"))
    children = {
        "lists": "memory_types: [experience]\n",
        "clash": cues("{query: Größe?, when: {roles: [qa]}}"),
        "free": "bank: b\n",
    }
    twin = Repository(tmp_path / "twin")
    for each, root in ((repo, whole.replace("[world]", "[world")), (twin, whole)):
        each.write("MEMHOOKS.md", root)
        for folder, yaml in children.items():
            each.write(f"{folder}/MEMHOOKS.md", v1(yaml))
        each.run("migrate", "--apply")
    assert ["/v2" in repo.text(folder) for folder in children] == [False, False, True]
    repo.write("MEMHOOKS.md", whole)
    repo.run("migrate", "--apply")
    assert repo.snapshot() == twin.snapshot()


def test_anchors_written_from_an_outer_root_lose_their_prefix(repo):
    repo.write("../MEMHOOKS.md", v1())
    repo.write("src/MEMHOOKS.md", v1(body=block("auto", "- `repo/src/app.py`")))
    repo.write("src/app.py")
    done = repo.run("migrate", "--apply")
    assert "name: src/app.py" in repo.text("src") and "lies outside that repository" in done.stderr
    assert repo.text("..") == v1()


def test_nothing_of_an_ignored_hook_is_copied_into_a_shared_one(repo):
    repo.write(".gitignore", "/MEMHOOKS.md\n")
    repo.write("MEMHOOKS.md", v1(cues("{query: q, entities: [Secret]}")))
    repo.write("a/MEMHOOKS.md", v1(cues("q")))
    repo.run("migrate", "--apply")
    assert repo.text("a") == hook_text(cues("q"))


def test_a_plan_pushed_over_the_budget_is_reported(repo):
    repo.write("MEMHOOKS.md", v1(f"knowledge_pages: [{'p' * 25_000}]\n" + cues("q")))
    assert repo.json("migrate")["plans_over_budget"] == 1


@pytest.mark.parametrize("git_runs", [True, False])
def test_an_anchor_outside_a_sparse_checkout_stays(repo, git_runs):
    repo.write("MEMHOOKS.md", v1(body=block("auto", "- `schema.sql`", "- `os.path`")))
    repo.write("schema.sql")
    repo.commit()
    repo.git("sparse-checkout", "set", "--no-cone", "/*", "!*.sql")
    done = repo.run("migrate", "--apply", env=None if git_runs else {**os.environ, "PATH": ""})
    assert "name: schema.sql" in repo.text()
    assert ("os.path" in repo.text(), "Git cannot be asked" in done.stdout) == (not git_runs,) * 2
