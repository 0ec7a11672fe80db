"""What the app tells a newcomer: the demo's introduction, first steps, and the next useful step."""

import os
import shlex
from collections.abc import Iterator

from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.pruning.progress import ReviewProgress
from memhooks_engine.memories.reading.locations import NoStore
from memhooks_tui.hooks.session import Session
from memhooks_tui.keys import key_of
from memhooks_tui.screens.panes import NextStep
from memhooks_tui.widgets.rows import Row, heading, paragraph

FIRST_CUES_REQUEST = (
    "Run `memhooks skill`, and follow it to propose first cues for this repository."
)


def next_step(
    session: Session, review: ReviewProgress, fix: NextStep, unmerged: list[str]
) -> NextStep | None:
    """Choose the most useful thing to do; None while that is not known.

    `fix` leads to the worst problem, or mends it. `unmerged` are the hooks that Git calls so.
    """
    overview = session.overview
    queue = review.queue
    if overview.scanning:
        return None
    if session.revisions:
        return _comparison_step(session)
    if unmerged and not any(overview.errors[folders.parent(name)] for name in unmerged):
        paths = (os.path.relpath(folders.absolute(session.tree.root, name)) for name in unmerged)
        command = shlex.join(["git", "add", "--", *paths])
        return NextStep("tell Git that it is merged", command=command)
    if review.decisions:
        decisions = counted(len(review.decisions), "decision")
        return NextStep.by_action(f"return to the review and write {decisions}", "prune")
    if overview.legacy:
        hooks = counted(len(overview.legacy), "hook")
        return NextStep.by_action(f"migrate {hooks} from an old format", "migrate")
    if overview.errors:
        return fix
    if not overview.hooks:
        return NextStep("create the first hook", "Enter", "open")
    if not queue:
        return None
    if cues := len(queue.entries) + len(queue.additions):
        return NextStep.by_action(f"review {counted(cues, 'cue')}", "prune")
    if not queue.is_empty:
        findings = len(queue.safe_fixes) + len(queue.other_findings)
        return NextStep.by_action(f"review {counted(findings, 'finding')}", "prune")
    if overview.warnings:
        return fix
    if session.connected_agents is None:
        return None
    if not session.connected_agents:
        return NextStep.by_action("connect an agent, so that it gets these cues", "setup")
    if not review.cues:
        return NextStep.by_action("copy a request that your agent propose first cues", "ask-agent")
    if isinstance(session.recall.failure, NoStore) and not session.recall.store:
        return NextStep.by_action("connect a memory store, to answer the cues", "connect-store")
    return NextStep("Nothing to do now. Come back when agents have added cues.")


def _comparison_step(session: Session) -> NextStep | None:
    if not session.comparison:
        return None
    if not session.comparison.causes:
        return NextStep("stop comparing; agents get the same as before", "Esc", "clear")
    return NextStep.by_action("go to the next changed hook, or Esc to stop comparing", "next")


def demo_introduction() -> list[Row]:
    """Say in three lines what the demo is and what to press."""
    lines = (
        "A hook (MEMHOOKS.md) holds cues: questions that an AI agent asks its memory.",
        "This demo is a throw-away project whose hooks need cleaning. Try anything.",
        f"Follow “Next” at the bottom. ↑ ↓ and Tab move, {key_of('help')} explains what you see.",
    )
    return [Row([(line, "accent")], lines=2) for line in lines]


def first_steps(session: Session) -> Iterator[Row]:
    """Explain the three parts to a repository without hooks, and show which are there."""
    yield heading("No MEMHOOKS.md here yet", "Recall takes three parts.", gap=False)
    create = f"Press Enter to create the first hook, or {key_of('add')} to start with a cue."
    yield _part(
        "Hooks",
        "files of cues: questions to ask before working in a folder",
        is_there=False,
        state="None yet." if session.read_only else create,
    )
    agents = ", ".join(session.connected_agents or ())
    yield _part(
        "An agent",
        "such as Claude Code: it gets the cues as it works",
        is_there=bool(agents),
        state=f"Connected: {agents}." if agents else f"Press {key_of('setup')} to connect one.",
    )
    session.recall.connect()
    failure = session.recall.failure
    store = f"Found: {session.recall.source}."
    if isinstance(failure, NoStore):
        store = f"None found. Press {key_of('connect-store')} to create or connect one."
    elif failure:
        store = f"It cannot be used: {failure}"
    yield _part(
        "A memory store",
        "it holds the answers, and does the recalling",
        is_there=not failure,
        state=store,
    )
    yield paragraph(
        f"Your agent can propose first cues. Press {key_of('ask-agent')} to copy a request "
        f"for it, and then {key_of('prune')} to review what it proposes.",
        gap=True,
    )


def _part(name: str, meaning: str, is_there: bool, state: str) -> Row:
    mark = ("✔ ", "success") if is_there else ("○ ", "warning")
    body = [(name, "strong"), (f"  {meaning}", "muted")]
    return Row(body, [mark], lines=3, more=[[state]], gap=True)
