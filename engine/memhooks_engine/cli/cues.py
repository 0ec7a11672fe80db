"""`memhooks cues`: list the cues at and below a folder, or those that wait for a review."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import partial
from operator import attrgetter

from memhooks_engine.agents.budgets import budget_for_root
from memhooks_engine.cli.audit import audit_tree
from memhooks_engine.cli.options import add_format, add_path
from memhooks_engine.cli.progress import Meter
from memhooks_engine.cli.runtime import complain, say, say_json
from memhooks_engine.core.display import counted, listed, quoted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.audit.kept_cues import folder_of
from memhooks_engine.hooks.audit.run import enabled_rules
from memhooks_engine.hooks.edits.commands.notes import collapsed
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.plan_json import json_safe
from memhooks_engine.hooks.pruning.actions import describe
from memhooks_engine.hooks.pruning.ids import Cue, cue_id, cues_in
from memhooks_engine.hooks.pruning.proposals import waiting_proposal
from memhooks_engine.hooks.pruning.queue import (
    Kind,
    QueueEntry,
    Reason,
    ReviewQueue,
    build_queue,
    compare_cues,
)
from memhooks_engine.hooks.reading.model import Hook, Item, name_of
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.hooks.review.cue_history import CueHistory, CueOrigin
from memhooks_engine.hooks.review.cue_log import HookCommit
from memhooks_engine.recall.connections import read_connection
from memhooks_engine.recall.local import StoreFolder
from memhooks_engine.recall.runner import RecallRunner
from memhooks_engine.recall.signs import RecallSigns, cue_requests, recall_signs


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser, "only the hooks at and below this folder")
    parser.add_argument(
        "--to-review",
        action="store_true",
        help="only the cues that nobody has kept yet, the most suspect first, with the reasons",
    )
    parser.add_argument(
        "--memories", default="", metavar="DIR", help="with --to-review: ask this store of memories"
    )
    add_format(parser)


def run(arguments: Namespace) -> int:
    tree = WorkingTree(locate(arguments.path))
    # A review compares cues with those of every other folder.
    start = folders.ROOT if arguments.to_review else tree.location.folder
    tree.discover(start)
    if start == folders.ROOT:  # Only a reading of the whole tree uses the cache.
        tree.read_all()
    hooks = list(tree.hooks(tree.location.folder))
    if arguments.to_review:
        _list_queue(tree, arguments.format, arguments.memories)
        left_out = [hook for hook in hooks if hook.errors]
    else:
        _list_cues(tree, hooks, arguments.format)
        left_out = [hook for hook in hooks if not hook.parsed]
    faults = [*tree.unscanned.values(), *(hook.errors[0] for hook in left_out)]
    complain(*(f"error[{e.code}]: cues may be missing: {e.place()}: {e.message}" for e in faults))
    return int(bool(faults))


def _list_cues(tree: WorkingTree, hooks: list[Hook], form: str) -> None:
    history = CueHistory(tree)
    cues = [
        (cue, hook, item, history.of(hook.folder, item))
        for hook in hooks
        for cue, item in zip(cues_in(hook), hook.queries, strict=True)
    ]
    if form == "json":
        say_json([json_safe(_as_json(*each)) for each in cues])
    else:
        say(*(line for each in cues for line in _as_text(*each)))
        say(f"{counted(len(cues), 'cue')} in {counted(len(hooks), 'hook')}.")


def _as_text(cue: Cue, hook: Hook, item: Item, origin: CueOrigin) -> Iterator[str]:
    yield f"{wording.place(hook, item.start)}: {wording.brief(item.text)}"
    priority = [] if item.priority is None else [f"priority {item.priority}"]
    yield f"  {'; '.join([f'id {cue.id}', *priority, *wording.details(item)])}"
    added = origin.added
    yield f"  {origin.words}" + (f" in {added.commit[:7]}: {added.subject}" if added else "")


def _commit_json(commit: HookCommit | None) -> Fields | None:
    return {**commit._asdict(), "date": commit.date.isoformat()} if commit else None


def _as_json(cue: Cue, hook: Hook, item: Item, origin: CueOrigin) -> Fields:
    return {
        **item.fields,
        **_identity_json(cue),
        "line": hook.lines.number(item.start),
        "added": _commit_json(origin.added),
        "history": origin.state,
        "changes": [{"change": what, "in": _commit_json(commit)} for commit, what in origin.later],
    }


def _identity_json(cue: Cue) -> Fields:
    return {"id": cue.id, "path": folders.hook_name(cue.folder), "query": cue.text}


def _list_queue(tree: WorkingTree, form: str, memories: str) -> None:
    queue = _review_queue(tree, memories)
    entries = [*queue.removed_by_safe_fixes, *queue.entries]
    if form == "json":
        history = CueHistory(tree)
        say_json([json_safe(_entry_json(entry, history)) for entry in entries])
        complain(*(f"note: {line}" for line in _summary(queue)))
    else:
        say(*(line for entry in entries for line in _entry_text(tree.root, entry)))
        say(*_summary(queue))


def _review_queue(tree: WorkingTree, memories: str) -> ReviewQueue:
    """Audit the hooks and build the queue. Nothing is downloaded, and no write is needed."""
    top = tree.location.folder
    # The hooks above count too: the audit of a parent finds what its children share.
    names = [
        name
        for name in tree.hook_folders()
        if folders.contains(top, name) or folders.contains(name, top)
    ]
    rules = enabled_rules(tree.root)
    report = audit_tree(tree, names, rules, budget_for_root(tree.root), may_download=False)
    meter = Meter()
    try:
        closest = compare_cues(tree, None, lambda *count: meter.show("comparing cues", *count))
        recalled = _local_recall_signs(tree, memories, meter)
    finally:
        meter.clear()
    proposal = waiting_proposal(tree)
    complain(*(f"warning: {notice}" for notice in proposal.notices))
    unchecked = [*report.unchecked, *(f"the audit skipped {why}" for why in report.skipped)]
    queue = build_queue(
        tree,
        report.findings,
        proposal.actions,
        closest,
        unchecked=[*unchecked, *recalled.not_checked],
        more_reasons=recalled.reasons,
        top=top,
    )
    queue.checked.extend(recalled.checked)
    return queue


def _local_recall_signs(tree: WorkingTree, memories: str, meter: Meter) -> RecallSigns:
    """Reasons to review cues, from what they recall in the local store.

    A listing never contacts a connected backend.
    """
    try:
        backend = "local" if memories else read_connection(tree.root).backend
        if backend != "local":
            return RecallSigns.unknown(f"a listing does not ask {backend}; `memhooks recall` does")
        store = StoreFolder(tree.root, memories).read()
    except EngineError as error:
        return RecallSigns.unknown(error)
    store.use_model(partial(meter.show, "reading memory"))
    requests = cue_requests(tree)
    progress = partial(meter.show, "asking cue")
    answers = RecallRunner(store).ask_all(list(requests.values()), progress)
    return recall_signs(dict(zip(requests, answers, strict=True)), store.source, attrgetter("id"))


def _entry_json(entry: QueueEntry, history: CueHistory) -> Fields:
    origin = history.of(entry.folder, entry.item)
    return {
        **_as_json(entry.cue, entry.hook, entry.item, origin),
        "reasons": [reason.text for reason in entry.reasons],
        "nearest": _identity_json(entry.nearest.cue) if entry.nearest else None,
    }


def _entry_text(root: str, entry: QueueEntry) -> Iterator[str]:
    """One line for the cue, and one for its reasons if it has any. Agents read hundreds."""
    item = entry.item
    fields = [entry.folder]
    if item.priority is not None:
        fields.append(f"priority {item.priority}")
    if item.roles:
        fields.append(f"roles {','.join(item.roles)}")
    if item.resources:
        fields.append(f"resources {listed([name_of(each) for each in item.resources], limit=3)}")
    yield f"{entry.id} [{'; '.join(fields)}] {collapsed(wording.brief(item.text))}"
    if entry.reasons:
        yield "  " + "; ".join(
            _briefly(root, entry, each).removesuffix(".") for each in entry.reasons
        )


def _briefly(root: str, entry: QueueEntry, reason: Reason) -> str:
    """A reason that repeats no text of a cue. It names other cues by the ids that actions take."""
    finding = reason.finding
    if finding is None:
        return reason.text
    if reason.kind is Kind.SAFE_FIX:
        return f"a safe fix removes it ({finding.code} {reason.title})"
    cited = {cue_id(folder_of(root, each), each.text): None for each in finding.citations}
    if len(cited) > 1:
        others = [other for other in cited if other != entry.id]
        return f"{finding.code} {reason.title}, with {listed(others, limit=5)}"
    return reason.text.replace(quoted(entry.cue.text), "it")


def _summary(queue: ReviewQueue) -> Iterator[str]:
    """What the queue holds besides cues, and how far an empty one can be trusted."""
    for action in queue.additions:
        yield f"Proposed: {describe(action)}"
    for finding in queue.other_findings:
        yield f"{folders.hook_name(finding.owner)}: {finding.code}: {finding.diagnostic.message}"
    advice = "; `memhooks audit --fix` applies those" if queue.safe_fixes else ""
    yield f"{queue.headline}{advice}."
    if queue.priority_remark:
        yield queue.priority_remark
    yield from (f"Checked: {what}." for what in queue.checked)
    yield from (f"Not checked: {what}." for what in queue.not_checked)
