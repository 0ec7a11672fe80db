"""Setting up the agents that read hooks from a file in the project."""

import contextlib
import glob
from collections.abc import Iterator
from functools import partial

from memhooks_engine.errors import EditError, EngineError
from memhooks_engine.setup.handlers import Handler, faults, handlers_in, missing_programs
from memhooks_engine.setup.json_file import JsonFile, Route
from memhooks_engine.setup.targets import Setup, Status, Target
from memhooks_engine.setup.wiring import PROJECT_WIRINGS, Wire, Wiring
from memhooks_engine.storage import folders
from memhooks_engine.storage.changes import Change, FileChange
from memhooks_engine.storage.files import read_text
from memhooks_engine.values import (
    Fields,
    Value,
    is_list,
    is_mapping,
    list_or_empty,
    mapping_or_empty,
)


def connected_agents(root: str) -> list[str]:
    """The agents whose project settings run `memhooks context`, in an old set-up or a new one."""
    names = []
    for wiring in PROJECT_WIRINGS:
        with contextlib.suppress(EngineError):
            files = (file for _, file in _settings(wiring, root))
            if any(h.call.verb == "context" for f in files for h in handlers_in(f.value, wiring)):
                names.append(wiring.agent)
    return names


def _settings(wiring: Wiring, root: str) -> list[tuple[str | None, JsonFile]]:
    """The files that have our handlers, or else the one that should, each with its text."""

    def read(name: str) -> tuple[str | None, JsonFile]:
        text = read_text(folders.absolute(root, name))
        return text, JsonFile(name, text, wiring.allows_comments)

    usual = read(wiring.file)
    found = [usual]
    for name in sorted(glob.glob(wiring.other_files, root_dir=root)):
        if name.replace("\\", "/") != wiring.file:
            with contextlib.suppress(EngineError):  # The agent cannot read it either.
                found.append(read(name))
    return [each for each in found if any(handlers_in(each[1].value, wiring))] or [usual]


def _status(wiring: Wiring, root: str) -> Status:
    files = [file for _, file in _settings(wiring, root)]
    by_file = [list(handlers_in(file.value, wiring)) for file in files]
    if not any(by_file):
        return Status("absent")
    problems = [problem for handlers in by_file for problem in faults(handlers, wiring)]
    problems += [problem for file in files for problem in _obstacles(wiring, root, file)]
    return Status("incomplete" if problems else "connected", tuple(dict.fromkeys(problems)))


def _obstacles(wiring: Wiring, root: str, file: JsonFile) -> Iterator[str]:
    """What setting up does not mend."""
    yield from missing_programs(root, list(handlers_in(file.value, wiring)))
    settings = mapping_or_empty(file.value)
    if settings.get("disableAllHooks") is True:
        yield f"{file.name} turns all hooks off with `disableAllHooks`"
    if mapping_or_empty(settings.get("hooksConfig")).get("enabled") is False:
        yield f"{file.name} turns all hooks off with `hooksConfig.enabled`"


def _prepare(wiring: Wiring, root: str) -> Setup:
    changes, notes = [], list[str]()
    for before, file in _settings(wiring, root):
        _connect(file, wiring)
        notes += _obstacles(wiring, root, file)
        if file.text != before:
            changes.append(FileChange(file.name, before, file.text))
    change = Change(root, f"Set up {wiring.title}", tuple(changes), tuple(dict.fromkeys(notes)))
    return Setup(change, advice=(wiring.advice,))


def _connect(file: JsonFile, wiring: Wiring) -> None:
    """Handlers that are there are mended in place, and lend their way of starting `memhooks`."""
    if not is_mapping(file.value):
        raise EditError(f"{file.name} must hold a JSON object")
    earlier = list(handlers_in(file.value, wiring))
    if not wiring.grouped and "version" not in file.value:
        file.add((), 1, "version")
    for handler in reversed(earlier):  # From the end, so that the others' routes stay true.
        _mend(file, wiring, handler, earlier)
    launcher = earlier[0].call.launcher if earlier else "memhooks"
    for wire in wiring.wires:
        if not any(handler.serves(wire) for handler in handlers_in(file.value, wiring)):
            _add(file, wiring, wire, launcher)


def _mend(file: JsonFile, wiring: Wiring, handler: Handler, earlier: list[Handler]) -> None:
    call, entry = handler.call, handler.route[:3]
    wire = next((wire for wire in wiring.wires if handler.serves(wire)), None)
    if wire is None:
        if call.agent != wiring.agent:  # Tool events now do what it was there for.
            _remove(file, handler.route)
        return
    if handler != next(other for other in earlier if other.serves(wire)):
        _remove(file, handler.route)
        return
    if not wire.accepts(handler.matcher):
        shared = wiring.grouped and len(list_or_empty(_at(file, handler.route[:4]))) > 1
        if shared or not handler.matcher:
            _remove(file, handler.route)
            return
        file.replace((*entry, "matcher"), wire.tools)
    if call.agent != wiring.agent:
        command = wiring.command(call.launcher, call.verb).removesuffix(wiring.suffix)
        file.replace((*handler.route, handler.key), command + (call.rest or wiring.suffix))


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


TARGETS = tuple(
    Target(w.agent, w.title, w.file, partial(_status, w), partial(_prepare, w))
    for w in PROJECT_WIRINGS
)
