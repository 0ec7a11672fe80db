"""`memhooks completion`, with its script run by a real bash."""

import shutil
import subprocess

import pytest

from memhooks_engine.cli.main import COMMANDS

COMPLETE = """
eval "$(cat)"
COMP_WORDS=(memhooks "$@")
COMP_CWORD=$#
function=$(complete -p memhooks | sed -E 's/.*-F ([^ ]+).*/\\1/')
$function
printf '%s\\n' "${COMPREPLY[@]}"
"""


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("ex", ["explain"]),
        ("audit --fi", ["--fix"]),
        ("audit --no", ["--no-cache"]),
        ("validate --format s", ["sarif"]),
        ("setup cl", ["claude-code"]),
        ("explain ap", ["api"]),
        ("note --cwd ap", ["api"]),
    ],
)
def test_bash_completes_commands_options_choices_and_paths(repo, typed, offered):
    repo.write("api/main.py", "")
    script = repo.run("completion", "bash", check=True).stdout
    command = ["bash", "-c", COMPLETE, "bash", *typed.split()]
    done = subprocess.run(command, input=script, cwd=repo.path, text=True, capture_output=True)
    assert done.stdout.split() == offered


def test_the_script_for_zsh_has_every_command(repo):
    script = repo.run("completion", "zsh", check=True).stdout
    assert script.startswith("#compdef memhooks")
    assert [name for name in COMMANDS if f"{name}:" not in script] == []
