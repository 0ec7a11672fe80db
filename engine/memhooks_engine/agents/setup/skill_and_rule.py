"""Install an agent's skill, and the rule that lets it run `memhooks note` without approval."""

import os
from typing import NamedTuple

from memhooks_engine.agents.contracts import AllowRule, Contract
from memhooks_engine.agents.setup.handlers import read_settings
from memhooks_engine.agents.setup.json_file import JsonFile
from memhooks_engine.agents.skill import SKILL_FILE, is_unedited, skill_text
from memhooks_engine.core.errors import EditError, EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import FileChange
from memhooks_engine.core.files.reading import Unreadable, read_text
from memhooks_engine.core.lines import newline_of
from memhooks_engine.core.values import is_list, is_mapping, list_or_empty, mapping_or_empty


class SkillState(NamedTuple):
    """How the project's copy of the skill compares with this release's."""

    changes: tuple[FileChange, ...] = ()  # what brings it up to date
    problems: tuple[str, ...] = ()  # what those changes mend
    warnings: tuple[str, ...] = ()  # why it is left as it is


def skill_state(contract: Contract, root: str) -> SkillState:
    """Look at an agent's copy of the skill. One that a person has edited is never replaced."""
    usual_name = f"{contract.skills_folder}/{SKILL_FILE}"
    # Teams often link one agent's folder of skills to another's.
    path = os.path.realpath(folders.absolute(root, usual_name))
    name = folders.relative(root, path)
    if name is None:
        advice = "save the output of `memhooks skill` there yourself"
        return SkillState(warnings=(f"{usual_name} leads out of the repository; {advice}",))
    try:
        installed = read_text(path)
    except Unreadable as error:
        return SkillState(warnings=(f"{name}: {error.cause}",))

    current = skill_text()
    if not installed:
        problem = f"it is not taught to recall, note and tidy: {name} is missing"
        return SkillState((FileChange(name, installed, current),), (problem,))
    text = installed.replace("\r\n", "\n")  # Git may have changed the line ends.
    if text == current:
        return SkillState()
    if is_unedited(text):
        renewal = FileChange(name, installed, current.replace("\n", newline_of(installed)))
        return SkillState((renewal,), (f"{name} is the skill of another release",))
    advice = "compare it with `memhooks skill`, or delete it and set up again"
    return SkillState(warnings=(f"{name} has been edited, so it is not renewed; {advice}",))


def offer_of_rule(contract: Contract, root: str) -> str:
    """A sentence on how to spare the approval of each note; empty if there is nothing to offer."""
    rule = contract.allow_rule
    if rule is None or _has_rule(contract, root, rule):
        return ""
    return (
        f"`memhooks setup {contract.name} --allow-notes` lets {contract.title} run `memhooks note` "
        f"without your approval, by a rule in {rule.file}. {rule.caution}"
    ).strip()


def _has_rule(contract: Contract, root: str, rule: AllowRule) -> bool:
    try:
        if not rule.section:
            return rule.text in (read_text(folders.absolute(root, rule.file)) or "").splitlines()
        settings = mapping_or_empty(read_settings(contract, root, rule.file).value)
    except EngineError:
        return False
    return rule.text in list_or_empty(mapping_or_empty(settings.get(rule.section)).get(rule.key))


def add_rule(contract: Contract, root: str, files: list[JsonFile]) -> tuple[FileChange, ...]:
    """Add the allow rule to the one of `files` that takes it, or return its own file's change."""
    rule = contract.allow_rule
    if rule is None or _has_rule(contract, root, rule):
        return ()
    if not rule.section:
        before = read_text(folders.absolute(root, rule.file))
        newline = newline_of(before or "")
        start = before.removesuffix(newline) + newline if before else ""
        return (FileChange(rule.file, before, start + rule.text + newline),)

    file = next(file for file in files if file.name == rule.file)
    if rule.section not in mapping_or_empty(file.value):
        file.add((), {rule.key: [rule.text]}, rule.section)
    elif not is_mapping(section := file.at((rule.section,))):
        raise EditError(f"{file.name}: `{rule.section}` must be an object")
    elif rule.key not in section:
        file.add((rule.section,), [rule.text], rule.key)
    elif is_list(section[rule.key]):
        file.add((rule.section, rule.key), rule.text)
    else:
        raise EditError(f"{file.name}: `{rule.section}.{rule.key}` must be a list")
    return ()
