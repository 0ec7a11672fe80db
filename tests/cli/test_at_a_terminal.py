"""What the commands tell a person, where a program gets JSON or a diff."""

import json
import re
import shlex

import pytest

from memhooks_engine.hooks.reading.generated import new_cue
from tests.support.repository import BIN, cues
from tests.support.terminal import Terminal


@pytest.fixture
def repo(repo, monkeypatch):
    repo.hook(".", cues("Why UTC?", json.dumps(new_cue(".", ["gone.py"]))))
    repo.write("api/main.py")
    monkeypatch.chdir(repo.path)
    return repo


def shown(*arguments):
    with Terminal(*arguments, program=BIN / "memhooks") as terminal:
        assert terminal.exit_status() == 0
        terminal.mark()
        return terminal.shown


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("edit --query 'Why UTC?' --priority 0.5", "+    priority: 0.5"),
        ("move --query 'Why UTC?' --to api", "+++ b/api/MEMHOOKS.md"),
        ("remove --query 'Why UTC?'", "Delete `Why UTC?` from MEMHOOKS.md"),
        ("prune", "dropping 1 file reference and 1 automatic cue"),
    ],
)
def test_a_terminal_gets_words_and_a_pipe_json(repo, command, words):
    arguments = shlex.split(command)
    before = repo.text()
    assert json.loads(repo.run(*arguments, "--dry-run").stdout)["dry_run"] is True
    assert "nothing was written" in shown(*arguments, "--dry-run")
    assert repo.text() == before

    done = shown(*arguments)
    assert words in done and "Done: " in done and '"dry_run"' not in done
    assert repo.text() != before


def test_setting_up_names_each_file_and_its_purpose_in_a_few_lines(repo):
    done = repo.run("setup", "claude-code", "--apply")
    assert done.stdout == "" and len(done.stderr.splitlines()) < 15
    assert re.search(r"Wrote .claude/settings.json\n.*commit it", done.stderr)
    assert re.search(r"Wrote .claude/settings.local.json\n.*in a subfolder", done.stderr)


def test_the_undo_that_a_migration_names_spares_a_later_note(repo):
    old = repo.write("api/MEMHOOKS.md", "---\nschema: memhooks/v1\n---\n").read_text()
    [command] = re.findall(r"`memhooks (undo.*?)`", repo.run("migrate", "--apply").stdout)
    repo.run("note", "Who is on call?", check=True)
    repo.run(*shlex.split(command), check=True)
    assert repo.text("api") == old and "Who is on call?" in repo.text()


def test_a_missing_or_mistyped_command_gets_help(repo):
    bare = repo.run()
    assert bare.returncode == 2 and "show the plan" in bare.stderr
    typo = repo.run("audti")
    assert typo.returncode == 2 and "did you mean `audit`?" in typo.stderr
