"""The commands that change hooks: `init`, `note`, `edit`, `move`, `remove` and `prune`.

The last four answer a program in JSON, and a person at a terminal in a sentence.
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import NoReturn

from memhooks_engine import api
from memhooks_engine.cli.options import add_cwd, add_dry_run, add_path
from memhooks_engine.cli.runtime import UsageError, complain, report, say, say_diff, say_json
from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.values import Fields, Value, is_mapping
from memhooks_engine.hooks.edits.commands.notes import (
    edit_cue,
    effective_copy,
    note_fields,
    required_cue,
)
from memhooks_engine.hooks.edits.commands.writing import apply
from memhooks_engine.hooks.edits.moves import move_cues
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.reading.schema import CUE_FIELDS, Field, Shape
from memhooks_engine.hooks.reading.sources import WorkingTree

_OPTION_HELP = {
    Shape.TEXT: "a text",
    Shape.WEIGHT: "from 0 to 1; the lowest are dropped first from a plan that is too long",
    Shape.ROLES: "only for agents with this role; repeatable",
    Shape.WORDS: "a name; repeatable",
    Shape.ENTRIES: "a name or a JSON object; repeatable",
    Shape.SETTINGS: 'settings for memory stores, as JSON, such as {"mem0": {"top_k": 5}}',
}


def init_arguments(parser: ArgumentParser) -> None:
    add_path(parser)


def init(arguments: Namespace) -> int:
    result = api.init(arguments.path)
    say(f"MemHooks enabled: {result.hook}")
    return report(result)


def note_arguments(parser: ArgumentParser) -> None:
    _add_cue(parser, "the cue: a question to ask memory")
    _add_field_options(parser)


def note(arguments: Namespace) -> int:
    text = _cue_text(arguments, "note")
    result = api.write_note(_given_fields(text, arguments), arguments.cwd)
    say(f"Updated {result.hook}")  # Scripts for the reference expect this after every note.
    if not result.changed:
        complain("warning: the hook had this cue already, so nothing was written")
    return report(result)


def edit_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "A field that is given replaces the cue's own. All else stays, comments too."
    _add_cue(parser)
    parser.add_argument("--text", metavar="NEW", help="the new wording")
    _add_field_options(parser)
    names = [field.name for field in CUE_FIELDS]
    parser.add_argument(
        "--clear", action="append", default=[], choices=names, help="drop a field; repeatable"
    )
    add_dry_run(parser)


def edit(arguments: Namespace) -> int:
    query = _cue_text(arguments, "edit")
    text = query if arguments.text is None else arguments.text
    given = _given_fields(text, arguments)
    cleared = [field.key for field in CUE_FIELDS if field.name in arguments.clear]
    return _write(arguments, lambda tree: edit_cue(tree, query, given, cleared))


def move_arguments(parser: ArgumentParser) -> None:
    _add_cue(parser)
    parser.add_argument(
        "--to", required=True, metavar="FOLDER", help="its hook is created if need be"
    )
    parser.add_argument("--copy", action="store_true", help="leave the cue where it is, too")
    add_dry_run(parser)


def move(arguments: Namespace) -> int:
    query = _cue_text(arguments, "move")

    def prepare(tree: WorkingTree) -> Change:
        destination = locate(arguments.to)
        if destination.root != tree.root:
            raise EngineError(f"{arguments.to} is outside the root {tree.root}")
        _, cue = required_cue(tree, query)
        return move_cues(tree, [cue], destination.folder, arguments.copy)

    return _write(arguments, prepare)


def remove_arguments(parser: ArgumentParser) -> None:
    _add_cue(parser)
    add_dry_run(parser)


def remove(arguments: Namespace) -> int:
    query = _cue_text(arguments, "remove")
    result = api.remove(query, cwd=arguments.cwd, dry_run=arguments.dry_run)
    here = locate(arguments.cwd)
    if result.hook != folders.absolute(here.root, folders.hook_name(here.folder)):
        complain(f"note: {arguments.cwd} has no hook of its own; the nearest is {result.hook}")
    if not result.changed:
        complain(f"note: {_why_not_removed(WorkingTree(here), query)}")
    if not sys.stdout.isatty():
        say_json({"changed": bool(result.changed), "dry_run": arguments.dry_run}, indent=None)
    elif result.changed:
        hook = folders.relative(here.root, result.hook or "")
        _say_result(f"Delete {quoted(query)} from {hook}", arguments.dry_run)
    return report(result)


def _why_not_removed(tree: WorkingTree, query: str) -> str:
    *above, nearest = tree.chain(tree.location.folder)
    missing = f"{folders.hook_name(nearest.folder)} has no cue {quoted(query)}"
    for hook in reversed(above):
        if cue := effective_copy(hook, query):
            return f"{missing}; it is at {wording.place(hook, cue.start)}"
    return missing


def prune_arguments(parser: ArgumentParser) -> None:
    add_path(parser, "prune the hooks at and below this folder")
    parser.add_argument("--all", action="store_true", help="prune every hook below the root")
    add_dry_run(parser)


def prune(arguments: Namespace) -> int:
    result = api.prune(arguments.path, whole_root=arguments.all, dry_run=arguments.dry_run)
    summary = {
        "hooks_changed": len(result.changed),
        "resources_removed": result.resources_removed,
        "queries_removed": result.queries_removed,
        "dry_run": arguments.dry_run,
    }
    if not sys.stdout.isatty():
        say_json(summary, indent=None)
    elif result.changed:
        references = counted(result.resources_removed, "file reference")
        cues = counted(result.queries_removed, "automatic cue")
        hooks = counted(len(result.changed), "hook")
        _say_result(f"Update {hooks}, dropping {references} and {cues}", arguments.dry_run)
    else:
        say("Nothing to prune in the automatic cues. `memhooks audit` checks the other cues.")
    return report(result)


def _add_cue(parser: ArgumentParser, help: str = "the cue's text") -> None:
    """Add the arguments that name a cue and its hook."""
    parser.add_argument("cue", nargs="?", metavar="TEXT", help=help)
    parser.add_argument("--query", help="the same as TEXT")
    add_cwd(parser, "use the nearest hook at or above this folder")


def _cue_text(arguments: Namespace, command: str) -> str:
    """The text that was given, either as TEXT or with `--query`."""
    given: list[str] = [text for text in (arguments.cue, arguments.query) if text is not None]
    if len(given) != 1:
        example = f'memhooks {command} "Why do we retry twice?"'
        raise UsageError(f"give the cue's text once, as in: {example}")
    return given[0]


def _option(field: Field) -> str:
    return "--" + (field.singular or field.name).replace("_", "-")


def _add_field_options(parser: ArgumentParser) -> None:
    """Add an option for each field that a cue can have."""
    for field in CUE_FIELDS:
        parser.add_argument(
            _option(field),
            dest=field.name,
            metavar=(field.singular or field.name).upper(),
            action="append" if field.is_list else "store",
            type=float if field.shape is Shape.WEIGHT else str,
            help=_OPTION_HELP[field.shape],
        )


def _given_fields(text: str, arguments: Namespace) -> Fields:
    """The cue that `text` and the field options describe."""
    return note_fields(text, {field.name: _option_value(field, arguments) for field in CUE_FIELDS})


def _option_value(field: Field, arguments: Namespace) -> Value:
    given = getattr(arguments, field.name)
    option = _option(field)
    if given is None:
        return None
    if field.shape is Shape.WEIGHT and not 0 <= given <= 1:
        raise UsageError(f"{option} must be between 0.0 and 1.0")
    value: Value = given
    if field.shape is Shape.ENTRIES:
        value = [_parse_json(text, option) if _is_object(text) else text for text in given]
    elif field.shape is Shape.SETTINGS:
        value = _parse_json(given, option)
        if not is_mapping(value):
            raise UsageError(option + ' must be a JSON object, such as {"mem0": {"top_k": 5}}')
    return value


def _parse_json(text: str, option: str) -> Value:
    try:
        value: Value = json.loads(text, parse_constant=_refuse_constant, parse_int=_parse_integer)
    except RecursionError:
        raise UsageError(f"{option} is nested too deeply") from None
    except ValueError as error:
        raise UsageError(f"{option} is not valid JSON: {error}") from None
    return value


def _refuse_constant(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not a number")


def _parse_integer(digits: str) -> float:
    """One wider than 64 bits becomes a float, or the reference could not read the hook back."""
    if len(digits) <= 20 and -(2**63) <= int(digits) < 2**64:
        return int(digits)
    return float(digits)


def _is_object(text: str) -> bool:
    return text.lstrip().startswith("{")


def _write(arguments: Namespace, prepare: Callable[[WorkingTree], Change]) -> int:
    """Make the change, or only show it for `--dry-run`."""
    change, warnings = apply(arguments.cwd, prepare, arguments.dry_run)
    if not sys.stdout.isatty():
        diff = "".join(change.diff())
        answer = {"changed": bool(change.files), "dry_run": arguments.dry_run, "diff": diff}
        say_json(answer, indent=None)
    elif change.files:
        say_diff(change.diff())
        _say_result(change.title, arguments.dry_run)
    else:
        say("Nothing changes: the cue is like that already.")
    complain(*(f"warning: {text}" for text in (*change.notes, *warnings)))
    return 0


def _say_result(title: str, dry_run: bool) -> None:
    say(f"Dry run, so nothing was written: {title}" if dry_run else f"Done: {title}")
