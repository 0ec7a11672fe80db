"""Setting up Hermes. Its settings are the user's own file, so they are read but never written.

It looks for no skill in a project. Its settings name the folder of our own copy, which is always
current, and which no repository can change.
"""

import json
import os
import shlex
import shutil
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from memhooks_engine.agents.contracts import CONTRACTS, TIMEOUT_SECONDS
from memhooks_engine.agents.setup.handlers import handlers_in
from memhooks_engine.agents.setup.required_handlers import (
    command_for,
    faults,
    programs_of,
    required_handlers,
)
from memhooks_engine.agents.setup.targets import Setup, SetupStatus, SetupTarget, missing_programs
from memhooks_engine.agents.skill import SKILLS_FOLDER
from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.values import Value, is_number, list_or_empty, mapping_or_empty

_HERMES = CONTRACTS["hermes"]
_USUAL_FILE = "~/.hermes/config.yaml"


def _file() -> str:
    home = os.environ.get("HERMES_HOME")
    return os.path.join(home, "config.yaml") if home else _USUAL_FILE


def _settings() -> Value:
    yaml = YAML(typ="safe", pure=True)  # The C parser rejects some valid YAML.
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


def _status(root: str) -> SetupStatus:
    settings = mapping_or_empty(_settings())
    handlers = list(handlers_in(settings))
    if not handlers:
        return SetupStatus("absent")
    problems = list(faults(_HERMES, required_handlers(_HERMES, root), handlers))
    problems += missing_programs(programs_of(root, handlers))
    spill = mapping_or_empty(mapping_or_empty(settings["hooks"]).get("output_spill"))
    limit = spill.get("max_chars")
    if spill.get("enabled") is not False and not (is_number(limit) and limit >= _HERMES.cap):
        problems.append(f"long plans are cut: `output_spill.max_chars` is below {_HERMES.cap:,}")
    named = mapping_or_empty(settings.get("skills")).get("external_dirs")
    skill_folders = [named] if isinstance(named, str) else list_or_empty(named)
    if SKILLS_FOLDER.resolve() not in (_resolved(str(each)) for each in skill_folders):
        problems.append("it is not taught to recall, note and tidy: see `skills.external_dirs`")
    return SetupStatus.present(problems)


def _resolved(folder: str) -> Path:
    return Path(os.path.realpath(os.path.expanduser(os.path.expandvars(folder))))


def _prepare(root: str) -> Setup:
    # `hermes hooks doctor` takes a bare name for a missing file.
    found = shutil.which("memhooks")
    launcher = shlex.quote(os.path.abspath(found)) if found else "memhooks"
    required = required_handlers(_HERMES, root)
    lines = ["hooks:"]
    for event in _HERMES.events:
        lines.append(f"  {event}:")
        for wanted in (wanted for wanted in required if wanted.event == event):
            command = command_for(_HERMES, launcher, wanted.verb)
            lines.append(f"    - command: {json.dumps(command, ensure_ascii=False)}")
            if wanted.tools:
                lines.append(f"      matcher: {wanted.tools}")
            lines.append(f"      timeout: {TIMEOUT_SECONDS}")
    lines += ["  output_spill:", f"    max_chars: {_HERMES.cap}"]
    skills_folder = json.dumps(str(SKILLS_FOLDER), ensure_ascii=False)
    lines += ["skills:", "  external_dirs:", f"    - {skills_folder}"]
    where = f"Hermes has no project file. Merge these lines into {_file()}, replacing older ones."
    change = Change(root, f"Set up {_HERMES.title}", (), tuple(missing_programs(["memhooks"])))
    return Setup(change, advice=(where, _HERMES.advice), lines="\n".join(lines) + "\n")


TARGET = SetupTarget(_HERMES.name, _HERMES.title, _USUAL_FILE, _status, _prepare)
