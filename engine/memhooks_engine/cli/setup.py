"""`memhooks setup`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.agents.setup.registry import TARGETS, root_problems, survey
from memhooks_engine.agents.setup.targets import STATE_WORDS, Target
from memhooks_engine.cli.runtime import UsageError, complain, say, say_diff
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.writing.writer import checked, commit_or_retry


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "target", nargs="?", choices=list(TARGETS), help="without one, show what is connected"
    )
    parser.add_argument("--apply", action="store_true", help="write the change, not only show it")
    parser.add_argument("--cwd", default=".", help="a path in the repository")


def run(arguments: Namespace) -> int:
    root = locate(arguments.cwd).root
    if arguments.target:
        _set_up(TARGETS[arguments.target], root, arguments.apply)
        return 0
    if arguments.apply:
        raise UsageError(f"--apply needs one of {', '.join(TARGETS)}")
    return _show_all(root)


def _show_all(root: str) -> int:
    found = survey(root)
    for target, status in found:
        mark, words = STATE_WORDS[status.state]
        say(f"{mark} {target.name:<12} {words:<16} {target.file}")
        say(*(f"    {problem}" for problem in status.problems))
    say("", "`memhooks setup NAME` shows what it would change, and `--apply` writes it.")
    complain(*(f"warning: {problem}" for problem in root_problems(root)))
    return int(any(status.problems for _, status in found))


def _set_up(target: Target, root: str, apply: bool) -> None:
    """Standard output has only the diff or the lines, so that it can be piped."""
    setup = target.prepare(root)
    change, warnings = setup.change, list[str]()
    for file in change.files:
        checked(root, file)
    if apply and change.files:
        change, warnings = commit_or_retry(change, lambda: target.prepare(root).change, "person")
    say_diff(change.diff())
    say(*setup.lines.splitlines())
    for step in setup.steps:
        if apply:
            step.run()
        complain(f"{'Done' if apply else 'Also'}: {step.description}")
    if setup.lines:
        complain(*setup.advice)
    elif setup.is_empty:
        complain(f"{target.title} is set up already.")
    elif apply:
        undo = " `memhooks undo` takes back the files' changes." if change.files else ""
        complain(f"{target.title} is set up.{undo}", *setup.advice)
    else:
        complain(f"Nothing was written; `memhooks setup {target.name} --apply` does this.")
    complain(*(f"warning: {text}" for text in (*change.notes, *root_problems(root), *warnings)))
