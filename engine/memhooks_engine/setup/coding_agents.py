"""Setting up the agents that read hooks from a file in the project."""

from collections.abc import Iterator
from functools import partial

from memhooks_engine.errors import EditError
from memhooks_engine.setup.faults import faults, missing_programs
from memhooks_engine.setup.targets import Setup, Status, Target
from memhooks_engine.setup.wiring import PROJECT_WIRINGS, Wire, Wiring
from memhooks_engine.storage.agent_settings import Handler, handlers_in, settings_files
from memhooks_engine.storage.changes import Change, FileChange
from memhooks_engine.storage.json_file import JsonFile, Route
from memhooks_engine.values import (
    Fields,
    Value,
    is_list,
    is_mapping,
    list_or_empty,
    mapping_or_empty,
)


def _status(wiring: Wiring, root: str) -> Status:
    files = settings_files(wiring.contract, root)
    by_file = [list(handlers_in(file.value)) for file in files]
    if not any(by_file):
        return Status("absent")
    problems = [problem for handlers in by_file for problem in faults(handlers, wiring)]
    problems += [problem for file in files for problem in _obstacles(root, file)]
    return Status("incomplete" if problems else "connected", tuple(dict.fromkeys(problems)))


def _obstacles(root: str, file: JsonFile) -> Iterator[str]:
    """What setting up does not mend."""
    yield from missing_programs(root, list(handlers_in(file.value)))
    settings = mapping_or_empty(file.value)
    if settings.get("disableAllHooks") is True:
        yield f"{file.name} turns all hooks off with `disableAllHooks`"
    if mapping_or_empty(settings.get("hooksConfig")).get("enabled") is False:
        yield f"{file.name} turns all hooks off with `hooksConfig.enabled`"


def _prepare(wiring: Wiring, root: str) -> Setup:
    changes, notes = [], list[str]()
    for file in settings_files(wiring.contract, root):
        _connect(file, wiring)
        notes += _obstacles(root, file)
        if file.text != file.original:
            changes.append(FileChange(file.name, file.original, file.text))
    change = Change(
        root, f"Set up {wiring.contract.title}", tuple(changes), tuple(dict.fromkeys(notes))
    )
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
    launcher = earlier[0].launcher if earlier else "memhooks"
    for wire in wiring.wires:
        if not any(wire.is_served_by(handler) for handler in handlers_in(file.value)):
            _add(file, wiring, wire, launcher)


def _mend(file: JsonFile, wiring: Wiring, handler: Handler, earlier: list[Handler]) -> None:
    wire = next((wire for wire in wiring.wires if wire.is_served_by(handler)), None)
    if wire is None:
        if handler.agent != wiring.contract.name:  # Tool events now do what it was there for.
            _remove(file, handler.route)
        return
    if handler != next(other for other in earlier if wire.is_served_by(other)):
        _remove(file, handler.route)
        return
    if not wire.accepts(handler.matcher):
        shared = len(handler.route) > 3 and len(list_or_empty(_at(file, handler.route[:4]))) > 1
        if shared or not handler.matcher:
            _remove(file, handler.route)
            return
        file.replace((*handler.route[:3], "matcher"), wire.tools)
    if handler.agent != wiring.contract.name:
        command = wiring.command(handler.launcher, handler.verb, handler.rest)
        file.replace((*handler.route, handler.key), command)


def _remove(file: JsonFile, route: Route) -> None:
    """Its group and its event go too, if nothing else is in them."""
    while len(route) > 2 and len(list_or_empty(_at(file, route[:-1]))) == 1:
        route = route[:3] if len(route) > 3 else route[:2]
    file.remove(route)


def _add(file: JsonFile, wiring: Wiring, wire: Wire, launcher: str) -> None:
    command = wiring.command(launcher, wire.verb)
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
