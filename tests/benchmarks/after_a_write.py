"""From a write to the changed row on screen, in a real repository with a hook at its root."""

import re
import statistics

from tests.benchmarks.interface import FIRST_FRAME, rest
from tests.benchmarks.measuring import Job
from tests.support.model import model_folder
from tests.support.terminal import Terminal

WRITES = 5


def _add_repeated_cue(repo, text):
    """Write a cue twice, which the audit reports. A name in it is looked up in the history."""
    before, key, after = repo.text().partition("recall_queries:\n")
    indent = after[: len(after) - len(after.lstrip(" "))]
    repo.write("MEMHOOKS.md", before + key + f"{indent}- {text}\n" * 2 + after)


def _agent_writes(repo, terminal, number):
    started = terminal.mark()
    _add_repeated_cue(repo, f"Why was old_step{number} dropped?")
    return terminal.wait_for(f"step{number}") - started


def _confirm(terminal, keys):
    terminal.send(keys)
    terminal.wait_for("y writes")
    rest(terminal)
    return terminal.send("y")


def _delete_a_cue(repo, terminal, number):
    """Each of the first cues is written twice, so deleting a copy removes a warning."""
    sent = _confirm(terminal, "g" + "j" * number + "d")
    *_, count = re.findall(rb"(\d+) warnings", terminal.output)
    return terminal.wait_for(f"{int(count) - 1} warning") - sent


def _review_length(terminal):
    """The last total in the review's heading. The status bar counts "3 of 20" too."""
    *_, count = re.findall(r"Review +\d+ of (\d+)", terminal.shown)
    return int(count)


def _keep_a_cue(repo, terminal, number):
    sent = _confirm(terminal, "GkK\r")
    count = _review_length(terminal)
    return terminal.wait_for(f"1 of {count - 1}") - sent


def _agent_writes_a_note(repo, terminal, number):
    count = _review_length(terminal)
    started = terminal.mark()
    _add_repeated_cue(repo, f"Job {number} moved to old_step{number} in PR 12 on 2026-03-01")
    return terminal.wait_for(f"1 of {count + 1}") - started


def _job(name, repo, opening_key, write):
    def run(install):
        for number in range(WRITES + 2):
            _add_repeated_cue(repo, f"Who owns area {number}?")
        env = install.env | {"MEMHOOKS_MODEL": model}
        program = install.bin / "memhooks-tui"
        with Terminal(repo.root, size=(160, 70), env=env, program=program) as terminal:
            terminal.wait_for(FIRST_FRAME)
            while not terminal.has_shown("to review"):
                terminal.idle(0.1)
            rest(terminal)
            terminal.send(opening_key)
            seconds = []
            for number in range(WRITES):
                rest(terminal)
                seconds.append(write(repo, terminal, number))
        repo.git("checkout", "-q", ".")
        repo.git("clean", "-qfd")
        return statistics.median(seconds)

    model = model_folder()
    return Job(name, run, runs=1, only_this_release=True)


def jobs(repo):
    yield _job("An agent's write, to its row in the panes", repo, "2", _agent_writes)
    yield _job("An agent's write, to the review's queue", repo, "p", _agent_writes_a_note)
    yield _job("The app's write, to the panes", repo, "2", _delete_a_cue)
    yield _job("The app's write, to the review", repo, "p", _keep_a_cue)
