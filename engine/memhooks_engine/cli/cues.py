"""`memhooks cues`: list the cues at and below a folder, with who added each and when."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memhooks_engine.cli.options import add_path
from memhooks_engine.cli.runtime import complain, say, say_json
from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.plan_json import finite
from memhooks_engine.hooks.reading.model import Hook, Item
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.hooks.review.cue_history import CueHistory, CueRecord
from memhooks_engine.hooks.review.cue_log import Commit


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser, "only the hooks at and below this folder")
    parser.add_argument("--format", choices=["human", "json"], default="human")


def run(arguments: Namespace) -> int:
    tree = WorkingTree(locate(arguments.path))
    tree.discover(tree.location.folder)
    if tree.location.folder == folders.ROOT:  # The cache gives all hooks, or none.
        tree.read_all()
    hooks = list(tree.hooks(tree.location.folder))
    history = CueHistory(tree)
    cues = [(hook, cue, history.of(hook.folder, cue)) for hook in hooks for cue in hook.queries]
    if arguments.format == "json":
        say_json([finite(_as_json(*each)) for each in cues])
    else:
        say(*(line for each in cues for line in _as_text(*each)))
        say(f"{counted(len(cues), 'cue')} in {counted(len(hooks), 'hook')}.")
    faults = [*tree.unscanned.values(), *(hook.errors[0] for hook in hooks if not hook.parsed)]
    complain(*(f"error[{e.code}]: cues may be missing: {e.place()}: {e.message}" for e in faults))
    return int(bool(faults))


def _as_text(hook: Hook, cue: Item, record: CueRecord) -> Iterator[str]:
    yield f"{wording.place(hook, cue.start)}: {wording.brief(cue.text)}"
    priority = [] if cue.priority is None else [f"priority {cue.priority}"]
    if fields := priority + wording.details(cue):
        yield f"  {'; '.join(fields)}"
    added = record.added
    yield f"  {record.words}" + (f" in {added.commit[:7]}: {added.subject}" if added else "")


def _commit_json(commit: Commit | None) -> Fields | None:
    return {**commit._asdict(), "date": commit.date.isoformat()} if commit else None


def _as_json(hook: Hook, cue: Item, record: CueRecord) -> Fields:
    return {
        **cue.fields,
        "query": cue.text,
        "path": folders.hook_name(hook.folder),
        "line": hook.lines.number(cue.start),
        "added": _commit_json(record.added),
        "history": record.state,
        "changes": [{"change": what, "in": _commit_json(commit)} for commit, what in record.later],
    }
