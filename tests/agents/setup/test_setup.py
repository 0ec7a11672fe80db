import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from memhooks_engine.agents.contracts import CONTRACTS
from memhooks_engine.agents.setup.handlers import connected_agents, handlers_in
from memhooks_engine.agents.setup.registry import TARGETS
from tests.support.repository import BIN

CLAUDE = ".claude/settings.json"
LOCAL = ".claude/settings.local.json"
IN_PROJECT = [name for name, contract in CONTRACTS.items() if contract.project_file]
FIRST_RELEASE = """{
  "hooks": {
    "SessionStart": [
      {"hooks": [{"type": "command", "command": "memhooks context", "timeout": 10}]}
    ],
    "UserPromptSubmit": [
      {"hooks": [{"type": "command", "command": "memhooks context", "timeout": 10}]}
    ],
    "PostToolUse": [
      {
        "matcher": "Read|Write|Edit|NotebookEdit",
        "hooks": [{"type": "command", "command": "memhooks event", "timeout": 10}]
      }
    ]
  }
}
"""
OTHERS = {
    "permissions": {"allow": ["Bash(memhooks context)", "https://a/*b*/"]},
    "hooks": {"PostToolUse": [{"matcher": "Edit", "hooks": [{"command": "fmt é"}]}]},
    "n": 1.50,
}


@pytest.fixture(autouse=True)
def installed(repo, monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.defpath}")
    monkeypatch.delenv("HERMES_HOME", raising=False)
    repo.hook(".")


def set_up(repo, agent, text, name=None):
    path = repo.write(name or TARGETS[agent].file, text)
    TARGETS[agent].prepare(repo.root).commit()
    assert TARGETS[agent].prepare(repo.root).is_empty
    return path.read_bytes().decode()


def problems(repo, agent):
    return "\n".join(TARGETS[agent].status(repo.root).problems)


def ours(text):
    return sorted((h.event, h.matcher, h.verb, h.agent) for h in handlers_in(json.loads(text)))


@pytest.mark.parametrize("agent", IN_PROJECT)
def test_preview_apply_again_and_undo(repo, agent):
    before = sorted(os.listdir(repo.path))
    preview = repo.run("setup", agent)
    assert f"memhooks context --agent {agent}" in preview.stdout
    assert sorted(os.listdir(repo.path)) == before

    written = re.findall("^Wrote (.*)", repo.run("setup", agent, "--apply").stderr, re.MULTILINE)
    assert written == re.findall(r"^\+\+\+ b/(.*)", preview.stdout, re.MULTILINE)
    assert [contract.name for contract in connected_agents(repo.root)] == [agent]
    assert TARGETS[agent].status(repo.root)[:2] == ("connected", ())
    assert "already" in repo.run("setup", agent, "--apply").stderr

    assert repo.run("undo").returncode == 0
    assert sorted(os.listdir(repo.path)) == before


@pytest.mark.parametrize("indent", [None, 2, 4, "\t"])
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_other_settings_keep_every_character(repo, indent, mark, newline):
    def saved(value):
        return mark + json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", newline)

    text = set_up(repo, "claude-code", saved(OTHERS))
    settings = json.loads(text.removeprefix(mark))
    assert text == saved(settings)
    assert settings | {"hooks": None} == OTHERS | {"hooks": None}
    assert settings["hooks"]["PostToolUse"][0] == OTHERS["hooks"]["PostToolUse"][0]
    assert problems(repo, "claude-code") == ""


@pytest.mark.parametrize(
    "text",
    [
        '// top\n{\n  "url": "http://a/*", /* mid */\n  "hooks": {\n    // none\n  } // end\n}\n',
        '{\r\n  "a": 1 // one, "two\r\n  // "hooks": {}\r\n}',
        '{ "hooks": { "AfterTool": [ /* none */ ] } } // end',
        "{ // empty\n}",
        "// nothing yet",
        "",
    ],
)
def test_comments_stay_where_the_agent_allows_them(repo, text):
    characters = iter(set_up(repo, "gemini", text))
    assert all(character in characters for character in text)
    assert TARGETS["gemini"].status(repo.root).state == "connected"


def test_the_first_releases_set_up_is_upgraded_not_doubled(repo):
    fresh = ours(set_up(repo, "claude-code", ""))
    repo.write(CLAUDE, FIRST_RELEASE)
    shown = repo.run("setup")
    assert shown.returncode == 1
    assert "subfolders' cues do not arrive" in shown.stdout
    assert "reading a file can change a hook" in shown.stdout
    assert [contract.name for contract in connected_agents(repo.root)] == ["claude-code"]
    assert ours(set_up(repo, "claude-code", FIRST_RELEASE)) == fresh
    assert repo.run("setup").returncode == 0


def test_a_set_up_in_the_local_file_is_upgraded_there_until_the_shared_file_has_one(repo):
    text = set_up(repo, "claude-code", FIRST_RELEASE, ".claude/settings.local.json")
    assert "SubagentStart" in text
    assert not (repo.path / CLAUDE).exists()

    repo.write(CLAUDE, FIRST_RELEASE)
    assert "an old set-up" in problems(repo, "claude-code")
    assert set_up(repo, "claude-code", FIRST_RELEASE) == text == (repo.path / LOCAL).read_text()
    assert problems(repo, "claude-code") == ""


def commands(repo, name):
    return [each.command for each in handlers_in(json.loads((repo.path / name).read_text()))]


def test_claude_code_gets_the_same_handlers_in_the_file_that_subfolders_read(repo):
    repo.commit()
    repo.run("setup", "claude-code", "--apply")
    assert commands(repo, LOCAL) == commands(repo, CLAUDE) != []
    status = repo.git("status", "--porcelain", "--ignored", "-uall")
    assert status == f"?? {CLAUDE}\n?? .claude/skills/memhooks/SKILL.md\n!! {LOCAL}\n"

    repo.write(LOCAL, '{"model": "mine"}')  # as in a teammate's clone
    assert "started in a subfolder" in problems(repo, "claude-code")
    repo.run("setup", "claude-code", "--apply")
    assert problems(repo, "claude-code") == "" and "mine" in (repo.path / LOCAL).read_text()


@pytest.mark.parametrize("agent", IN_PROJECT)
def test_a_teammate_without_memhooks_sees_nothing(repo, agent):
    repo.write(".memhooks.toml", '[anchors]\nmode = "existing"\n')
    set_up(repo, agent, "")
    for command in set(commands(repo, TARGETS[agent].file)):
        done = subprocess.run(
            ["/bin/sh", "-c", command], env={"PATH": "/none"}, capture_output=True
        )
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize("agent", CONTRACTS)
def test_event_is_wired_only_while_anchors_are_on(repo, agent):
    assert "memhooks event" not in repo.run("setup", agent, "--apply").stdout
    repo.write(".memhooks.toml", '[anchors]\nmode = "everywhere"\n')
    assert "memhooks event" in repo.run("setup", agent).stdout
    assert agent == "hermes" or "edited files are not listed" in problems(repo, agent)


@pytest.mark.parametrize("agent", IN_PROJECT)
def test_the_settings_of_0_2_0_are_upgraded(repo, agent):
    fresh = set_up(repo, agent, "")
    old = (Path(__file__).with_name("settings-0.2.0") / f"{agent}.json").read_text()
    repo.write(TARGETS[agent].file, old)
    assert "a teammate without `memhooks` sees errors" in problems(repo, agent)
    assert json.loads(set_up(repo, agent, old)) == json.loads(fresh)


def test_a_command_that_the_agent_may_not_find_is_named(repo):
    assert "only in a virtual environment" in repo.run("setup", "codex", "--apply").stderr
    set_up(repo, "claude-code", '{"env": {"PATH": "/none"}}')
    assert "not on the PATH that the agent's settings give it" in problems(repo, "claude-code")


def test_a_launcher_and_the_neighbours_of_our_handlers_stay(repo):
    mine = {"type": "command", "command": "uv run memhooks event || true"}
    other = {"type": "command", "command": "lint"}
    start = {"hooks": [{"command": "uv run memhooks context 2>/dev/null", "timeout": 3}]}
    hooks = {
        "SessionStart": [start | {"matcher": "startup"}, start],
        "PostToolUse": [{"matcher": "Read|Edit", "hooks": [mine, other]}],
    }
    settings = json.loads(set_up(repo, "claude-code", json.dumps({"hooks": hooks}, indent=2)))
    assert settings["hooks"]["PostToolUse"][0] == {"matcher": "Read|Edit", "hooks": [other]}
    command = "exec 2>/dev/null; uv run memhooks context --agent claude-code 2>/dev/null; exit 0"
    assert settings["hooks"]["SessionStart"] == [
        {"hooks": [{"command": command, "timeout": 3}], "matcher": ""}
    ]
    assert {handler.launcher for handler in handlers_in(settings)} == {"uv run memhooks"}


@pytest.mark.parametrize("command", ["greet && memhooks context", "sh -c 'memhooks context'"])
def test_a_command_that_does_more_is_neither_removed_nor_copied(repo, command):
    hooks = {"UserPromptSubmit": [{"hooks": [{"command": command}]}]}
    settings = json.loads(set_up(repo, "claude-code", json.dumps({"hooks": hooks})))
    kept = settings["hooks"].pop("UserPromptSubmit")[0]["hooks"][0]["command"]
    assert kept == command.replace("context", "context --agent claude-code")
    assert {handler.launcher for handler in handlers_in(settings)} == {"memhooks"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n// note\n"a": 1}', ":2: this agent allows no comments"),
        ('{"a": [1,\n]}', "no comma before a closing bracket"),
        ("{\n<<<<<<< HEAD\n", ":2: a merge conflict"),
        ("{}".encode("utf-16"), "UTF-16"),
        ("[]", "must hold a JSON object"),
        ('{"hooks": []}', "`hooks` must be an object"),
        ('{"hooks": {"SessionStart": {}}}', "must be a list"),
        ('{"hooks": {},\n"hooks": {}}', ":2: `hooks` is given twice"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(9),
)
def test_settings_that_cannot_be_changed_exactly_are_refused(repo, content, cause):
    repo.write(CLAUDE, content)
    before = repo.snapshot()
    done = repo.run("setup", "claude-code", "--apply")
    assert (done.returncode, cause in done.stderr, repo.snapshot()) == (1, True, before)
    assert connected_agents(repo.root) == []


def test_a_linked_folder_is_not_written_through(repo, tmp_path):
    (tmp_path / "dotfiles").mkdir()
    (repo.path / ".claude").symlink_to(tmp_path / "dotfiles")
    assert "leads through a link" in repo.run("setup", "claude-code", "--apply").stderr
    assert not list((tmp_path / "dotfiles").iterdir())


def test_what_setting_up_cannot_mend_is_named(repo, monkeypatch):
    set_up(repo, "claude-code", '{"disableAllHooks": true}')
    assert "turns all hooks off" in problems(repo, "claude-code")
    set_up(repo, "gemini", "\ufeff{}")
    assert "byte-order mark" in problems(repo, "gemini")
    monkeypatch.setenv("PATH", os.defpath)
    assert "`memhooks` is not on PATH" in problems(repo, "gemini")


def test_gemini_is_set_up_for_subfolders_in_the_users_settings_on_request(repo, private_home):
    own = private_home / ".gemini/settings.json"
    own.parent.mkdir()
    own.write_text(mine := '{\n  "theme": "dark" // mine\n}\n')
    repo.write(".memhooks.toml", '[anchors]\nmode = "existing"\n')
    assert "setup gemini --user" in repo.run("setup", "gemini", "--apply").stderr
    preview = repo.run("setup", "gemini", "--user")
    assert own.read_text() == mine

    before = repo.snapshot()
    assert "+++ b/.gemini/settings.json" in preview.stdout
    assert "Wrote .gemini/settings.json" in repo.run("setup", "gemini", "--user", "--apply").stderr
    text = own.read_text()
    assert "context --agent gemini" in text and "// mine" in text and "memhooks event" not in text
    assert repo.snapshot() == before and "--user" not in repo.run("setup").stdout
    assert "already" in repo.run("setup", "gemini", "--user").stderr

    assert repo.run("undo", str(private_home)).returncode == 0
    assert own.read_text() == mine
    assert repo.run("setup", "codex", "--user").returncode == 2


def test_hermes_gets_lines_and_no_file_is_written(repo, private_home):
    before = repo.snapshot()
    lines = repo.run("setup", "hermes", "--apply").stdout
    assert (repo.snapshot(), list(private_home.iterdir())) == (before, [])
    (private_home / ".hermes").mkdir()
    settings = private_home / ".hermes" / "config.yaml"
    settings.write_text(lines)
    assert TARGETS["hermes"].status(repo.root)[:2] == ("connected", ())
    settings.write_text("hooks:\n  pre_llm_call:\n    - command: /gone/memhooks context\n")
    for problem in ("an old set-up", "cannot be run", "output_spill"):
        assert problem in problems(repo, "hermes")
