"""The skill: its format, the commands that it teaches, and how `setup` installs it."""

import json
import os
import re
import shlex
import subprocess

import pytest
from ruamel.yaml import YAML

from memhooks_engine.agents import skill
from memhooks_engine.agents.contracts import CONTRACTS
from memhooks_engine.agents.setup.registry import TARGETS
from memhooks_engine.hooks.pruning.ids import cue_id
from tests.support.repository import BIN, cues

TEXT = skill.skill_text()
SHARED = ".agents/skills/memhooks/SKILL.md"
CLAUDE = ".claude/skills/memhooks/SKILL.md"
WITH_RULE = [name for name, contract in CONTRACTS.items() if contract.allow_rule]


@pytest.fixture(autouse=True)
def installed(repo, monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.defpath}")
    monkeypatch.delenv("HERMES_HOME", raising=False)
    repo.hook(".")


def test_it_is_printed_in_the_agent_skills_format(repo):
    assert repo.run("skill").stdout == TEXT
    fields = YAML(typ="safe").load(TEXT.split("---\n")[1])
    assert set(fields) == {"name", "description", "metadata"}
    assert f"{fields['name']}/SKILL.md" == skill.SKILL_FILE
    assert 0 < len(fields["description"]) <= 1024
    assert all(isinstance(value, str) for value in fields["metadata"].values())


def test_its_examples_run(repo):
    note, proposal = re.findall(r"```sh\n(.*?)```", TEXT, re.DOTALL)
    ids = dict.fromkeys(re.findall(r'"(?:cue|into)": "(\w+)"', proposal))
    texts = [f"Topic {number}?" for number in range(len(ids))]
    for example, text in zip(ids, texts, strict=True):
        proposal = proposal.replace(example, cue_id(".", text))
    repo.hook(".", cues(*texts))
    repo.hook("api")
    repo.write("api/refunds.py")
    repo.write("db/schema.sql")
    for script in (note, proposal, "memhooks propose --apply"):
        done = subprocess.run(["sh", "-c", script], cwd=repo.path, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
    assert "bypass the job queue" in repo.text("api") and "two steps" in repo.text("db")
    assert texts[0] not in repo.text(".") and "priority: 0.3" in repo.text(".")


def test_the_commands_in_its_prose_run(repo, tmp_path, monkeypatch):
    (tmp_path / "store" / "default").mkdir(parents=True)
    (tmp_path / "store/default/utc.memory.md").write_text("---\ntitle: Times\n---\nIn UTC.\n")
    monkeypatch.setenv("MNEMONIC_ROOT", str(tmp_path / "store"))
    repo.run("note", "Why UTC?")
    commands = re.findall(r"`memhooks ([^`]+)`", TEXT)
    assert {"explain", "recall", "cues", "undo", "init"} <= {c.split()[0] for c in commands}
    for command in commands:
        done = repo.run(*shlex.split(command.replace("PATH", ".")))
        assert done.returncode == 0, (command, done.stderr)


@pytest.mark.parametrize("agent", ["claude-code", "codex", "gemini", "copilot"])
def test_setup_installs_it_and_misses_it(repo, agent):
    name = CLAUDE if agent == "claude-code" else SHARED
    repo.run("setup", agent, "--apply")
    assert (repo.path / name).read_text() == TEXT
    (repo.path / name).unlink()
    assert f"{name} is missing" in repo.run("setup").stdout


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_another_releases_copy_is_noticed_and_renewed(repo, tmp_path, monkeypatch, newline):
    (tmp_path / "memhooks").mkdir()
    (tmp_path / skill.SKILL_FILE).write_text("---\nname: memhooks\n---\nOld advice.\n")
    with monkeypatch.context() as patch:
        patch.setattr(skill, "SKILLS_FOLDER", tmp_path)
        TARGETS["codex"].prepare(repo.root).commit()
        path = repo.write(SHARED, skill.skill_text().replace("\n", newline))
    assert "another release" in repo.run("setup").stdout
    repo.run("setup", "codex", "--apply")
    assert path.read_bytes().decode() == TEXT.replace("\n", newline)
    assert TARGETS["codex"].status(repo.root).state == "connected"


@pytest.mark.parametrize("text", [TEXT + "Our own rule.\n", "Another skill of this name.\n"])
def test_an_edited_copy_is_kept_and_named(repo, text):
    path = repo.write(SHARED, text)
    assert "has been edited" in repo.run("setup", "codex", "--apply").stderr
    assert path.read_text() == text
    shown = repo.run("setup")
    assert shown.returncode == 0 and "has been edited" in shown.stdout


def test_a_linked_folder_of_skills_is_followed_only_inside_the_repository(repo, tmp_path):
    link = repo.path / ".claude/skills"
    link.parent.mkdir()
    link.symlink_to(tmp_path / "dotfiles")
    done = repo.run("setup", "claude-code", "--apply")
    assert done.returncode == 0 and "leads out of the repository" in done.stderr
    assert not (tmp_path / "dotfiles").exists()

    link.unlink()
    link.symlink_to("../.agents/skills")
    repo.run("setup", "claude-code", "--apply")
    assert (repo.path / SHARED).read_text() == TEXT


def test_hermes_is_told_where_the_skill_is(repo, private_home):
    lines = repo.run("setup", "hermes").stdout
    assert YAML(typ="safe").load(lines)["skills"] == {"external_dirs": [str(skill.SKILLS_FOLDER)]}
    (private_home / ".hermes").mkdir()
    (private_home / ".hermes/config.yaml").write_text(lines.partition("\nskills:")[0])
    assert "skills.external_dirs" in repo.run("setup").stdout


@pytest.mark.parametrize("agent", WITH_RULE)
def test_the_allow_rule_is_offered_and_added_only_on_request(repo, agent):
    rule = CONTRACTS[agent].allow_rule
    done = repo.run("setup", agent, "--apply")
    assert "--allow-notes" in done.stderr and rule.text not in done.stdout
    before = repo.snapshot()
    assert "--allow-notes --apply" in repo.run("setup", agent, "--allow-notes").stderr
    assert repo.snapshot() == before

    for _ in range(2):
        repo.run("setup", agent, "--allow-notes", "--apply")
    assert (repo.path / rule.file).read_text().count(rule.text) == 1
    assert "--allow-notes" not in repo.run("setup", agent).stderr
    repo.run("undo")
    assert repo.snapshot() == before


def test_the_rule_joins_a_persons_own_in_the_personal_file(repo):
    repo.commit()
    path = repo.write(".claude/settings.local.json", '{"permissions": {"allow": ["Read"]}}')
    repo.run("setup", "claude-code", "--allow-notes", "--apply")
    allowed = json.loads(path.read_text())["permissions"]["allow"]
    assert allowed == ["Read", "Bash(memhooks note *)"]
    assert "permissions" not in (repo.path / ".claude/settings.json").read_text()


@pytest.mark.parametrize("target", [["copilot"], ["git"], ["local"], []])
def test_allow_notes_needs_an_agent_with_such_a_rule(repo, target):
    done = repo.run("setup", *target, "--allow-notes")
    assert done.returncode == 2 and "claude-code, codex, gemini" in done.stderr
