"""What the real programs sent to `memhooks`, kept so that `make test` can replay it."""

import json
import re
from pathlib import Path

from tests.real_agents.mock_model import MAIN_TASK, SUBTASK, SUMMARY
from tests.support.repository import BIN, cues

RECORDINGS = Path(__file__).with_name("recordings")
ROOT_CUE, FOLDER_CUE = "Why one ledger?", "Why are refunds queued?"
ROOT_MARK = "/ROOT"

_RECORDER = """#!/bin/sh
call=$(mktemp -d "{log}/$(date +%s%N).XXXX")
echo "$@" > "$call/arguments"
tee "$call/event" | "{memhooks}" "$@" | tee "$call/reply"
"""
_KEPT_IN_PROSE = (MAIN_TASK, SUBTASK, SUMMARY, "<session_context>")


def fill(repo):
    repo.hook(".", cues(ROOT_CUE))
    repo.hook("billing", cues(FOLDER_CUE))
    for name in ("README", *(f"billing/{letter}.txt" for letter in "abcd")):
        repo.write(name, "text\n")
    repo.commit()


def turn_anchors_on(repo):
    repo.write(".memhooks.toml", '[anchors]\nmode = "existing"\n')


def cues_in(text):
    return [cue for cue in (ROOT_CUE, FOLDER_CUE) if cue in text]


class Recorder:
    """A `memhooks` for PATH that notes each call and passes it on."""

    def __init__(self, folder):
        self.folder, self._log = folder, folder / "calls"
        self._log.mkdir(parents=True)
        (folder / "memhooks").write_text(_RECORDER.format(log=self._log, memhooks=BIN / "memhooks"))
        (folder / "memhooks").chmod(0o755)

    def save(self, name, repo):
        calls = sorted(self._log.iterdir())
        # Hermes hands our earlier replies back, and they decide what it is sent next.
        replies = (json.loads((call / "reply").read_text() or "{}") for call in calls)
        ours = [reply["context"] for reply in replies if "context" in reply]
        kept = re.compile("|".join(map(re.escape, (*ours, *_KEPT_IN_PROSE))))
        lines = (
            {
                "arguments": (call / "arguments").read_text().split(),
                "event": _scrubbed(json.loads((call / "event").read_text()), repo, kept),
                "cues": cues_in((call / "reply").read_text()),
            }
            for call in calls
        )
        RECORDINGS.mkdir(exist_ok=True)
        (RECORDINGS / f"{name}.jsonl").write_text("".join(f"{json.dumps(x)}\n" for x in lines))


def _scrubbed(value, repo, kept, is_argument=False):
    """No path of the machine, and of prose only what `kept` matches."""
    if isinstance(value, dict):
        return {
            key: _scrubbed(item, repo, kept, is_argument or key in ("tool_input", "toolArgs"))
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_scrubbed(item, repo, kept, is_argument) for item in value]
    if not isinstance(value, str):
        return value
    if re.search(r"\s", value) and not is_argument:
        value = " ".join([*kept.findall(value), "..."])
    text = value.replace(repo.root, ROOT_MARK)
    return "/ELSEWHERE" if str(repo.path.parent) in text else text
