"""`memhooks setup` and `memhooks remove-generated`: each shows a change, and `--apply` makes it."""

import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

from memhooks_engine.agents.contracts import CONTRACTS
from memhooks_engine.agents.setup.coding_agents import prepare_for_user
from memhooks_engine.agents.setup.registry import TARGETS, prepare_cleanup, root_problems, survey
from memhooks_engine.agents.setup.targets import STATE_WORDS, Setup, SetupTarget
from memhooks_engine.cli import setup_backend
from memhooks_engine.cli.options import add_cwd
from memhooks_engine.cli.runtime import UsageError, complain, say, say_diff
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.writing.writer import checked, commit_or_retry
from memhooks_engine.hooks.reading.sources import WorkingTree

_UNDO = "`memhooks undo` takes back the changes to these files."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target",
        nargs="?",
        choices=[*TARGETS, *setup_backend.BACKENDS],
        help="an agent, Git, or a memory store; without one, show what is connected",
    )
    extras = parser.add_mutually_exclusive_group()
    extras.add_argument(
        "--user",
        action="store_true",
        help="gemini: set it up in your own settings, which it also reads in subfolders",
    )
    extras.add_argument(
        "--allow-notes",
        action="store_true",
        help="add the rule that lets the agent run `memhooks note` without your approval",
    )
    setup_backend.add_arguments(parser)
    add_common_arguments(parser)


def add_common_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--apply", action="store_true", help="write the change, not only show it")
    add_cwd(parser)


def run(arguments: Namespace) -> int:
    root = locate(arguments.cwd).root
    backend_settings = setup_backend.given_settings(arguments)
    if arguments.user:
        _set_up_for_user(arguments.target, arguments.apply)
        return 0
    if arguments.allow_notes:
        _set_up(_allowing_notes(arguments.target), root, arguments.apply, " --allow-notes")
        return 0
    if arguments.target in setup_backend.BACKENDS:
        setup_backend.connect(arguments.target, backend_settings, root, arguments.apply)
        return 0
    if arguments.target:
        _set_up(TARGETS[arguments.target], root, arguments.apply)
        return 0
    if arguments.apply:
        raise UsageError(f"--apply needs one of {', '.join(TARGETS)}")
    return _show_all(root)


def remove_generated(arguments: Namespace) -> int:
    root = locate(arguments.cwd).root

    def prepare() -> Setup:
        tree = WorkingTree(locate(root))
        tree.discover()
        return prepare_cleanup(tree)

    setup = _show_or_apply(prepare, arguments.apply)
    if setup.is_empty:
        complain("There is no automatic cue to remove.")
    elif arguments.apply:
        complain(f"Done: {setup.change.title}. {_UNDO}")
    else:
        complain(f"{setup.change.title}? Nothing was written; `--apply` does this.")
    complain(*(f"warning: {text}" for text in setup.change.notes))
    return 0


def _show_all(root: str) -> int:
    found = survey(root)
    for target, status in found:
        mark, words = STATE_WORDS[status.state]
        say(f"{mark} {target.name:<12} {words:<16} {target.file}")
        say(*(f"    {problem}" for problem in status.problems))
        say(*(f"    warning: {warning}" for warning in status.warnings))
    say("")
    can_recall = setup_backend.show_status(root)
    say("`memhooks setup NAME` shows what it would change, and `--apply` writes it.")
    complain(*(f"warning: {problem}" for problem in root_problems(root)))
    return 1 if any(status.problems for _, status in found) or not can_recall else 0


def _set_up_for_user(name: str | None, apply: bool) -> None:
    contract = CONTRACTS.get(name or "")
    if not (contract and contract.home_variable):
        names = (each.name for each in CONTRACTS.values() if each.home_variable)
        raise UsageError(f"--user is needed only for {', '.join(names)}")
    setup = _show_or_apply(partial(prepare_for_user, contract), apply)
    home = setup.change.root
    path = Path(home, contract.project_file)
    if setup.is_empty:
        complain(f"{contract.title} is set up already in {path}.")
    elif apply:
        undo = f"`memhooks undo {shlex.quote(home)}` takes that back"
        complain(f"{contract.title} now gets cues in any repository that has hooks; {undo}.")
    else:
        complain(f"Nothing was written; `--apply` makes this change in {path}.")
    complain(*(f"warning: {text}" for text in setup.change.notes))


def _allowing_notes(name: str | None) -> SetupTarget:
    """The target `name`, made to add its allow rule as well."""
    target = TARGETS.get(name or "")
    if not (target and target.prepare_allowing_notes):
        names = (each.name for each in TARGETS.values() if each.prepare_allowing_notes)
        raise UsageError(f"--allow-notes needs one of {', '.join(names)}")
    return target._replace(prepare=target.prepare_allowing_notes)


def _set_up(target: SetupTarget, root: str, apply: bool, options: str = "") -> None:
    setup = _show_or_apply(partial(target.prepare, root), apply)
    if setup.lines:
        complain(*setup.advice)
    elif setup.is_empty:
        complain(f"{target.title} is set up already.")
    elif apply:
        undo = f" {_UNDO}" if setup.change.files else ""
        complain(f"{target.title} is set up.{undo}", *setup.advice)
    else:
        complain(f"Nothing was written; `memhooks setup {target.name}{options} --apply` does this.")
    if setup.offer:
        complain(setup.offer)
    complain(*(f"warning: {text}" for text in (*setup.change.notes, *root_problems(root))))


def _show_or_apply(prepare: Callable[[], Setup], apply: bool) -> Setup:
    """Show a change as a diff, or make it if `apply`, and say what each file is for.

    Only the diff, or the lines to paste, go to a pipe.
    """
    setup = prepare()
    change = setup.change
    for file in change.files:
        checked(change.root, file)  # So that a preview already shows what cannot be written.
    if apply and change.files:
        change, warnings = commit_or_retry(change, lambda: prepare().change, "person")
        change = change._replace(notes=(*change.notes, *warnings))
    if not apply:
        say_diff(change.diff())
    say(*setup.lines.splitlines())
    for file in change.files:
        verb = "Wrote" if apply else "Would write"
        if file.after is None:
            verb = "Deleted" if apply else "Would delete"
        complain(f"{verb} {file.name}")
        if file.name in setup.purposes:
            complain(f"  {setup.purposes[file.name]}")
    for step in setup.steps:
        if apply:
            step.run()
        complain(f"{'Done' if apply else 'Also'}: {step.description}")
    return setup._replace(change=change)
