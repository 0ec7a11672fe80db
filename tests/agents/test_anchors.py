"""Anchors as a choice: what a connected agent's edits write, and how that is taken out again."""

import contextlib
import json
import subprocess

import pytest

from memhooks_engine.hooks.audit.examples import generated_cue
from tests.support.repository import cues, hook_text

AGENT = ("--agent", "claude-code")


@pytest.fixture(autouse=True)
def enabled(repo):
    repo.hook(".", cues("Root?"))


def choose(repo, mode, *exclude):
    repo.write(".memhooks.toml", f'[anchors]\nmode = "{mode}"\nexclude = {json.dumps(exclude)}\n')


def call(repo, verb, name, options=AGENT, session="one"):
    event = {"hook_event_name": "PostToolUse", "session_id": session, "cwd": repo.root}
    event |= {"tool_name": "Edit", "tool_input": {"file_path": name}}
    done = repo.run(verb, *options, stdin=json.dumps(event))
    assert done.returncode == 0, done.stderr
    return done


def anchored(repo, *names):
    """Edits each file, and returns those that its folder's hook then names."""
    for name in names:
        repo.write(name, "edited")
        call(repo, "event", name)
    hooks = "".join(path.read_text() for path in repo.path.rglob("MEMHOOKS.md"))
    return [name for name in names if f"name: {name}" in hooks]


def test_by_default_an_edit_leaves_no_trace(repo):
    repo.commit()
    assert anchored(repo, "x.py", "a/x.py") == []
    assert repo.git("status", "--porcelain", "--ignored", "-uall") == "?? a/x.py\n?? x.py\n"


def test_existing_creates_no_hook(repo):
    choose(repo, "existing")
    repo.hook("a")
    assert anchored(repo, "a/x.py", "a/deep/x.py", "b/x.py") == ["a/x.py"]
    assert [path.name for path in (repo.path / "b").iterdir()] == ["x.py"]


def test_everywhere_leaves_out_the_folders_that_are_named(repo):
    choose(repo, "everywhere", "public", "./src/pages/", "charts/*/templates")
    left_out = ("web/public/img/x.svg", "src/pages/x.astro", "charts/shop/templates/x.yaml")
    assert anchored(repo, *left_out, "src/x.py", "publicity/x.md") == ["src/x.py", "publicity/x.md"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[anchors]\nmode = true", '`mode` must be "off", "existing" or "everywhere"'),
        ('anchors = "existing"', "`mode` and `exclude` go below a line `[anchors]`"),
        ('[anchors]\nmode = "everywhere"\nexcludes = []', "`excludes` is no setting"),
        ('[anchors]\nmode = "everywhere"\nexclude = "a"', "must be a list of folders"),
        ("[anchors]\nmode = 'everywhere'\nexclude = ['a\\b']", "with `/` between folders"),
        ('[anchors]\nmode = "everywhere"\nexclude = ["../a"]', "no folder below the root"),
        ('[anchors]\nmode = "everywhere"'.encode("utf-16"), "UTF-16"),
    ],
)
def test_a_bad_setting_anchors_nothing_and_is_named(repo, text, cause):
    repo.write(".memhooks.toml", text)
    assert anchored(repo, "a/x.py") == []
    assert cause in repo.run("setup").stderr


@pytest.mark.parametrize("options", [(), AGENT], ids=["plain", "agent"])
def test_a_file_is_anchored_once_it_is_no_longer_ignored_and_dropped_once_gone(repo, options):
    def is_anchored():
        call(repo, "event", "a/x.py", options)
        return "a/x.py" in repo.text("a")

    choose(repo, "existing")
    repo.hook("a", cues("A?"))
    file = repo.write("a/x.py")
    repo.write(".gitignore", "x.py\n")
    assert not is_anchored()
    repo.write(".gitignore", "")
    assert is_anchored()
    file.unlink()
    assert not is_anchored()


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("merge main", "merge --abort"),
        ("rebase main", "rebase --abort"),
        ("rebase --apply main", "rebase --abort"),
        ("cherry-pick main", "cherry-pick --abort"),
        ("bisect start", "bisect reset"),
    ],
)
def test_nothing_is_written_while_git_is_in_an_operation(repo, start, end):
    choose(repo, "everywhere")
    for text, then in (
        ("1", "checkout -qb topic"),
        ("2", "checkout -q main"),
        ("3", "checkout -q topic"),
    ):
        repo.write("a/x.py", text)
        repo.commit()
        repo.git(*then.split())
    with contextlib.suppress(subprocess.CalledProcessError):  # All but one stop at a conflict.
        repo.git(*start.split())
    call(repo, "event", "a/x.py")
    call(repo, "event", "a/x.py", options=())
    assert [path.name for path in (repo.path / "a").iterdir()] == ["x.py"]
    repo.git(*end.split())
    assert anchored(repo, "a/x.py") == ["a/x.py"]


@pytest.mark.parametrize("options", [(), AGENT], ids=["plain", "agent"])
def test_an_agent_is_sent_the_anchors_of_others_but_not_its_own(repo, options):
    choose(repo, "everywhere")
    for name in ("x.py", "a/mine.py", "b/mine.py", "b/theirs.py"):
        repo.write(name)
    call(repo, "context", "x.py")
    call(repo, "event", "b/theirs.py", options, session="two")
    for name in ("x.py", "a/mine.py", "b/mine.py"):
        call(repo, "event", name, options)
    assert call(repo, "context", "a/mine.py").stdout == "{}\n"
    sent = call(repo, "context", "b/mine.py").stdout
    assert "b/theirs.py" in sent and "b/mine.py" not in sent
    assert "a/mine.py" in call(repo, "context", "a/mine.py", session="two").stdout


def test_nor_is_hermes_sent_its_own(repo):
    choose(repo, "everywhere")
    repo.write("a/mine.py")
    event = {"hook_event_name": "post_tool_call", "session_id": "one", "cwd": repo.root}
    event |= {"tool_name": "write_file", "tool_input": {"path": "a/mine.py"}}
    for verb in ("context", "event"):
        repo.run(verb, "--agent", "hermes", stdin=json.dumps(event))
    prompt = json.dumps(event | {"hook_event_name": "pre_llm_call"})
    sent = repo.run("context", "--agent", "hermes", stdin=prompt).stdout
    assert "a/mine.py" in repo.text("a") and "Root?" in sent and "mine.py" not in sent


def test_generated_cues_are_removed_after_a_preview_and_come_back_by_undo(repo):
    repo.hook(".", cues(generated_cue(".", "x.py")))
    repo.hook("only", "inherits: true\n" + cues(generated_cue("only", "only/x.py")))
    repo.hook("mixed", cues("Mine?", generated_cue("mixed", "mixed/x.py")))
    repo.hook("prose", cues(generated_cue("prose", "prose/x.py")), "Be brief.\n")
    repo.hook("remark", "# Keep this.\n" + cues(generated_cue("remark", "remark/x.py")))
    repo.hook("valued", cues(generated_cue("valued", "valued/x.py") + "\n    priority: 0.9"))
    repo.hook("broken", "inherits: perhaps\n")
    before = repo.snapshot()
    preview = repo.run("remove-generated")
    assert "Remove 5 automatic cues and 1 emptied hook" in preview.stderr
    assert "valued/MEMHOOKS.md" in preview.stderr and "broken/MEMHOOKS.md" in preview.stderr
    assert repo.snapshot() == before

    assert "--- a/only/MEMHOOKS.md\n+++ /dev/null" in preview.stdout
    assert "Deleted only/MEMHOOKS.md" in repo.run("remove-generated", "--apply").stderr
    assert list((repo.path / "only").iterdir()) == []
    assert (repo.text(), repo.text("mixed")) == (hook_text(), hook_text(cues("Mine?")))
    assert repo.text("prose") == hook_text("", "Be brief.\n")
    assert "# Keep this." in repo.text("remark") and "priority: 0.9" in repo.text("valued")
    assert "no automatic cue" in repo.run("remove-generated", "--apply").stderr

    assert repo.run("undo").returncode == 0
    assert repo.snapshot() == before
