import io
import json
import sys

import pytest

import memhooks_engine
from memhooks_engine.cli import agent_events
from memhooks_engine.cli.main import main
from tests.support.repository import Repository, cues


@pytest.fixture(autouse=True)
def enabled(repo, monkeypatch):
    monkeypatch.delenv("TERMINAL_CWD", raising=False)
    repo.hook(".", cues("Why?"))


def event(cwd, path, name="PostToolUse", **more):
    return {"hook_event_name": name, "cwd": str(cwd), "tool_input": {"path": str(path)}, **more}


def changed(*arguments, **options):
    return list(memhooks_engine.event(event(*arguments, **options)).changed)


def hook_beside(file):
    return [str(file.with_name("MEMHOOKS.md"))]


@pytest.mark.parametrize(
    "folder",
    [".claude/commands", ".codex", "a/b/.cursor/rules", ".GitHub/agents", ".claude/worktrees"],
)
def test_no_hook_is_created_in_an_agents_folder(repo, folder):
    file, before = repo.write(f"{folder}/ship.md"), repo.snapshot()
    assert changed(repo.root, file) == changed(file.parent, file.name) == []
    assert repo.snapshot() == before


def test_nor_through_a_link_or_in_a_repository_there(repo):
    repo.write("prompts/ship.md")
    skill = Repository(repo.path / ".claude/skills/review")
    skill.hook(".")
    (repo.path / ".claude/commands").symlink_to("../prompts")
    assert changed(repo.root, ".claude/commands/ship.md") == []
    assert changed(repo.root, skill.write("docs/a.md")) == []


def test_a_hook_that_someone_put_in_an_agents_folder_is_kept_up(repo):
    hook = repo.hook(".github/workflows")
    assert changed(repo.root, repo.write(".github/workflows/ci.yml")) == [str(hook)]


def test_plan_mode_writes_nothing(repo):
    file = repo.write("src/a.py")
    assert changed(repo.root, file, permission_mode="plan") == []
    assert changed(repo.root, file, permission_mode="default") == hook_beside(file)


def test_the_root_is_that_of_the_file(repo):
    nested = Repository(repo.path / "nested")
    outer, inner = repo.write("src/a.py"), nested.write("lib/b.py")
    assert changed(nested.root, "../src/a.py") == hook_beside(outer)
    assert changed(repo.root, inner) == []
    nested.hook(".")
    assert changed(repo.path / "gone", inner) == hook_beside(inner)
    assert "name: lib/b.py" in nested.text("lib")


def test_a_dependency_with_hooks_of_its_own_is_left_alone(repo):
    dependency = Repository(repo.path / "node_modules/left-pad")
    dependency.hook(".")
    assert changed(repo.root, dependency.write("index.js")) == []


@pytest.mark.parametrize("place", [".claude/worktrees/fix", ".worktrees/fix", "../fix"])
def test_hermes_starts_relative_paths_in_its_worktree(repo, monkeypatch, place):
    file = repo.write("src/a.py")
    repo.commit()
    repo.git("worktree", "add", "-q", place)
    worktree = (repo.path / place).resolve()
    monkeypatch.setenv("TERMINAL_CWD", str(worktree))
    assert changed(repo.root, "src/a.py", "post_tool_call") == hook_beside(worktree / "src/a.py")
    assert changed(repo.root, "src/a.py", "PostToolUse") == hook_beside(file)


def test_a_placeholder_in_terminal_cwd_is_no_folder_and_a_tilde_is_home(repo, monkeypatch):
    monkeypatch.setenv("TERMINAL_CWD", "auto")
    monkeypatch.setenv("HOME", repo.root)
    for given, name in (("a/f", "a/f"), ("~/b/f", "b/f")):
        file = repo.write(name)
        assert changed(repo.root, given, "post_tool_call") == hook_beside(file)


def test_a_36_mb_edit_is_anchored_and_answered(repo):
    large = event(repo.root, repo.write("a.txt"), cost=float("nan"))
    large["tool_input"]["source"] = "a/" * 18_000_000
    assert repo.run("event", stdin=json.dumps(large)).returncode == 0
    assert "a.txt" in repo.text()
    done = repo.run("context", stdin=json.dumps(large | {"hook_event_name": "SessionStart"}))
    assert done.returncode == 0 and "Why?" in done.stdout


@pytest.mark.parametrize(("depth", "why"), [(100_000, "too deeply"), (1_000_000, "1 MiB")])
@pytest.mark.parametrize(("command", "status"), [("event", 1), ("context", 0)])
def test_an_event_past_a_limit_does_not_block(monkeypatch, capsys, depth, why, command, status):
    stdin = io.TextIOWrapper(io.BytesIO(b"[" * depth + b"]" * depth))
    monkeypatch.setattr(agent_events, "MAX_EVENT_BYTES", 1 << 20)
    monkeypatch.setattr(sys, "stdin", stdin)
    monkeypatch.setattr(sys, "argv", ["memhooks", command])
    assert main() == status
    assert why in capsys.readouterr().err and not stdin.read()
