"""An agent's tool calls, beside the least that a Python process costs."""

import json
import sys

from tests.benchmarks.commands import timed


def hook_jobs(repo, deepest):
    def call(session):
        event = {"hook_event_name": "PostToolUse", "session_id": session, "cwd": repo.root}
        return json.dumps(event | {"tool_name": "Grep", "tool_input": {"path": deepest}})

    command = "context --agent claude-code"
    yield "`context`, a first delivery", timed(repo, command, call("new{n}"))
    repo.run(*command.split(), stdin=call("known"))
    yield "`context`, nothing new", timed(repo, command, call("known"))
    yield '`python -c "import json"`', timed(repo, "-c 'import json'", program=sys.executable)
