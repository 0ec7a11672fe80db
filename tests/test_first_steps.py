"""What the README and the first-steps page show is what the commands really do."""

import json
import os
import re
import subprocess

from tests.manual import FOLDER
from tests.support.repository import BIN


def code_blocks(page):
    """The language and the text of each fenced block."""
    return re.findall(r"^```(\w+)\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def test_the_first_steps_succeed_and_print_what_the_page_shows(tmp_path, private_home):
    (private_home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.invalid\n")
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
