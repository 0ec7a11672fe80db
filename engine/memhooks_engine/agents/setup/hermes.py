"""Hermes has no project file: its settings are the user's, so they are read but never written."""

import json
import os
import shlex
import shutil
from pathlib import Path

from memhooks_engine.agents.setup.faults import faults, missing_programs
from memhooks_engine.agents.setup.handlers import handlers_in
from memhooks_engine.agents.setup.targets import Setup, Status, Target, missing_program
from memhooks_engine.agents.setup.wiring import HERMES, TIMEOUT_SECONDS
from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.values import Value, is_number, mapping_or_empty

_USUAL_FILE = "~/.hermes/config.yaml"
_CAP = HERMES.contract.cap


def _file() -> str:
    home = os.environ.get("HERMES_HOME")
    return os.path.join(home, "config.yaml") if home else _USUAL_FILE


def _settings() -> Value:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    yaml = YAML(typ="safe", pure=True)  # The C parser is not for this; see `frontmatter.libyaml`.
    yaml.allow_duplicate_keys = True
    try:
        settings: Value = yaml.load(Path(os.path.expanduser(_file())).read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise EngineError(f"{_file()}: {reason(error)}") from None
    except (YAMLError, ValueError):  # Its message would quote the file, which may hold keys.
        raise EngineError(f"{_file()} is not valid YAML") from None
    return settings


def _status(root: str) -> Status:
    settings = mapping_or_empty(_settings())
    if not (handlers := list(handlers_in(settings))):
        return Status("absent")
    problems = (*faults(handlers, HERMES), *missing_programs(root, handlers))
    spill = mapping_or_empty(mapping_or_empty(settings["hooks"]).get("output_spill"))
    limit = spill.get("max_chars")
    if spill.get("enabled") is not False and not (is_number(limit) and limit >= _CAP):
        problems += (f"long plans are cut: `output_spill.max_chars` is below {_CAP:,}",)
    return Status("incomplete" if problems else "connected", problems)


def _prepare(root: str) -> Setup:
    # `hermes hooks doctor` takes a bare name for a missing file.
    launcher = shlex.quote(os.path.abspath(found)) if (found := shutil.which("memhooks")) else ""
    lines = ["hooks:"]
    events = list(HERMES.contract.events)
    for wire in sorted(HERMES.wires, key=lambda wire: events.index(wire.event)):
        lines += [] if f"  {wire.event}:" in lines else [f"  {wire.event}:"]
        command = HERMES.command(launcher or "memhooks", wire.verb)
        lines.append(f"    - command: {json.dumps(command, ensure_ascii=False)}")
        lines += [f"      matcher: {wire.tools}"] if wire.tools else []
        lines.append(f"      timeout: {TIMEOUT_SECONDS}")
    lines += ["  output_spill:", f"    max_chars: {_CAP}"]
    where = f"Hermes has no project file. These lines go in {_file()}, replacing older ones."
    change = Change(root, f"Set up {HERMES.contract.title}", (), missing_program())
    return Setup(change, advice=(where, HERMES.advice), lines="\n".join(lines) + "\n")


TARGET = Target(HERMES.contract.name, HERMES.contract.title, _USUAL_FILE, _status, _prepare)
