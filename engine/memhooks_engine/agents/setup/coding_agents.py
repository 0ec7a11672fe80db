"""Setting up the agents that read hooks from a file in the project."""

from collections.abc import Iterator
from functools import partial

from memhooks_engine.agents.setup.faults import faults, missing_programs
from memhooks_engine.agents.setup.handlers import Handler, handlers_in, settings_files
from memhooks_engine.agents.setup.json_file import JsonFile, Route
from memhooks_engine.agents.setup.targets import Setup, Status, Target
from memhooks_engine.agents.setup.wiring import PROJECT_WIRINGS, Wire, Wiring
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.values import (
    Fields,
    Value,
    is_list,
    is_mapping,
    list_or_empty,
    mapping_or_empty,
)


def _status(wiring: Wiring, root: str) -> Status:
    files = settings_files(wiring.contract, root)
    if not any(any(handlers_in(file.value)) for file in files):
        return Status("absent")
    problems = tuple(_problems(wiring, root, files))
    return Status("incomplete" if problems else "connected", problems)


def _problems(wiring: Wiring, root: str, files: list[JsonFile]) -> Iterator[str]:
    handlers = [handler for file in files for handler in handlers_in(file.value)]
    yield from faults(handlers, wiring)
    yield from missing_programs(root, handlers)
    for file in files:
        name, settings = file.name, mapping_or_empty(file.value)
        if file.text.startswith("\ufeff") and not wiring.reads_bom:
            yield f"{wiring.contract.title} cannot read {name}: save it without a byte-order mark"
        if settings.get("disableAllHooks") is True:
            yield f"{name} turns all hooks off with `disableAllHooks`"
        if mapping_or_empty(settings.get("hooksConfig")).get("enabled") is False:
            yield f"{name} turns all hooks off with `hooksConfig.enabled`"


def _prepare(wiring: Wiring, root: str) -> Setup:
    files = settings_files(wiring.contract, root)
    _connect(files[0], wiring)
    for file in files[1:]:  # The agent would run these as well.
        for handler in reversed(list(handlers_in(file.value))):
            if handler.runs_only_ours:
                _remove(file, handler.route)
    changes = tuple(FileChange(f.name, f.original, f.text) for f in files if f.text != f.original)
    remaining = tuple(_problems(wiring, root, files))
    change = Change(root, f"Set up {wiring.contract.title}", changes, remaining)
    return Setup(change, advice=(wiring.advice,))


def _connect(file: JsonFile, wiring: Wiring) -> None:
    """Handlers that are there are mended in place, and lend their way of starting `memhooks`."""
    if not is_mapping(file.value):
        raise EditError(f"{file.name} must hold a JSON object")
    earlier = list(handlers_in(file.value))
    if not wiring.grouped and "version" not in file.value:
        file.add((), 1, "version")
    for handler in reversed(earlier):  # From the end, so that the others' routes stay true.
        _mend(file, wiring, handler, earlier)
    launcher = next((each.launcher for each in earlier if each.runs_only_ours), "memhooks")
    for wire in wiring.wires:
        if not any(map(wire.is_served_by, handlers_in(file.value))):
            moved = next(filter(wire.is_served_by, earlier), None)
            start, rest = (moved.launcher, moved.rest) if moved else (launcher, "")
            _add(file, wiring, wire, wiring.command(start, wire.verb, rest))


def _mend(file: JsonFile, wiring: Wiring, handler: Handler, earlier: list[Handler]) -> None:
    """One that runs other commands too keeps its place and its matcher."""
    wire = next((wire for wire in wiring.wires if wire.is_served_by(handler)), None)
    is_old = handler.agent != wiring.contract.name
    if handler.runs_only_ours:
        # An old one on another event did what tool events now do.
        spare = handler != next(filter(wire.is_served_by, earlier)) if wire else is_old
        misplaced = wire and not wire.accepts(handler.matcher)
        shared = len(handler.route) > 3 and len(list_or_empty(_at(file, handler.route[:4]))) > 1
        if spare or (misplaced and (shared or not handler.matcher)):
            _remove(file, handler.route)
            return
        if wire and misplaced:
            file.replace((*handler.route[:3], "matcher"), wire.tools)
    if is_old:
        command = wiring.command(handler.launcher, handler.verb, handler.rest)
        file.replace((*handler.route, handler.key), command)


def _remove(file: JsonFile, route: Route) -> None:
    """Its group and its event go too, if nothing else is in them."""
    while len(route) > 2 and len(list_or_empty(_at(file, route[:-1]))) == 1:
        route = route[:3] if len(route) > 3 else route[:2]
    file.remove(route)


def _add(file: JsonFile, wiring: Wiring, wire: Wire, command: str) -> None:
    handler: Fields = {"type": "command", "command": command, **dict([wiring.timeout])}
    entry: Fields = {"matcher": wire.tools} if wire.tools else {}
    entry |= {"hooks": [handler]} if wiring.grouped else handler
    if "hooks" not in mapping_or_empty(file.value):
        file.add((), {wire.event: [entry]}, "hooks")
    elif not is_mapping(events := _at(file, ("hooks",))):
        raise EditError(f"{file.name}: `hooks` must be an object")
    elif wire.event not in events:
        file.add(("hooks",), [entry], wire.event)
    elif is_list(events[wire.event]):
        file.add(("hooks", wire.event), entry)
    else:
        raise EditError(f"{file.name}: `hooks.{wire.event}` must be a list")


def _at(file: JsonFile, route: Route) -> Value:
    value = file.value
    for key in route:
        value = mapping_or_empty(value)[key] if isinstance(key, str) else list_or_empty(value)[key]
    return value


def _target(wiring: Wiring) -> Target:
    contract, status, prepare = wiring.contract, partial(_status, wiring), partial(_prepare, wiring)
    return Target(contract.name, contract.title, contract.project_file or "", status, prepare)


TARGETS = tuple(map(_target, PROJECT_WIRINGS))
