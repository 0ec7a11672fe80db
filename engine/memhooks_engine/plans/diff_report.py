"""A plan diff for people, for pull requests and for programs."""

from collections.abc import Callable, Iterator

from memhooks_engine.display import code_span, counted, listed, shorten
from memhooks_engine.plans import wording
from memhooks_engine.plans.comparison import SIGNS
from memhooks_engine.plans.revision_diff import Cause, PlanDiff
from memhooks_engine.storage import folders
from memhooks_engine.values import Fields

Quote = Callable[[str], str]  # how repository text is set apart from ours
_MAX_COMMENT = 60_000  # GitHub takes 65,536 characters.


def budget_lines(cause: Cause, cap: int, quote: Quote) -> Iterator[str]:
    if not cause.shifts:
        return
    deltas = [shift.after - shift.before for shift in cause.shifts]
    span = " to ".join(f"{delta:+,}" for delta in dict.fromkeys((min(deltas), max(deltas))))
    longest = max(shift.after for shift in cause.shifts)
    yield f"context: {span} characters; the longest plan has {longest:,} of {cap:,}"
    if over := [shift.folder for shift in cause.shifts if shift.before <= cap < shift.after]:
        yield f"now over the budget: {listed(over, quote)}"
    if under := [shift.folder for shift in cause.shifts if shift.after <= cap < shift.before]:
        yield f"now within the budget: {listed(under, quote)}"
    for fate, texts in (
        ("no longer fit", [text for shift in cause.shifts for text in shift.pushed_off]),
        ("fit again", [text for shift in cause.shifts for text in shift.let_in]),
    ):
        if cues := [wording.brief(text) for text in dict.fromkeys(texts)]:
            yield f"cues that {fate} in some plan: {listed(cues, quote, 3)}"


def _entries(cause: Cause, cap: int, quote: Quote) -> Iterator[tuple[str, str]]:
    everywhere = cause.folders
    for _, (verb, noun, text, detail), reach in cause.effects:
        line = f"{verb} {noun}: {quote(wording.brief(text))}" + (
            f" ({quote(detail)})" if detail else ""
        )
        if len(reach) < len(everywhere):
            line += f", in {counted(len(reach), 'folder')}: {listed(reach, quote, 3)}"
        yield SIGNS[verb], line
    yield from (("·", line) for line in budget_lines(cause, cap, quote))


def summary(diff: PlanDiff) -> str:
    plans = len({name for cause in diff.causes for name in cause.folders})
    if not plans:
        return "No plan differs."
    hooks = counted(len(diff.causes), "hook")
    return f"{counted(plans, 'plan differs', 'plans differ')}, because of {hooks}."


def as_text(diff: PlanDiff) -> Iterator[str]:
    for cause in diff.causes:
        reach = cause.folders
        yield f"{folders.hook_name(cause.folder)} ({cause.event})"
        yield f"  reaches {counted(len(reach), 'folder')}: {listed(reach)}"
        yield from (f"  {sign} {line}" for sign, line in _entries(cause, diff.cap, str))
        yield ""
    yield from (f"{old} was renamed to {new}" for new, old in diff.renamed.items())
    yield summary(diff)


def as_markdown(diff: PlanDiff) -> Iterator[str]:
    room = _MAX_COMMENT
    for line in _markdown_lines(diff, lambda text: code_span(shorten(text, 300))):
        if (room := room - len(line) - 1) < 0:
            yield from ("", "The rest does not fit in a comment; run `memhooks diff` to see it.")
            return
        yield line


def _markdown_lines(diff: PlanDiff, quote: Quote) -> Iterator[str]:
    yield from ("### MemHooks plans", "", summary(diff))
    for cause in diff.causes:
        reach = cause.folders
        yield from ("", f"#### {quote(folders.hook_name(cause.folder))} ({cause.event})", "")
        yield from (f"Reaches {counted(len(reach), 'folder')}: {listed(reach, quote)}", "")
        yield from (f"- {line}" for _, line in _entries(cause, diff.cap, quote))
    for new, old in diff.renamed.items():
        yield from ("", f"Renamed: {quote(old)} to {quote(new)}")


def as_json(diff: PlanDiff) -> Fields:
    causes: list[Fields] = [
        {
            "hook": folders.hook_name(cause.folder),
            "event": cause.event,
            "folders": cause.folders,
            "changes": [
                {"change": verb, "kind": noun, "text": text, "detail": detail, "folders": reach}
                for _, (verb, noun, text, detail), reach in cause.effects
            ],
            "budget": [shift._asdict() for shift in cause.shifts],
        }
        for cause in diff.causes
    ]
    renamed = [{"from": old, "to": new} for new, old in diff.renamed.items()]
    return {"differs": bool(causes), "max_chars": diff.cap, "causes": causes, "renamed": renamed}
