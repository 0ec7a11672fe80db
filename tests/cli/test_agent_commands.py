import json
import os
import subprocess
import sys

import pytest

import memhooks_engine
from memhooks_engine.hooks.audit.examples import generated_cue
from memhooks_engine.hooks.plans.json_text import fit
from tests.support.repository import BIN, cues, hook_text


def touch(repo, *paths, name="post_tool_call", key="paths"):
    event = {"hook_event_name": name, "cwd": repo.root, "tool_input": {key: paths}}
    return repo.run("event", stdin=json.dumps(event))


def test_a_note_changes_only_its_own_lines(repo):
    text = "\ufeff" + hook_text("# why\n" + cues("'a'  # first", "b", "a") + "tags: [x]\n").replace(
        "\n", "\r\n"
    )
    repo.write("MEMHOOKS.md", text)
    assert repo.run("note", "--query", " a ", "--priority", "1").returncode == 0
    assert repo.text() == text.replace("- a\r\n", "- query: a\r\n    priority: 1.0\r\n")


def test_remove_names_the_ancestor_that_it_edits_and_a_dry_run_creates_nothing(repo):
    repo.hook(".", cues("a"))
    repo.write("sub/file")
    done = repo.run("remove", "--query", "a", "--dry-run", cwd="sub")
    assert done.stdout == '{"changed":true,"dry_run":true}\n'
    assert f"{repo.root}/MEMHOOKS.md" in done.stderr
    assert not list(repo.path.glob("**/*.lock"))


def test_prune_goes_on_past_a_broken_hook_and_names_it(repo):
    repo.hook(".")
    repo.hook("a", "bank: x\n")
    repo.hook("b", cues(generated_cue("b", "b/gone")))
    done = repo.run("prune", "--all")
    assert (done.returncode, json.loads(done.stdout)["queries_removed"]) == (1, 1)
    assert "a/MEMHOOKS.md:3:1" in done.stderr
    assert [path.parent.name for path in repo.path.glob("**/*.lock")] == ["b"]


def test_prune_follows_a_renamed_folder_and_keeps_added_fields(repo):
    repo.hook(".")
    repo.hook("new", cues(generated_cue("old", "old/f.py") + "\n    priority: 0.5"))
    repo.write("new/f.py")
    repo.run("prune")
    assert repo.text("new") == hook_text(
        cues(generated_cue("new", "new/f.py") + "\n    priority: 0.5")
    )


def test_event_takes_claude_codes_form_and_skips_ignored_files(repo):
    repo.hook(".")
    for name in (".env", "n.ipynb", "secret/key"):
        repo.write(name)
    repo.write(".gitignore", ".env\nsecret/\n")
    touch(repo, ".env", "n.ipynb", "secret/key", "\0", name="PostToolUse", key="notebook_path")
    assert repo.json("explain")["effective_queries"][0]["resources"] == [
        {"name": "n.ipynb", "kind": "file"}
    ]
    assert not (repo.path / "secret/MEMHOOKS.md").exists()
    assert repo.json("history") == []


def test_event_writes_no_hook_above_the_root(repo):
    repo.hook(".")
    repo.write("../outside.py")
    (repo.path / "link").symlink_to("..")
    assert touch(repo, "../outside.py", "link/outside.py").returncode == 0
    assert not (repo.path.parent / "MEMHOOKS.md").exists()


def test_undo_and_history(repo):
    repo.run("init")
    first = repo.text()
    repo.run("note", "--query", "Mistake?")
    assert "-  - query: Mistake?" in repo.run("undo", "--dry-run").stdout
    assert repo.run("undo").returncode == 0 and repo.text() == first
    assert [(row["title"], row["state"]) for row in repo.json("history")] == [
        ("Note `Mistake?`", "undone"),
        ("Create MEMHOOKS.md", "done"),
    ]
    repo.hook(".", "scope: edited since\n")
    done = repo.run("undo")
    assert done.returncode == 1 and "MEMHOOKS.md has been changed since" in done.stderr


def test_changed_sees_modified_staged_and_new_hooks(repo):
    for folder in ("clean", "modified", "deleted"):
        repo.hook(folder, "old: 1\n")
    repo.commit()
    for folder in ("modified", "stagéd", "new/deep"):
        repo.hook(folder, "odd: 1\n")
    repo.git("add", "stagéd")
    (repo.path / "deleted/MEMHOOKS.md").unlink()
    found = repo.json("validate", "--changed", "--all", cwd="clean")
    assert [item["path"].split("/")[-2] for item in found] == ["modified", "deep", "stagéd"]


def test_sarif_and_github_reports_are_root_relative_and_escaped(repo):
    repo.hook("a b,é", '"50%\\n::error::x": 1\n')
    (run,) = json.loads(repo.run("validate", "--format", "sarif", cwd="a b,é").stdout)["runs"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "a%20b%2C%C3%A9/MEMHOOKS.md"}
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["MH002"]
    assert repo.run("validate", "--format", "github", cwd="a b,é").stdout == (
        "::warning file=a b%2Cé/MEMHOOKS.md,line=3,col=1,title=MH002::"
        "unknown key `50%25%0A::error::x`\n"
    )


@pytest.mark.parametrize("name", ["SessionStart", "UserPromptSubmit"])
def test_context_answers_claude_code_within_its_cap(repo, name):
    repo.hook(".", cues(*(f"Question {n}?" for n in range(900))))
    answer = json.loads(
        repo.run("context", stdin=json.dumps({"hook_event_name": name, "cwd": repo.root})).stdout
    )
    assert answer["hookSpecificOutput"]["hookEventName"] == name
    text = answer["hookSpecificOutput"]["additionalContext"]
    assert 9_500 < len(text) <= 10_000 and "left out for lack of room" in text


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        ([], "{"),
        ([], "[" * 100_000),
        (["--odd"], "{}"),
        ([], '{"hook_event_name": "pre_llm_call"}'),
    ],
    ids=["json", "deep", "option", "broken hook"],
)
def test_context_fails_open(repo, arguments, stdin):
    repo.write("MEMHOOKS.md", "broken")
    done = repo.run("context", *arguments, stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (0, "{}\n", 1)


@pytest.mark.parametrize(
    ("cap", "length", "left"),
    [(1000, 908, "ABC"), (900, 821, "ABC"), (800, 715, "BC"), (700, 595, "C"), (600, 476, "")],
)
def test_the_budget_drops_what_the_adapter_drops(repo, cap, length, left):
    repo.hook(".", cues("A?", "{query: B?, priority: 0}", "{query: C?, priority: 1}"), "x" * 100)
    whole = memhooks_engine.context(repo.path).split("\n", 2)[2].replace(repo.root, "/r")
    text = fit(json.loads(whole), cap, 6000)
    assert len(text) == length
    assert "".join(letter for letter in "ABC" if f"{letter}?" in text) == left


@pytest.mark.parametrize(
    "arguments",
    [
        ["bogus"],
        ["note"],
        ["validate", "--format", "x"],
        ["note", "--query=q", "--entity={x"],
        ["event"],
    ],
    ids=str,
)
def test_bad_usage_is_one_line_and_status_2(repo, arguments):
    done = repo.run(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_a_closed_pipe_ends_quietly(repo):
    repo.hook(".", cues(*(f"Question {n}?" for n in range(2000))))
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [BIN / "memhooks", "explain"], cwd=repo.path, stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert done.stderr == b""


def test_reading_imports_neither_the_interface_nor_the_writer(repo):
    repo.hook(".")
    code = (
        "import sys, memhooks_engine as m; m.explain(); m.context(); read = set(sys.modules)\n"
        "m.note('q')\n"
        "print(sorted({'filelock', 'pathspec', 'textual'} & read), 'textual' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=repo.path) == b"[] False\n"


def test_the_python_interface(repo):
    hook = memhooks_engine.init(repo.path).hook
    result = memhooks_engine.note("Why?", cwd=repo.path, roles="qa", entities=[{"name": "E"}])
    assert result.changed == (hook,)
    assert memhooks_engine.note("Why?", cwd=repo.path, roles=["qa"]).changed == ()
    assert memhooks_engine.explain(repo.path, roles=["ops"])["effective_queries"] == []
    with pytest.raises(memhooks_engine.EngineError, match="not between 0 and 1"):
        memhooks_engine.note("Why?", cwd=repo.path, priority=3)
    assert memhooks_engine.remove("Why?", cwd=repo.path).changed == (hook,)
    assert memhooks_engine.validate(repo.path) == []


def test_fields_added_to_a_generated_cue_outlive_its_last_file(repo):
    repo.hook(".", cues(generated_cue(".", "gone.py") + "\n    priority: 0.9"))
    repo.write("new.py")
    touch(repo, "new.py")
    (cue,) = repo.json("explain")["effective_queries"]
    assert (cue["priority"], cue["resources"]) == (0.9, [{"name": "new.py", "kind": "file"}])


def test_a_damaged_journal_entry_is_named_and_passed_over(repo, private_home):
    repo.run("init")
    repo.run("note", "--query", "q")
    max(private_home.rglob("*.done")).write_text('{"form')
    assert [row["title"] for row in repo.json("history")] == [
        "(a damaged entry)",
        "Create MEMHOOKS.md",
    ]
    assert "cannot be read" in repo.run("undo").stderr
    assert repo.run("undo", "--older").returncode == 0
    assert "query: q" in repo.text() and "Before you change" not in repo.text()
