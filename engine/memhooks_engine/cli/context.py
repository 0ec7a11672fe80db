"""`memhooks context`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine import api
from memhooks_engine.cli.json_input import read_event
from memhooks_engine.cli.runtime import (
    say_json,
)
from memhooks_engine.errors import EngineError
from memhooks_engine.settings import MAX_CHARS
from memhooks_engine.values import Fields, Value, is_mapping, list_or_empty

_CLAUDE_CODE_EVENTS = ("SessionStart", "UserPromptSubmit")
_CLAUDE_CODE_CAP = 10_000  # It injects no more than this.


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "The event is one JSON object on standard input. The exit status is always 0."


def run(arguments: Namespace) -> int:
    say_json(_answer(read_event()), indent=None)
    return 0


def _answer(event: Value) -> Fields:
    if not is_mapping(event):
        raise EngineError("the event must be a JSON object")
    name, cwd = event.get("hook_event_name"), event.get("cwd") or "."
    if name != "pre_llm_call" and name not in _CLAUDE_CODE_EVENTS:
        return {}
    if not isinstance(cwd, str):
        raise EngineError("`cwd` must be a string")
    cap = MAX_CHARS.read(_CLAUDE_CODE_CAP if name in _CLAUDE_CODE_EVENTS else None)
    files, roles = _strings(event, "active_files"), _strings(event, "active_roles")
    text = api.context(cwd, files=files, roles=roles, max_chars=cap)
    if text and name in _CLAUDE_CODE_EVENTS:
        return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
    return {"context": text} if text else {}


def _strings(event: Fields, key: str) -> list[str]:
    values = event.get(key) or []
    strings = [value for value in list_or_empty(values) if isinstance(value, str)]
    if strings != values:
        raise EngineError(f"`{key}` must be a list of strings")
    return strings
