"""The options that describe a cue."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TypedDict

from memhooks_engine.cli.json_input import parse_json
from memhooks_engine.cli.runtime import UsageError, complain, say_json
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.values import Fields, is_mapping, mapping_or_empty
from memhooks_engine.hooks.edits.committing import apply
from memhooks_engine.hooks.reading.model import EntryValue
from memhooks_engine.hooks.reading.sources import WorkingTree


class CueOptions(TypedDict):
    """The keyword arguments of `api.note`."""

    priority: float | None
    roles: list[str]
    entities: list[EntryValue]
    resources: list[EntryValue]
    tags: list[str]
    backends: Fields


def add_cue_location(parser: ArgumentParser) -> None:
    parser.add_argument("--query", required=True, help="the cue's text")
    parser.add_argument("--cwd", default=".", help="use the nearest hook at or above this folder")


def add_cue_fields(parser: ArgumentParser) -> None:
    parser.add_argument("--priority", type=float, help="from 0 to 1")
    for name in ("role", "entity", "resource", "tag"):
        form = "a name" if name in ("role", "tag") else "a name or a JSON object"
        parser.add_argument(f"--{name}", action="append", default=[], help=f"{form}; repeatable")
    parser.add_argument("--backends", default="{}", help="a JSON object of settings per provider")


def cue_fields(arguments: Namespace) -> CueOptions:
    if arguments.priority is not None and not 0 <= arguments.priority <= 1:
        raise UsageError("--priority must be between 0.0 and 1.0")
    backends = parse_json(arguments.backends, "--backends")
    if not is_mapping(backends):
        raise UsageError('--backends must be a JSON object, such as {"mem0": {"top_k": 5}}')
    return {
        "priority": arguments.priority,
        "roles": arguments.role,
        "entities": [_named(text, "--entity") for text in arguments.entity],
        "resources": [_named(text, "--resource") for text in arguments.resource],
        "tags": arguments.tag,
        "backends": backends,
    }


def _named(text: str, option: str) -> EntryValue:
    return mapping_or_empty(parse_json(text, option)) if text.lstrip().startswith("{") else text


def write_cues(arguments: Namespace, prepare: Callable[[WorkingTree], Change]) -> int:
    """Make the change, or only show it, and answer in JSON."""
    change, warnings = apply(arguments.cwd, prepare, arguments.dry_run)
    diff = "".join(change.diff())
    say_json({"changed": bool(change.files), "dry_run": arguments.dry_run, "diff": diff}, None)
    complain(*(f"warning: {text}" for text in (*change.notes, *warnings)))
    return 0
