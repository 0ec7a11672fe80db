"""An agent's tool calls, beside the least that a Python process costs."""

import json
import shutil
import sys

from tests.benchmarks.commands import REFERENCE, attempt_at
from tests.benchmarks.figures import in_turns
from tests.support.repository import BIN

_RUNS = 21


def hook_jobs(repo, deepest):
    def call(session):
        event = {"hook_event_name": "PostToolUse", "session_id": session, "cwd": repo.root}
        return json.dumps(event | {"tool_name": "Grep", "tool_input": {"path": deepest}})

    command = "context --agent claude-code"
    repo.run(*command.split(), stdin=call("known"))
    jobs = {
        '`python -c "import json"`': attempt_at(repo, "-c 'import json'", program=sys.executable),
        "`context`, a first delivery": attempt_at(repo, command, call("new{n}")),
        "`context`, nothing new": attempt_at(repo, command, call("known")),
    }
    # In a folder below, so that the writes are no news to the calls above.
    folder = f"{deepest}/written"
    repo.hook(folder)
    for name, program in {"": BIN / "memhooks", "reference ": REFERENCE}.items():
        for number in range(_RUNS):
            repo.write(f"{folder}/{name}{number}.py")
        edit = {"hook_event_name": "post_tool_call", "cwd": f"{repo.root}/{folder}"}
        edit["tool_input"] = {"path": name + "{n}.py"}
        note = f"note --cwd {folder} --query '{name}Cue {{n}}'"
        if program:
            jobs[f"{name}`note`"] = attempt_at(repo, note, program=program)
            jobs[f"{name}`event`"] = attempt_at(repo, "event", json.dumps(edit), program)
    yield from in_turns(jobs, _RUNS)
    shutil.rmtree(repo.path / folder)
