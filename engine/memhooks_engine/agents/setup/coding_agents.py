"""Connect Claude Code, Codex, Gemini CLI and Copilot, whose settings are JSON in the project.

A handler is an entry of those settings that runs `memhooks` on one of the agent's events. Ours are
added, mended or removed, and everything else in the file stays as it is.
"""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from memhooks_engine.agents.contracts import CONTRACTS, Contract
from memhooks_engine.agents.setup.handlers import (
    Handler,
    handlers_in,
    read_settings,
    settings_files,
)
from memhooks_engine.agents.setup.json_file import JsonFile, Route
from memhooks_engine.agents.setup.required_handlers import (
    RequiredHandler,
    command_for,
    context_handlers,
    faults,
    mended_command,
    programs_of,
    required_handlers,
)
from memhooks_engine.agents.setup.skill_and_rule import add_rule, offer_of_rule, skill_state
from memhooks_engine.agents.setup.targets import (
    Setup,
    SetupStatus,
    SetupStep,
    SetupTarget,
    missing_programs,
    only_in_virtual_environment,
)
from memhooks_engine.core import git
from memhooks_engine.core.errors import EditError, EngineError
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.files.roots import git_root
from memhooks_engine.core.scanning.ignore import IgnoreLookup
from memhooks_engine.core.values import (
    Fields,
    is_list,
    is_mapping,
    list_or_empty,
    mapping_or_empty,
)

_ENTRY_DEPTH = 3  # of the route to an event's entry: `hooks`, the event, a position


def _status(contract: Contract, root: str) -> SetupStatus:
    """How far an agent is set up: its handlers and its skill."""
    files = settings_files(contract, root)
    if not _handlers_of(files):
        return SetupStatus("absent")
    handlers = _status_of(contract, root, files)
    skill = skill_state(contract, root)
    return SetupStatus.present(
        handlers.problems + skill.problems, handlers.warnings + skill.warnings
    )


def _status_of(contract: Contract, root: str, files: list[JsonFile]) -> SetupStatus:
    """What is wrong with the handlers in `files`, which need not be written yet."""
    required = required_handlers(contract, root)
    problems: list[str] = []
    # The file for subfolders stands alone there. Where both apply, equal handlers run once.
    personal = [file for file in files if file.name == contract.subfolder_file]
    shared = [file for file in files if file.name != contract.subfolder_file]
    for group in filter(None, (shared, personal)):
        problems += faults(contract, required, _handlers_of(group))
    if contract.subfolder_file and not personal:
        problems.append(
            f"started in a subfolder it gets no cues: {contract.subfolder_file} has no handlers"
        )

    programs = programs_of(root, _handlers_of(files))
    search_path = _path_set_in(files)
    problems += missing_programs(programs, search_path)
    for file in files:
        problems += _obstacles(contract, file)
    warnings = []
    if contract.home_variable and not _is_set_up_for_user(contract):
        warnings.append(
            f"started in a subfolder, {contract.title} reads no project settings; for cues there, "
            f"`memhooks setup {contract.name} --user` changes your ~/{contract.project_file}"
        )
    if search_path is None:
        warnings += only_in_virtual_environment(programs)
    return SetupStatus.present(problems, warnings)


def _handlers_of(files: list[JsonFile]) -> list[Handler]:
    return [handler for file in files for handler in handlers_in(file.value)]


def _path_set_in(files: list[JsonFile]) -> str | None:
    """The PATH that an agent's settings give its commands, if they give one."""
    for file in reversed(files):
        path = mapping_or_empty(mapping_or_empty(file.value).get("env")).get("PATH")
        if isinstance(path, str):
            return path
    return None


def _obstacles(contract: Contract, file: JsonFile) -> Iterator[str]:
    """What keeps a file's handlers from running, and is for the person to change."""
    settings = mapping_or_empty(file.value)
    if file.text.startswith("\ufeff") and not contract.reads_bom:
        yield f"{contract.title} cannot read {file.name}: save it without a byte-order mark"
    if settings.get("disableAllHooks") is True:
        yield f"{file.name} turns all hooks off with `disableAllHooks`"
    if mapping_or_empty(settings.get("hooksConfig")).get("enabled") is False:
        yield f"{file.name} turns all hooks off with `hooksConfig.enabled`"


def _prepare(contract: Contract, root: str, allow_notes: bool = False) -> Setup:
    """Prepare the change that connects an agent, or mends its set-up."""
    required = required_handlers(contract, root)
    files = settings_files(contract, root)
    if contract.subfolder_file and all(file.name != contract.subfolder_file for file in files):
        files.append(read_settings(contract, root, contract.subfolder_file))
    launcher = _launcher_in(_handlers_of(files), "memhooks")
    steps: tuple[SetupStep, ...] = ()
    for file in files:
        if file is files[0] or file.name == contract.subfolder_file:
            _connect(file, contract, required, launcher)
        else:
            _disconnect(file)  # The agent would run its handlers as well.
        if file.name == contract.subfolder_file and file.original is None:
            steps = _hiding_from_git(root, file.name)

    rule_changes = add_rule(contract, root, files) if allow_notes else ()
    changes = tuple(
        FileChange(file.name, file.original, file.text)
        for file in files
        if file.text != file.original
    )
    after = _status_of(contract, root, files)
    skill = skill_state(contract, root)
    notes = after.problems + after.warnings + skill.warnings
    if allow_notes and contract.allow_rule and contract.allow_rule.caution:
        notes += (contract.allow_rule.caution,)
    change = Change(root, f"Set up {contract.title}", changes + rule_changes + skill.changes, notes)
    offer = "" if allow_notes else offer_of_rule(contract, root)
    purposes = {
        file.name: "teaches the agent to recall, note and tidy cues" for file in skill.changes
    }
    purposes |= _purposes_of_settings(contract, allow_notes)
    return Setup(change, steps, (contract.advice,), offer=offer, purposes=purposes)


def _purposes_of_settings(contract: Contract, allow_notes: bool) -> dict[str, str]:
    """What each of an agent's files is for, by its name."""
    purposes = {contract.project_file: "has the agent fetch cues as it works; commit it"}
    if contract.subfolder_file:
        purposes[contract.subfolder_file] = (
            f"your own copy of that: started in a subfolder, {contract.title} reads only this file"
        )
    if allow_notes and (rule := contract.allow_rule):
        allows = "lets the agent run `memhooks note` without approval"
        purposes[rule.file] = (
            f"{purposes[rule.file]}; {allows}" if rule.file in purposes else allows
        )
    return purposes


def prepare_for_user(contract: Contract) -> Setup:
    """Put the handlers that send cues into the user's own settings, which apply in every folder.

    Nothing of the repository goes there: no launcher of its own, and no handler for automatic cues.
    """
    home = _home(contract)
    file = read_settings(contract, home, contract.project_file)
    _connect(file, contract, context_handlers(contract), "memhooks")
    changes = (
        (FileChange(file.name, file.original, file.text),) if file.text != file.original else ()
    )
    notes = (*missing_programs(["memhooks"]), *_obstacles(contract, file))
    return Setup(Change(home, f"Set up {contract.title} for this user", changes, notes))


def _home(contract: Contract) -> str:
    return os.path.realpath(os.environ.get(contract.home_variable) or os.path.expanduser("~"))


def _is_set_up_for_user(contract: Contract) -> bool:
    try:
        file = read_settings(contract, _home(contract), contract.project_file)
    except EngineError:
        return False
    handlers = _handlers_of([file])
    return all(any(map(wanted.is_met_by, handlers)) for wanted in context_handlers(contract))


def _hiding_from_git(root: str, name: str) -> tuple[SetupStep, ...]:
    """The step that keeps a personal settings file from being committed, unless Git ignores it."""
    top = git_root(root)
    if not (top and git.in_repository(top)) or IgnoreLookup(top).git_ignores(str(Path(root, name))):
        return ()
    exclude = Path(git.exclude_file(top))

    def hide() -> None:
        exclude.parent.mkdir(exist_ok=True)
        with exclude.open("ab") as file:
            file.write(f"\n**/{name}\n".encode())

    return (SetupStep(f"have Git ignore {name} in this clone, as it is personal", hide),)


def _launcher_in(handlers: list[Handler], default: str) -> str:
    """How these handlers start `memhooks`, such as `uv run memhooks`."""
    return next((handler.launcher for handler in handlers if handler.runs_only_ours), default)


def _connect(
    file: JsonFile, contract: Contract, required: list[RequiredHandler], launcher: str
) -> None:
    """Mend the file's handlers in place, and add those that it lacks."""
    if not is_mapping(file.value):
        raise EditError(f"{file.name} must hold a JSON object")
    earlier = list(handlers_in(file.value))
    if not contract.groups_handlers and "version" not in file.value:
        file.add((), 1, "version")
    for handler in reversed(earlier):  # From the end, so that the others' routes stay true.
        _mend(file, contract, required, handler, earlier)
    for wanted in required:
        if any(map(wanted.is_met_by, handlers_in(file.value))):
            continue
        if moved := next(filter(wanted.is_met_by, earlier), None):
            command = mended_command(contract, moved)
        else:
            command = command_for(contract, _launcher_in(earlier, launcher), wanted.verb)
        _add(file, contract, wanted, command)


def _disconnect(file: JsonFile) -> None:
    """Remove the handlers that run nothing but `memhooks`."""
    for handler in reversed(list(handlers_in(file.value))):
        if handler.runs_only_ours:
            _remove(file, handler.route)


def _mend(
    file: JsonFile,
    contract: Contract,
    required: list[RequiredHandler],
    handler: Handler,
    earlier: list[Handler],
) -> None:
    """Correct or remove one handler. One that runs other commands too keeps its place."""
    wanted = next((wanted for wanted in required if wanted.is_met_by(handler)), None)
    if handler.runs_only_ours:
        if wanted:
            is_spare = handler != next(filter(wanted.is_met_by, earlier))
        else:  # Someone may have chosen to run `context` on a further event.
            is_spare = handler.verb == "event" or handler.agent != contract.name
        is_misplaced = wanted and not wanted.accepts(handler.matcher)
        # A matcher that others' handlers share is not ours to change; `_connect` adds a new entry.
        is_grouped = len(handler.route) > _ENTRY_DEPTH
        shares_matcher = is_grouped and len(list_or_empty(file.at(handler.route[:-1]))) > 1
        if is_spare or (is_misplaced and (shares_matcher or not handler.matcher)):
            _remove(file, handler.route)
            return
        if wanted and is_misplaced:
            file.replace((*handler.route[:_ENTRY_DEPTH], "matcher"), wanted.tools)
    command = mended_command(contract, handler)
    if command != handler.command:
        file.replace((*handler.route, handler.key), command)


def _remove(file: JsonFile, route: Route) -> None:
    """Remove a handler, and its group and its event too if nothing else is in them."""
    while len(route) >= _ENTRY_DEPTH and len(list_or_empty(file.at(route[:-1]))) == 1:
        route = route[:_ENTRY_DEPTH] if len(route) > _ENTRY_DEPTH else route[:-1]
    file.remove(route)


def _add(file: JsonFile, contract: Contract, wanted: RequiredHandler, command: str) -> None:
    timeout_key, timeout = contract.timeout
    handler: Fields = {"type": "command", "command": command, timeout_key: timeout}
    entry: Fields = {"matcher": wanted.tools} if wanted.tools else {}
    entry |= {"hooks": [handler]} if contract.groups_handlers else handler
    if "hooks" not in mapping_or_empty(file.value):
        file.add((), {wanted.event: [entry]}, "hooks")
    elif not is_mapping(events := file.at(("hooks",))):
        raise EditError(f"{file.name}: `hooks` must be an object")
    elif wanted.event not in events:
        file.add(("hooks",), [entry], wanted.event)
    elif is_list(events[wanted.event]):
        file.add(("hooks", wanted.event), entry)
    else:
        raise EditError(f"{file.name}: `hooks.{wanted.event}` must be a list")


TARGETS = tuple(
    SetupTarget(
        each.name,
        each.title,
        each.project_file,
        partial(_status, each),
        partial(_prepare, each),
        partial(_prepare, each, allow_notes=True) if each.allow_rule else None,
    )
    for each in CONTRACTS.values()
    if each.project_file
)
