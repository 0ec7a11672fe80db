"""What the README and the guides show is what the commands really do."""

import json
import os
import re
import subprocess

import pytest

from memhooks_engine.core.config import read_config
from memhooks_tui.demo import demo_files
from tests.manual import FOLDER
from tests.support.repository import BIN, cues

UTC = "Why do we store times in UTC?"
IDEMPOTENT = "{query: Which calls must be idempotent?, priority: 0.9}"


@pytest.fixture(autouse=True)
def git_identity(private_home):
    (private_home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")


def code_blocks(page):
    """The language and the text of each fenced block."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def test_the_first_steps_succeed_and_print_what_the_page_shows(tmp_path):
    blocks = code_blocks(FOLDER / "first-steps.md")
    separator = "=== next block ==="
    # One shell runs them all, since a block counts on the `cd` of an earlier one.
    script = "".join(
        f"{text if language == 'sh' else ''}echo '{separator}'\n" for language, text in blocks
    )
    done = subprocess.run(
        ["sh", "-e", "-c", script],
        cwd=tmp_path,
        env={**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"},
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr

    outputs = done.stdout.split(separator)
    shown = {index: text for index, (language, text) in enumerate(blocks) if language == "text"}
    assert shown
    for index, text in shown.items():
        for line in text.splitlines():
            assert line in outputs[index - 1]


def test_the_readme_shows_what_an_agent_gets_from_its_hook(repo):
    (_, hook), (_, shown), *_ = code_blocks(FOLDER.parent / "README.md")
    repo.hook(".", "recall_queries:\n  - Why do we store every time in UTC?\n")
    repo.write("payments/MEMHOOKS.md", hook)
    opened = repo.write("payments/charge.py")

    def sent(**event):
        payload = json.dumps({"session_id": "one", "cwd": repo.root, **event})
        reply = repo.run("context", "--agent", "claude-code", stdin=payload)
        return json.loads(reply.stdout)["hookSpecificOutput"]["additionalContext"]

    assert "UTC" in sent(hook_event_name="SessionStart", source="startup")
    read = {"tool_name": "Read", "tool_input": {"file_path": str(opened)}}
    assert sent(hook_event_name="PostToolUse", **read) == shown.strip()


def blocks_of(page, language):
    return [text for kind, text in code_blocks(FOLDER / page) if kind == language]


def shell(repo, script):
    return subprocess.run(
        ["sh", "-e", "-c", script],
        cwd=repo.path,
        env={**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=120,
    )


def steady(text):
    """The lines of `text` without what differs between runs: hashes and moments."""
    text = re.sub(r"\b[0-9a-f]{7,8}\b|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d", "…", text)
    return [line.rstrip() for line in text.strip().splitlines()]


def replay(repo, session):
    """Run each `$` line of a page's session, and compare what it prints with the lines below."""
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
    assert steps
    for command, shown in steps:
        assert steady(shell(repo, command).stdout) == steady(shown), command


def run_scripts(repo, page):
    scripts = blocks_of(page, "sh")
    assert scripts
    done = shell(repo, "".join(scripts))
    assert done.returncode == 0, done.stdout
    return done.stdout


def save_the_shown_memory(repo, more=""):
    [memory] = blocks_of("memories.md", "markdown")
    name = ".claude/mnemonic/_semantic/decisions/store-times-in-utc.memory.md"
    repo.write(name, memory.replace("\n---\n", f"\n{more}---\n"))


def test_maintaining(repo):
    audit, history = blocks_of("maintaining.md", "console")
    repo.hook(".", cues(UTC))
    repo.hook("api", cues(IDEMPOTENT, "Who may issue a refund?", UTC))
    repo.commit()
    replay(repo, audit)

    repo.run("audit", "--fix")
    [change] = repo.json("history")
    replay(repo, re.sub(r"\b[0-9a-f]{8}\b", change["id"], history))

    repo.write(".memhooks.toml", *blocks_of("maintaining.md", "toml"))
    assert read_config(repo.root).audit.ignore and repo.run("audit").stderr == ""


def test_meaning(repo, model):
    repo.hook(".", cues(UTC))
    repo.hook("api", cues("Why do we keep timestamps in UTC?"))
    repo.commit()
    replay(repo, *blocks_of("meaning.md", "console"))


def test_reviewing(repo):
    diff, listing = blocks_of("reviewing.md", "console")
    repo.hook("api", cues(IDEMPOTENT))
    repo.git("add", "-A")
    repo.git("commit", "-m", "Add hooks", "--author", "me <me@example.invalid>")
    replay(repo, listing)

    repo.hook("api", cues(IDEMPOTENT, UTC))
    repo.commit()
    repo.git("switch", "-c", "work")
    repo.hook(".", cues("Why are webhook retries capped?"))
    repo.hook("api", cues(UTC))
    repo.commit()
    replay(repo, diff)


def test_migrating(repo):
    repo.write("MEMHOOKS.md", f"---\nschema: memhooks/v1\nbank: shop\n{cues(UTC)}---\n")
    replay(repo, *blocks_of("migrating.md", "console"))


def test_merging(repo):
    repo.hook("api", cues(UTC))
    repo.commit()
    for switch, cue in [(["-c", "work"], "Who deploys?"), (["main"], "Who is on call?")]:
        repo.git("switch", *switch)
        repo.hook("api", cues(UTC, cue))
        repo.commit()
    replay(repo, *blocks_of("merging.md", "console"))

    repo.git("merge", "--abort")
    run_scripts(repo, "merging.md")
    assert shell(repo, "git merge --no-edit work").returncode == 0


def test_memories(repo):
    save_the_shown_memory(repo)
    assert repo.run(program="mnemonic-validate").returncode == 0
    save_the_shown_memory(repo, "temporal:\n  validUntil: 2025-12-01T00:00:00Z\n")
    replay(repo, *blocks_of("memories.md", "console"))


def test_recall(repo):
    repo.hook(".", cues(UTC))
    repo.hook("api", cues(IDEMPOTENT))
    save_the_shown_memory(repo)
    [session] = blocks_of("recall.md", "console")
    replay(repo, session.replace("/home/me/shop", repo.root))


def test_coverage(repo):
    save_the_shown_memory(repo)
    assert "Store times in UTC" in run_scripts(repo, "coverage.md")


def test_integrations(repo):
    repo.write(".memhooks.toml", *blocks_of("integrations.md", "toml"))
    assert "✔ claude-code" in run_scripts(repo, "integrations.md")
    assert "memhooks event" in (repo.path / ".claude/settings.json").read_text()


def test_agents(repo):
    plan, memories = blocks_of("agents.md", "")
    repo.hook(".", cues(UTC))
    repo.hook("api", cues(IDEMPOTENT))
    save_the_shown_memory(repo)

    def sent(session):
        event = {"hook_event_name": "SessionStart", "cwd": f"{repo.root}/api"}
        payload = json.dumps(event | {"session_id": session})
        reply = repo.run("context", "--agent", "claude-code", stdin=payload)
        text = json.loads(reply.stdout)["hookSpecificOutput"]["additionalContext"]
        return text.replace(repo.root, "/home/me/shop")

    assert sent("one") == plan.strip()
    run_scripts(repo, "agents.md")
    assert sent("two").endswith(memories.strip())


def test_the_proposal_of_the_reference_fits_the_demo(repo):
    for name, text in demo_files().items():
        repo.write(name, text)
    [proposal] = blocks_of("commands.md", "json")
    done = repo.run("propose", "-", stdin=proposal)
    assert "2 actions would change" in done.stdout, done.stderr
