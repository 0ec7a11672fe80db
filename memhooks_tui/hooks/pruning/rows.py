"""The words of the review, as rows: a step's card, its reasons, the progress and the last page."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted, quoted, shorten
from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.rendering import inline_text
from memhooks_engine.hooks.audit.kept_cues import folder_of
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.pruning.actions import (
    Action,
    Add,
    Delete,
    Keep,
    Merge,
    Reword,
    describe,
)
from memhooks_engine.hooks.pruning.progress import ReviewProgress, actions_in
from memhooks_engine.hooks.pruning.queue import Kind, QueueEntry, ReviewQueue
from memhooks_engine.hooks.pruning.steps import Decision, SafeFixes, Step, folder_of_step
from memhooks_tui.keys import key_of
from memhooks_tui.widgets.rows import Row, Span, heading, label, paragraph

_WHOLE = 400  # lines: enough for any cue
_LISTED_FIXES = 8  # of one rule
_BAR_CELLS = 12
_STATE_COLUMNS = 28
# By a decision's verb. The others are edits.
_MARKS = {
    "keep": ("✔", "success"),
    "dismiss": ("✔", "success"),
    "delete": ("✘", "error"),
    "decline": ("✘", "error"),
    "merge": ("⇒", "warning"),
    "add": ("+", "success"),
}
_EDIT_MARK = ("✎", "accent")


def mark_of(decision: Decision) -> tuple[str, str]:
    """A decision's symbol, and its style."""
    return _MARKS.get(decision.verb, _EDIT_MARK)


def step_text(step: Step) -> str:
    """Name a step in one line."""
    match step:
        case SafeFixes():
            return counted(len(step.findings), "safe fix", "safe fixes")
        case QueueEntry():
            return step.cue.text
        case Add():
            return step.text
        case Finding():
            return step.diagnostic.message


def list_row(step: Step, decision: Decision | None) -> Row:
    """A step in the list: what was decided or else its main reason, its text, and its folder."""
    if decision:
        mark, style = mark_of(decision)
        state = f"{mark} {decision.verb}"
    else:
        style = "muted"
        state = f"· {_main_reason(step)}"
    folder = folder_of_step(step)
    text_style = "muted" if decision else ""
    return Row(
        [(step_text(step), text_style)],
        [(f"{shorten(state, _STATE_COLUMNS):<{_STATE_COLUMNS}} ", style)],
        [(label(folder) if folder else "", "muted")],
    )


def _main_reason(step: Step) -> str:
    match step:
        case SafeFixes():
            return "Safe to apply"
        case QueueEntry():
            return step.reasons[0].title if step.reasons else "Not reviewed yet"
        case Add():
            return "Proposed: add"
        case Finding():
            return RULES[step.code].name


def progress_row(progress: ReviewProgress) -> Row:
    """The top line: the place in the queue, a bar, and how much is decided."""
    total = len(progress.order) - 1
    body: list[Span] = [("Review  ", "strong accent")]
    if not total:
        return Row(body)
    place = f"{progress.position + 1:,} of {total:,}" if progress.position < total else "End"
    filled = math.ceil((_BAR_CELLS - 1) * len(progress.decisions) / total)
    filled += len(progress.decisions) == total  # Only then is the bar full.
    body += [(f"{place}  ", "strong"), ("■" * filled, "success")]
    body += [("·" * (_BAR_CELLS - filled), "muted")]
    if progress.decisions:
        body.append(f"  {len(progress.decisions):,} decided, not written yet")
    else:
        body.append((f"  {_kinds_of_steps(progress.steps.values())}", "muted"))
    return Row(body)


def _kinds_of_steps(steps: Collection[Step]) -> str:
    """Say what the queue's length is made of, since the panes count only its cues."""
    cues = sum(isinstance(step, QueueEntry) for step in steps)
    additions = sum(isinstance(step, Add) for step in steps)
    findings = sum(isinstance(step, Finding) for step in steps)
    if cues == len(steps):
        return ""
    parts = []
    if cues:
        parts.append(counted(cues, "cue"))
    if additions:
        parts.append(f"{additions:,} new")
    if findings:
        parts.append(counted(findings, "finding"))
    if any(isinstance(step, SafeFixes) for step in steps):
        parts.append("safe fixes")
    return " + ".join(parts)


def cue_rows(entry: QueueEntry, origin: str, progress: ReviewProgress) -> Iterator[Row]:
    """A cue's card: its whole text, where it is, who added it, its fields, and what awaits it."""
    yield Row([(entry.cue.text, "strong")], lines=_WHOLE)
    place: list[Span] = [(folders.hook_name(entry.folder), "accent")]
    if entry.folder == folders.ROOT:
        place.append((f" {label(entry.folder)}", "accent"))
    fields = wording.details(entry.item)
    if entry.item.priority is not None:
        fields = [f"priority {wording.priority(entry.item)}", *fields]
    yield Row(place, lines=4)
    yield Row([(origin or "…", "muted")], lines=2)  # Its line is there before Git answers.
    if fields:
        yield Row([(" · ".join(fields), "muted")], lines=8)
    if decision := progress.decisions.get(entry.cue):
        yield decision_row(decision)
    merges = (each for each in actions_in(progress.decisions.values()) if isinstance(each, Merge))
    if count := sum(merge.into == entry.cue for merge in merges):
        yield paragraph(f"⇐ You decided to merge {counted(count, 'cue')} into it", "warning")


def decision_row(decision: Decision) -> Row:
    mark, style = mark_of(decision)
    return Row([(f"You decided: {decision.words}", style)], [(f"{mark} ", style)], lines=4)


def addition_rows(addition: Add) -> Iterator[Row]:
    yield Row([(addition.text, "strong")], lines=_WHOLE)
    yield paragraph(folders.hook_name(addition.to), "accent")
    for name, value in addition.values.items():
        yield paragraph(f"{name} {inline_text(value)}", "muted")


def finding_rows(finding: Finding) -> Iterator[Row]:
    """The card of a finding that concerns no cue."""
    yield Row([(_sentence(finding.diagnostic.message), "strong")], lines=_WHOLE)
    yield paragraph(finding.diagnostic.place(folders.hook_name(finding.owner)), "accent")


def safe_fixes_card(step: SafeFixes) -> Iterator[Row]:
    yield paragraph(step_text(step), "strong")
    yield paragraph("They remove only what is repeated or dead, so agents are asked the same.")


def _safe_fix_rows(findings: Iterable[Finding]) -> Iterator[Row]:
    """The safe fixes, by rule."""
    by_rule: dict[str, list[Finding]] = {}
    for finding in findings:
        by_rule.setdefault(finding.code, []).append(finding)
    for code, found in sorted(by_rule.items()):
        yield Row([(RULES[code].name, "strong"), (f"  {code}", "muted")])
        for finding in found[:_LISTED_FIXES]:
            place = (f"{label(finding.owner)}  ", "accent")
            yield Row([place, _sentence(finding.diagnostic.message)], ["  "], lines=3)
        if more := len(found[_LISTED_FIXES:]):
            yield Row([(f"and {more:,} more, which the preview shows", "muted")], ["  "])


def reason_rows(step: Step, progress: ReviewProgress) -> Iterator[Row]:
    """All reasons for looking at a step, but for the proposal, which is shown apart."""
    match step:
        case Finding():  # Its card has the message already.
            yield _finding_reason(step, RULES[step.code].why)
        case SafeFixes():
            yield from _safe_fix_rows(step.findings)
        case QueueEntry():
            if step.findings and not progress.open_findings(step):
                yield paragraph("Your decision about the other cue has settled this:", "success")
            yield from _cue_reasons(step, progress.source.root)


def _cue_reasons(step: QueueEntry, root: str) -> Iterator[Row]:
    """List a cue's findings, and then the reasons that they do not cover."""
    for finding in step.findings:
        message = finding.diagnostic.message.replace(quoted(step.cue.text), "this cue", 1)
        # A folder says more here than a file and a line. `:12` has to go before `:1`.
        for each in sorted(finding.citations, key=lambda each: -each.line):
            folder = folder_of(root, each)
            place = "" if folder == step.folder else f" in {label(folder)}"
            message = message.replace(f" at {folders.hook_name(folder)}:{each.line}", place)
        yield _finding_reason(finding, _sentence(message))
    of_findings = {RULES[finding.code].name for finding in step.findings}
    cited = {citation.text for finding in step.findings for citation in finding.citations}
    for reason in step.reasons:
        if reason.kind is Kind.PROPOSAL or reason.title in of_findings:
            continue
        if not reason.other or reason.other.id not in reason.text:
            yield Row([_sentence(reason.text)], ["• "], lines=6)
        elif (near := reason.other).text not in cited:  # Its id would mean nothing on screen.
            yield Row([f"Close to {quoted(near.text)} in {label(near.folder)}"], ["• "], lines=6)
    if not step.reasons:
        yield paragraph("Nothing marks it as suspect. Is it still worth asking here?", "muted")


def _finding_reason(finding: Finding, text: str) -> Row:
    rule = RULES[finding.code]
    doubt = ", may be wrong" if finding.grade == "hint" else ""
    title: list[Span] = [(rule.name, "warning strong"), (f"  {rule.code}{doubt}", "muted")]
    return Row(title, ["• "], lines=8, more=[[text]])


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def suggestion_rows(suggested: Decision, progress: ReviewProgress) -> Iterator[Row]:
    """What accepting would do, each action with its reason."""
    if isinstance(suggested.step, SafeFixes):
        yield paragraph("Apply them all", "strong")
        return
    for action in suggested.actions:
        yield from _action_rows(action)
    if loss := loss_through(suggested, progress):
        yield paragraph(loss, "warning")


def loss_through(decision: Decision, progress: ReviewProgress) -> str:
    """A warning if the decision is a merge that takes the question from its folder."""
    if not (isinstance(decision.step, QueueEntry) and progress.loses_the_question(decision)):
        return ""
    return f"Agents in {label(decision.step.folder)} will no longer be asked this."


def covered_row(decision: Decision, progress: ReviewProgress) -> Row:
    """One of many decisions: its text and folder, and what happens if that is not plain."""
    mark, style = mark_of(decision)
    more: list[list[Span]] = []
    if decision.actions and decision.verb not in (Keep.do, Delete.do):
        more.append([(decision.words, "muted")])
    if loss := loss_through(decision, progress):
        more.append([(loss, "warning")])
    folder = folder_of_step(decision.step)
    place = [(label(folder) if folder else "", "muted")]
    return Row([step_text(decision.step)], [(f"{mark} ", style)], place, lines=2, more=more)


def _action_rows(action: Action) -> Iterator[Row]:
    what = describe(action)
    if isinstance(action, Reword):
        what = f"Reword to: {action.text}"  # whole, since it is about to be written
    elif isinstance(action, Add):
        what = f"Add it to {folders.hook_name(action.to)}"
    yield Row([(what, "strong")], lines=_WHOLE)
    if action.reason:
        yield Row([action.reason], lines=4)


def end_rows(progress: ReviewProgress, is_complete: bool) -> Iterator[Row]:
    """The last page's card: what is decided and what is open, or that nothing waits."""
    tally = Counter(decision.verb for decision in progress.decisions.values())
    still_open = len(progress.undecided())
    if tally:
        yield paragraph(f"{counted(tally.total(), 'decision')}, not written yet", "strong")
        spans: list[Span] = []
        for verb, count in tally.most_common():
            mark, style = _MARKS.get(verb, _EDIT_MARK)
            words = "the safe fixes" if verb == "apply" else f"{count:,} to {verb}"
            spans += [(f"{mark} ", style), f"{words}   "]
        yield Row(spans, lines=3)
        preview = f"{key_of('prune-preview')} previews them as one change, which you can undo."
        yield paragraph(preview, "accent", gap=True)
    if still_open:
        keys = f"{key_of('prune-back')} goes back, and {key_of('prune-many')} decides many at once"
        yield paragraph(f"{still_open:,} not decided, and left for the next review: {keys}.")
    if not tally and not still_open:
        if is_complete:
            yield paragraph("✔ No cues to review", "success strong")
        else:
            yield paragraph("No cues to review so far. The checks are still running.", "strong")


def warning_row(text: str) -> Row:
    return Row([(text, "warning")], [("⚠ ", "warning")], lines=4)


def checked_rows(queue: ReviewQueue) -> Iterator[Row]:
    """What was and was not checked, so that an empty queue promises no more than it knows."""
    if queue.priority_remark:
        yield warning_row(queue.priority_remark)
    if queue.left_out:
        yield paragraph(queue.left_out)
    for title, phrases in ("Checked", queue.checked), ("Not checked", queue.not_checked):
        yield heading(title)
        yield from (Row([_sentence(phrase)], ["• "], lines=6) for phrase in phrases)
