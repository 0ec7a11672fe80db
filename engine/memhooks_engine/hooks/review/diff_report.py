"""Print a comparison and its summary: as text, as Markdown for a pull request, and as JSON."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from memhooks_engine.core.display import code_span, counted, listed, printable
from memhooks_engine.core.files import folders
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.audit.problem_changes import ProblemChange
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.comparison import Cause, Comparison, SizeChange
from memhooks_engine.hooks.plans.differences import SIGNS
from memhooks_engine.hooks.reading.model import NOUNS, QUERIES
from memhooks_engine.hooks.review.revision_range import RangeNote
from memhooks_engine.hooks.review.summary import NEW_PROBLEMS, Summary, abridge
from memhooks_engine.hooks.review.summary_entry import RISK_KINDS, SummaryEntry
from memhooks_engine.hooks.review.text_changes import reveal_invisible

Quote = Callable[[str], str]  # how repository text is set apart from ours
_MAX_BUDGET_EFFECTS = 10  # One root cue can push something else off in each of thousands of plans.
_MAX_COMMENT = 60_000  # GitHub takes 65,536 characters.


class DiffReport(NamedTuple):
    """All that `memhooks diff` prints, in any format."""

    diff: Comparison
    summary: Summary
    note: RangeNote | None  # about the revisions
    details: bool  # whether to print long lists whole, and then each hook's effects


def as_text(report: DiffReport) -> Iterator[str]:
    """The lines for a terminal."""
    quote = reveal_invisible
    summary, left_out = (report.summary, "") if report.details else abridge(report.summary)
    yield summary.headline
    if report.note:
        yield report.note.words()
    yield from _limits(report.diff, quote)
    for title, entries in summary.sections:
        yield f"{title}:"
        for entry in entries:
            yield f"  {'!' if entry.is_risk else entry.sign} {_entry_line(entry, quote)}"
            yield from (f"      {line.sign} {quote(line.text)}" for line in entry.lines())
    if summary.problems:
        yield f"{NEW_PROBLEMS}:"
        yield from (f"  {_problem_line(problem, quote)}" for problem in summary.problems)
    if left_out:
        yield f"`--details` shows the rest: {left_out}."
    yield from summary.caveats
    if report.details:
        for cause in report.diff.causes:
            yield ""
            yield f"{folders.hook_name(cause.folder)} ({cause.event})"
            yield f"  reaches {counted(len(cause.folders), 'folder')}: {listed(cause.folders)}"
            for sign, line in _effect_lines(cause, report.diff, quote):
                yield f"  {sign} {line}"


def as_markdown(report: DiffReport) -> Iterator[str]:
    """The lines of a pull-request comment. If entries do not fit in one, it opens by saying so."""
    kept = []
    left_out = 0
    room = _MAX_COMMENT
    for block in _markdown_blocks(report):
        if len(block) < room:
            kept.append(block)
            room -= len(block) + 1
        else:
            left_out += 1
    yield from ("### MemHooks plans", "")
    if left_out:
        parts = counted(left_out, "part does", "parts do")
        yield f"**Incomplete: {parts} not fit in a comment. Run `memhooks diff` to read it all.**"
        yield ""
    for block in kept:
        yield from block.split("\n")


def _markdown_blocks(report: DiffReport) -> Iterator[str]:
    """Pieces that are kept or left out whole. A paragraph starts with its blank line."""
    summary = report.summary
    yield summary.headline
    if report.note:
        yield f"\n{report.note.words(_code)}"
    yield from (f"\n{line}" for line in (*_limits(report.diff, _code), *summary.caveats))
    for title, entries in summary.sections:
        yield f"\n**{title}**"
        yield from map(_markdown_entry, entries)
    if summary.problems:
        yield f"\n**{NEW_PROBLEMS}**"
        yield from (f"- {_problem_line(problem, _code)}" for problem in summary.problems)
    if report.details:
        for cause in report.diff.causes:
            reach = cause.folders
            yield f"\n#### {_code(folders.hook_name(cause.folder))} ({cause.event})"
            yield f"\nReaches {counted(len(reach), 'folder')}: {listed(reach, _code)}\n"
            yield from (f"- {line}" for _sign, line in _effect_lines(cause, report.diff, _code))


def _markdown_entry(entry: SummaryEntry) -> str:
    block = f"- {_entry_line(entry, _code)}"
    # Each line starts with its sign, so none can close the fence.
    lines = [f"{line.sign} {printable(reveal_invisible(line.text))}" for line in entry.lines()]
    if lines:
        block += "".join(f"\n  {line}" for line in ("```diff", *lines, "```"))
    return block


def _code(text: str) -> str:
    return code_span(reveal_invisible(text))


def _limits(diff: Comparison, quote: Quote) -> Iterator[str]:
    if diff.top != folders.ROOT:
        yield f"Only the plans at and below {quote(diff.top + '/')} were compared."
    if diff.roles:
        yield f"Only what these roles get was compared: {', '.join(map(quote, diff.roles))}."


def _entry_line(entry: SummaryEntry, quote: Quote) -> str:
    line = entry.title
    if entry.text:
        line += f": {quote(entry.text)}"
    if entry.detail:
        line += f" ({quote(entry.detail)})"
    if entry.is_about_one_hook:
        line = f"{quote(entry.folder + '/')} {line}"
        if entry.affected_label:
            line += f" [{entry.affected_label}]"
    return line


def _problem_line(problem: ProblemChange, quote: Quote) -> str:
    diagnostic = problem.diagnostic
    place = diagnostic.place(folders.hook_name(problem.folder))
    return f"{quote(place)} {diagnostic.code} {quote(diagnostic.message)}"


def _effect_lines(cause: Cause, diff: Comparison, quote: Quote) -> Iterator[tuple[str, str]]:
    """One hook's effects for `--details`, each with its sign."""
    everywhere = cause.folders
    of_content = [effect for effect in cause.effects if not effect.difference.is_of_budget]
    of_budget = [effect for effect in cause.effects if effect.difference.is_of_budget]
    of_budget.sort(key=lambda each: (each.difference.noun != NOUNS[QUERIES], -len(each.folders)))
    for _, difference, reach in of_content + of_budget[:_MAX_BUDGET_EFFECTS]:
        line = f"{difference.label}: {quote(wording.brief(difference.text))}"
        if difference.detail:
            line += f" ({quote(difference.detail)})"
        if len(reach) < len(everywhere):
            line += f", in {counted(len(reach), 'folder')}: {listed(reach, quote, 3)}"
        yield SIGNS[difference.verb], line
    if rest := Counter(effect.difference.verb for effect in of_budget[_MAX_BUDGET_EFFECTS:]):
        counts = " and ".join(f"{count:,} more {verb}" for verb, count in rest.items())
        yield "·", f"{counts}; `--format json` lists all"
    yield from (("·", line) for line in _size_lines(cause, diff, quote))


def _size_lines(cause: Cause, diff: Comparison, quote: Quote) -> Iterator[str]:
    budget = diff.budget
    sizes = [size for size in cause.sizes if size.before != size.after]
    if not sizes:
        return
    growths = [size.after - size.before for size in sizes]
    span = f"{min(growths):+,}"
    if max(growths) != min(growths):
        span += f" to {max(growths):+,}"
    longest = max(diff.sizes[size.folder].after for size in sizes)
    yield f"size: {span} {budget.unit}; the longest plan has {budget.of_cap(longest)}"

    def crossing(size: SizeChange) -> str:
        if size.before <= budget.cap < size.after:
            return "over"
        return "within" if size.after <= budget.cap < size.before else ""

    for side in ("over", "within"):
        # Another hook's change may take back what this one's does, so the total must agree.
        names = [s.folder for s in sizes if crossing(s) == crossing(diff.sizes[s.folder]) == side]
        if names:
            yield f"now {side} the budget: {listed(names, quote)}"


def as_json(report: DiffReport) -> Fields:
    """Everything, whatever `report.details` says."""
    diff = report.diff
    summary = report.summary
    return {
        "differs": bool(diff.causes),
        "note": report.note.words() if report.note else None,
        "summary": {
            "risks": [_entry_json(entry) for entry in summary.risks],
            "changes": [_entry_json(entry) for entry in summary.changes],
            "problems": [_problem_json(problem) for problem in summary.problems],
            "unaudited_hooks": summary.unaudited,
            "new_texts": summary.new_texts,
            "checked": list(RISK_KINDS),
        },
        "max_chars": diff.budget.cap,
        "unit": diff.budget.unit,
        "agent": diff.budget.agent.name,
        "causes": [_cause_json(cause) for cause in diff.causes],
        "renamed": [{"from": old, "to": new} for new, old in diff.renamed.items()],
    }


def _entry_json(entry: SummaryEntry) -> Fields:
    text = entry.text
    lines = []
    for before, after in entry.changes:
        if before and after and after == entry.text:
            text = f"{before} → {after}"
        if before:
            lines.append(f"- {before}")
        if after:
            lines.append(f"+ {after}")
    return {
        "kind": entry.kind,
        "hook": folders.hook_name(entry.folder),
        "title": entry.title,
        "text": text,
        "detail": entry.detail,
        "priority": entry.priority,
        "diff": lines,
        "changed_words": [change.marked for change in entry.changes if change.is_rewording],
        "folders": entry.affected_folders,
    }


def _problem_json(problem: ProblemChange) -> Fields:
    diagnostic = problem.diagnostic
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "path": folders.hook_name(problem.folder),
        "line": diagnostic.line,
        "message": diagnostic.message,
    }


def _cause_json(cause: Cause) -> Fields:
    changes: list[Fields] = [
        {
            "change": difference.verb,
            "kind": difference.noun,
            "text": difference.text,
            "detail": difference.detail,
            "folders": reach,
        }
        for _, difference, reach in cause.effects
    ]
    return {
        "hook": folders.hook_name(cause.folder),
        "event": cause.event,
        "folders": cause.folders,
        "changes": changes,
        "budget": _budget_json(cause),
    }


def _budget_json(cause: Cause) -> list[Fields]:
    """For each plan, its size and the cues that it had all along but whose fit changes."""
    cues: dict[tuple[str, str], list[str]] = defaultdict(list)
    for _, difference, reach in cause.effects:
        is_kept_cue = difference.noun == NOUNS[QUERIES] and difference.reason != "new"
        if is_kept_cue and difference.is_of_budget:
            for folder in reach:
                cues[folder, difference.verb].append(difference.text)
    return [
        {
            **size._asdict(),
            "pushed_off": sorted(cues[size.folder, "dropped"]),
            "let_in": sorted(cues[size.folder, "restored"]),
        }
        for size in cause.sizes
    ]
