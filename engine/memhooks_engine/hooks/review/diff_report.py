"""A comparison for people, for pull requests and for programs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from memhooks_engine.core.display import code_span, counted, listed, printable, shorten
from memhooks_engine.core.files import folders
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.audit.problem_changes import ProblemChange
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.comparison import Cause, Comparison
from memhooks_engine.hooks.plans.differences import SIGNS
from memhooks_engine.hooks.reading.model import NOUNS, QUERIES
from memhooks_engine.hooks.review.entries import Entry
from memhooks_engine.hooks.review.summary import NEW_PROBLEMS, Summary, on_one_screen

Quote = Callable[[str], str]  # how repository text is set apart from ours
_MAX_FALLS = 10  # One root cue can push something else off in each of thousands of plans.
_MAX_SENTENCES = 40
_MAX_COMMENT = 60_000  # GitHub takes 65,536 characters.


def _budget_lines(cause: Cause, diff: Comparison, quote: Quote) -> Iterator[str]:
    shifts, budget = [shift for shift in cause.shifts if shift.before != shift.after], diff.budget
    if not shifts:
        return
    deltas = [shift.after - shift.before for shift in shifts]
    span = " to ".join(f"{delta:+,}" for delta in dict.fromkeys((min(deltas), max(deltas))))
    longest = max(diff.sizes[shift.folder].after for shift in shifts)
    yield f"context: {span} {budget.unit}; the longest plan has {longest:,} of {budget.cap:,}"
    # Another hook's change may take back what this one's does.
    both = [(shift, diff.sizes[shift.folder]) for shift in shifts]
    if over := [s[0].folder for s in both if all(x.before <= budget.cap < x.after for x in s)]:
        yield f"now over the budget: {listed(over, quote)}"
    if under := [s[0].folder for s in both if all(x.after <= budget.cap < x.before for x in s)]:
        yield f"now within the budget: {listed(under, quote)}"


def _entries(cause: Cause, diff: Comparison, quote: Quote) -> Iterator[tuple[str, str]]:
    everywhere = cause.folders
    falls = [effect for effect in cause.effects if effect.difference.is_of_budget]
    falls.sort(key=lambda effect: (effect.difference.noun != NOUNS[QUERIES], -len(effect.folders)))
    others = [effect for effect in cause.effects if not effect.difference.is_of_budget]
    for _, difference, reach in others + falls[:_MAX_FALLS]:
        line = f"{difference.verb} {difference.noun}: {quote(wording.brief(difference.text))}"
        if difference.detail:
            line += f" ({quote(difference.detail)})"
        if len(reach) < len(everywhere):
            line += f", in {counted(len(reach), 'folder')}: {listed(reach, quote, 3)}"
        yield SIGNS[difference.verb], line
    if rest := Counter(effect.difference.verb for effect in falls[_MAX_FALLS:]):
        counts = " and ".join(f"{count:,} more {verb}" for verb, count in rest.items())
        yield "·", f"{counts}; `--format json` lists all"
    yield from (("·", line) for line in _budget_lines(cause, diff, quote))


def _entry_line(entry: Entry, quote: Quote) -> str:
    line = entry.title + (f": {quote(entry.text)}" if entry.text else "")
    line += f" ({quote(entry.detail)})" if entry.detail else ""
    if not entry.is_placed:
        return line
    return f"{quote(entry.folder + '/')} {line}" + (f" [{entry.plans}]" if entry.plans else "")


def _problem_line(problem: ProblemChange, quote: Quote) -> str:
    item = problem.diagnostic
    return (
        f"{quote(item.place(folders.hook_name(problem.folder)))} {item.code} {quote(item.message)}"
    )


def _limit(diff: Comparison, quote: Quote) -> Iterator[str]:
    if diff.top != folders.ROOT:
        yield f"Only the plans at and below {quote(diff.top + '/')} were compared."


def as_text(diff: Comparison, summary: Summary, details: bool) -> Iterator[str]:
    summary, left_out = (summary, "") if details else on_one_screen(summary)
    yield summary.headline
    yield from _limit(diff, str)
    for title, entries in summary.sections:
        yield f"{title}:"
        for entry in entries:
            yield f"  {'!' if entry.is_risk else entry.sign} {_entry_line(entry, str)}"
            yield from (f"      {line}" for line in entry.diff)
    if summary.problems:
        yield f"{NEW_PROBLEMS}:"
        yield from (f"  {_problem_line(problem, str)}" for problem in summary.problems)
    yield from summary.caveats
    if left_out:
        yield f"`--details` shows the rest: {left_out}."
    for cause in diff.causes if details else ():
        reach = cause.folders
        yield from ("", f"{folders.hook_name(cause.folder)} ({cause.event})")
        yield f"  reaches {counted(len(reach), 'folder')}: {listed(reach)}"
        yield from (f"  {sign} {line}" for sign, line in _entries(cause, diff, str))


def as_markdown(diff: Comparison, summary: Summary, details: bool) -> Iterator[str]:
    room = _MAX_COMMENT
    for block in _markdown_blocks(diff, summary, details):
        if (room := room - len(block) - 1) < 0:
            yield from ("", "The rest does not fit in a comment; run `memhooks diff` to see it.")
            return
        yield from block.split("\n")


def _code(text: str) -> str:
    return code_span(shorten(text, 600))


def _diff_block(lines: Sequence[str]) -> str:
    """Each line starts with its sign, so none can close the fence."""
    shown = [printable(shorten(line, 1000)) for line in lines[:_MAX_SENTENCES]]
    rest = [f"… and {len(lines) - len(shown):,} more"] * (len(lines) > len(shown))
    return "\n".join(f"  {line}" for line in ("```diff", *shown, *rest, "```"))


def _markdown_blocks(diff: Comparison, summary: Summary, details: bool) -> Iterator[str]:
    yield from ("### MemHooks plans", "", summary.headline)
    yield from _limit(diff, _code)
    for title, entries in summary.sections:
        yield from ("", f"**{title}**")
        for entry in entries:
            yield f"- {_entry_line(entry, _code)}"
            yield from [_diff_block(entry.diff)] if entry.diff else ()
    if summary.problems:
        yield from ("", f"**{NEW_PROBLEMS}**")
        yield from (f"- {_problem_line(problem, _code)}" for problem in summary.problems)
    yield from (f"\n{caveat}" for caveat in summary.caveats)
    for cause in diff.causes if details else ():
        reach = cause.folders
        yield from ("", f"#### {_code(folders.hook_name(cause.folder))} ({cause.event})", "")
        yield from (f"Reaches {counted(len(reach), 'folder')}: {listed(reach, _code)}", "")
        yield from (f"- {line}" for _, line in _entries(cause, diff, _code))


def _entry_json(entry: Entry) -> Fields:
    return {
        "kind": entry.kind,
        "hook": folders.hook_name(entry.folder),
        "title": entry.title,
        "text": entry.text,
        "detail": entry.detail,
        "diff": list(entry.diff),
        "folders": entry.reach,
    }


def _problem_json(problem: ProblemChange) -> Fields:
    item = problem.diagnostic
    return {
        "code": item.code,
        "severity": item.severity,
        "path": folders.hook_name(problem.folder),
        "line": item.line,
        "message": item.message,
    }


def _budget_json(cause: Cause) -> list[Fields]:
    cues: dict[tuple[str, str], list[str]] = {}
    for _, difference, reach in cause.effects:
        is_kept_cue = difference.noun == NOUNS[QUERIES] and difference.reason != "new"
        if is_kept_cue and difference.is_of_budget:
            for folder in reach:
                cues.setdefault((folder, difference.verb), []).append(difference.text)
    return [
        {
            **shift._asdict(),
            "pushed_off": sorted(cues.get((shift.folder, "dropped"), ())),
            "let_in": sorted(cues.get((shift.folder, "restored"), ())),
        }
        for shift in cause.shifts
    ]


def as_json(diff: Comparison, summary: Summary) -> Fields:
    causes: list[Fields] = [
        {
            "hook": folders.hook_name(cause.folder),
            "event": cause.event,
            "folders": cause.folders,
            "changes": [
                {
                    "change": d.verb,
                    "kind": d.noun,
                    "text": d.text,
                    "detail": d.detail,
                    "folders": reach,
                }
                for _, d, reach in cause.effects
            ],
            "budget": _budget_json(cause),
        }
        for cause in diff.causes
    ]
    renamed = [{"from": old, "to": new} for new, old in diff.renamed.items()]
    return {
        "differs": bool(causes),
        "summary": {
            "risks": list(map(_entry_json, summary.risks)),
            "changes": list(map(_entry_json, summary.changes)),
            "problems": list(map(_problem_json, summary.problems)),
            "unaudited_hooks": summary.unaudited,
        },
        "max_chars": diff.budget.cap,
        "unit": diff.budget.unit,
        "agent": diff.budget.agent.name,
        "causes": causes,
        "renamed": renamed,
    }
