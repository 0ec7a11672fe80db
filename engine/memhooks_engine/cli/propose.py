"""`memhooks propose`: check a list of actions on cues, and leave it for review or apply it."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from memhooks_engine.agents.budgets import budget_for_root
from memhooks_engine.cli.audit import audit_tree
from memhooks_engine.cli.options import add_cwd, add_dry_run, add_format
from memhooks_engine.cli.runtime import UsageError, complain, say, say_diff, say_json
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.files.reading import MAX_FILE_BYTES
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.writing.writer import commit_or_retry
from memhooks_engine.hooks.audit.run import enabled_rules
from memhooks_engine.hooks.pruning.actions import Add, Keep, ProposedAction, describe
from memhooks_engine.hooks.pruning.preparing import prepare_change
from memhooks_engine.hooks.pruning.proposal_format import InvalidProposal, as_json, read_proposal
from memhooks_engine.hooks.pruning.proposals import (
    discard_proposal,
    leave_proposal,
    settle,
    waiting_proposal,
)
from memhooks_engine.hooks.reading.sources import WorkingTree

_EPILOG = (
    "FILE is a JSON list of actions, each with `do` and `reason`. `delete`, `keep`, `merge` (with "
    "`into`, an id), `reword` (`text`), `move` (`to`, a folder from the root) and `set` "
    "(`priority` or another field) name a `cue` by its id in `memhooks cues`. `add` has `text` "
    'and `to`. For example: [{"do": "delete", "cue": "cq4mzk7ta", "reason": "A status note."}]'
)


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = _EPILOG
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="the actions, or - for standard input; without it, the proposal that waits",
    )
    add_cwd(parser)
    parser.add_argument("--apply", action="store_true", help="write it as one undoable change")
    parser.add_argument("--discard", action="store_true", help="remove the proposal that waits")
    parser.add_argument("--diff", action="store_true", help="show the change to each hook too")
    add_dry_run(parser)
    add_format(parser)


def run(arguments: Namespace) -> int:
    try:
        return _discard(arguments) if arguments.discard else _propose(arguments)
    except InvalidProposal as error:
        complain("error: the proposal is refused, and nothing was written:")
        complain(*(f"  {problem}" for problem in error.problems))
        return 2


def _discard(arguments: Namespace) -> int:
    if arguments.file or arguments.apply or arguments.dry_run:
        raise UsageError("--discard goes with neither a file, --apply nor --dry-run")
    was_there = discard_proposal(locate(arguments.cwd).root)
    if arguments.format == "json":
        say_json({"discarded": was_there})
    else:
        say("Discarded the proposal." if was_there else "No proposal is waiting.")
    return 0


def _propose(arguments: Namespace) -> int:
    tree = _scan(arguments.cwd)
    warnings: list[str] = []
    if arguments.file:
        actions = read_proposal(tree, _read(arguments.file))
    else:
        waiting = waiting_proposal(tree)
        actions = list(waiting.actions)
        warnings += waiting.notices

    is_applied = arguments.apply and not arguments.dry_run
    findings = _findings_on_kept(tree, actions) if is_applied else []

    def prepare(tree: WorkingTree) -> Change:
        return prepare_change(tree, actions, findings=findings, by_person=False)

    change = prepare(tree)
    earlier = 0
    if is_applied:
        change, more = commit_or_retry(change, lambda: prepare(_scan(arguments.cwd)), "agent")
        warnings += more
        dropped = settle(_scan(arguments.cwd), actions)
        warnings += (notice for notice in dropped if notice not in warnings)
    elif arguments.file and actions and not arguments.dry_run:
        rest = leave_proposal(tree, actions)
        earlier = len(rest.actions)
        warnings += rest.notices

    diff = [line for file in _hooks_in(change) for line in file.diff()]
    if arguments.format == "json":
        say_json(
            {
                "applied": is_applied,
                "actions": list(map(as_json, actions)),
                "earlier_actions": earlier,
                "files": [file.name for file in change.files],
                "notes": change.notes,
                "diff": "".join(diff),
            }
        )
    else:
        say(*_effect(actions), *(f"note: {note}" for note in change.notes))
        say_diff(diff if arguments.diff else ())
        say(*_outcome(arguments, actions, change, earlier))
    complain(*(f"warning: {text}" for text in warnings))
    return 0


def _scan(path: str) -> WorkingTree:
    tree = WorkingTree(locate(path))
    tree.discover()
    tree.read_all()
    return tree


def _read(file: str) -> bytes:
    """One byte more than the limit is enough to refuse an input, even an endless one."""
    if file == "-":
        return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if file.lstrip().startswith(("[", "{")) and '"do"' in file:
        raise UsageError("FILE is a file's name; send the JSON itself to `memhooks propose -`")
    with Path(file).open("rb") as stream:
        return stream.read(MAX_FILE_BYTES + 1)


def _findings_on_kept(tree: WorkingTree, actions: Sequence[ProposedAction]) -> Sequence[Finding]:
    """The audit's findings, if a cue is kept. Unless they are recorded, they bring it back."""
    if not any(isinstance(action, Keep) for action in actions):
        return []
    rules = enabled_rules(tree.root)
    budget = budget_for_root(tree.root)
    return audit_tree(tree, tree.hook_folders(), rules, budget, may_download=False).findings


def _hooks_in(change: Change) -> list[FileChange]:
    return [file for file in change.files if Path(file.name).name == folders.HOOK]


def _effect(actions: Sequence[ProposedAction]) -> Iterator[str]:
    """What happens to each cue, hook by hook. Cues that are kept are only counted."""
    lines: dict[str, list[str]] = {}
    for action in actions:
        if isinstance(action, Add):
            lines.setdefault(action.to, []).append(describe(action))
        elif not isinstance(action, Keep):
            line = f"{action.cue.id} {quoted(action.cue.text)}: {describe(action)}"
            lines.setdefault(action.cue.folder, []).append(line)
    for folder in sorted(lines, key=folders.tree_order):
        yield folders.hook_name(folder)
        yield from (f"  {line}" for line in lines[folder])
    if kept := sum(isinstance(action, Keep) for action in actions):
        yield f"Keep {counted(kept, 'cue')}."


def _outcome(
    arguments: Namespace, actions: Sequence[ProposedAction], change: Change, earlier: int
) -> Iterator[str]:
    if not actions:
        yield "The proposal has no actions." if arguments.file else "No proposal is waiting."
        return
    for file in _hooks_in(change):
        if file.before is None:
            yield f"note: {file.name} is new"
        elif file.after is None:
            yield f"note: {file.name} is left empty, so it is deleted"
    proposed = counted(len(actions), "action")
    hooks = counted(len(_hooks_in(change)), "hook")
    if arguments.dry_run:
        yield f"{proposed} would change {hooks}. Nothing was written."
    elif arguments.apply:
        yield f"Applied {proposed}, which changed {hooks}."
    else:
        yield f"{proposed} would change {hooks}. No hook was written."
        yield "To review the proposal, open memhooks-tui and choose Review."
    if earlier:
        advice = "`memhooks propose --discard` removes all"
        yield f"Still waiting from before: {counted(earlier, 'action')}; {advice}."
