"""A plan for people to read, as plain text or as Markdown."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core.display import code_span
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import UNION_KEYS, Plan
from memhooks_engine.hooks.reading.model import GUIDANCE


class SectionLine(NamedTuple):
    """One thing that a plan holds, with the place where it is written."""

    text: str
    place: str = ""
    details: Sequence[str] = ()
    priority: str = ""


def sections(plan: Plan) -> Iterator[tuple[str, list[SectionLine]]]:
    """Each part of a plan that is not empty, as its title and its lines."""
    settings = (("scope", plan.scope), ("sensitivity", plan.sensitivity))
    found = {
        "hooks": [SectionLine(folders.hook_name(hook.folder)) for hook in plan.hooks],
        "settings": [
            SectionLine(f"{name}: {value}") for name, value in settings if value is not None
        ],
        "cues": [
            SectionLine(
                item.text,
                wording.place(hook, item.start),
                wording.details(item),
                wording.priority(item),
            )
            for hook, item in plan.queries.values()
        ],
        "cues left out": [
            SectionLine(
                item.text,
                wording.place(hook, item.start),
                [wording.why_omitted(omission)],
                wording.priority(item),
            )
            for omission in plan.omitted
            for hook, item in [omission.cue]
        ],
    }
    for key in UNION_KEYS:
        entries = plan.unions[key].values()
        found[key] = [
            SectionLine(wording.named(item.value), wording.place(hook, item.start))
            for hook, item in entries
        ]
    found["backends"] = [
        SectionLine(wording.setting(path, value)) for path, value, _ in plan.settings()
    ]
    found[GUIDANCE] = [
        SectionLine(wording.place(hook, hook.spans[GUIDANCE][0]), details=hook.guidance.split("\n"))
        for hook in plan.hooks
        if hook.guidance
    ]
    return ((title, lines) for title, lines in found.items() if lines)


def as_text(plan: Plan) -> Iterator[str]:
    """The lines that `memhooks explain` prints."""
    if not plan.hooks:
        yield from ("", "No hook applies here.")
    for title, lines in sections(plan):
        yield from ("", f"{title} ({len(lines)}):")
        for text, place, details, priority in lines:
            if priority:
                yield from (f"  {priority:>4}  {text}", f"        {'  '.join([place, *details])}")
            else:
                yield f"  {text}  {place}".rstrip()
                yield from (f"    {detail}".rstrip() for detail in details)


def as_markdown(plan: Plan, target: str, roles: Sequence[str]) -> Iterator[str]:
    """The same as Markdown, in which repository text stays plain text."""
    yield f"## Plan for {code_span(target)}, roles: {', '.join(map(code_span, roles)) or 'all'}"
    for title, lines in sections(plan):
        yield from ("", f"### {title.capitalize()}", "")
        for text, place, details, priority in lines:
            weight = f"**{priority}** " if priority not in ("", "-") else ""
            yield f"- {weight}{code_span(text)}" + (f" from {code_span(place)}" if place else "")
            yield from (f"  - {code_span(detail)}" for detail in details if detail.strip())
