"""A plan as short lines, each under the hook that it comes from.

Every line starts with a word or sign of ours, and repository text is kept to one line after it.
"""

import re
from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple

from memhooks_engine.core.display import printable
from memhooks_engine.core.files import folders
from memhooks_engine.core.values import leaves
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.json_text import short_guidance
from memhooks_engine.hooks.plans.resolver import UNION_KEYS, Plan
from memhooks_engine.hooks.reading.model import GUIDANCE, NOUNS, QUERIES, Hook, Item

# Our own frame and field separator, and the tags that agents put around a hook's text.
_STRUCTURE = re.compile(
    r"\[(?=\W{0,8}memhooks)|(?<!\S)\||<(?=[/|]|[a-z]+[-_][a-z]|system)", re.IGNORECASE
)
_DEFUSED = {"[": "(", "|": "\\|", "<": "&lt;"}
_MOST_HOOKS = 300  # whose lines are kept
_CUT = "inherits: false (nothing from the folders above holds here)"
_OVERRIDES = " | overrides the inherited cue\n"


class Line(NamedTuple):
    """One cue, limit or setting as it is sent."""

    key: str  # the hook's field
    name: str  # what tells it from the field's other lines, from edit to edit
    text: str  # with its line end
    size: int
    item: Item | None = None
    mark: Hashable = None  # for what a deeper hook can set again: its key, or its path


class Section(NamedTuple):
    """The lines of one hook, which are sent below a heading with its path."""

    folder: str
    path: str  # as the agent is told it
    lines: list[Line]


def size_of(text: str) -> int:
    """The size in UTF-8 bytes."""
    return len(text.encode())


def inert(text: str) -> str:
    """Repository text as part of one line, in which it cannot pass for structure."""
    if not text.isprintable():
        text = printable(text.replace("\n", " "))
    if "[" in text or "|" in text or "<" in text:
        return _STRUCTURE.sub(lambda found: _DEFUSED[found[0]], text)
    return text


def make_line(
    key: str, name: str, text: str, item: Item | None = None, mark: Hashable = None
) -> Line:
    """Make a `Line` of a text that has no line end yet, and measure it."""
    return Line(key, name, text + "\n", size_of(text) + 1, item, mark)


def without_override_mark(text: str) -> str:
    return text.removesuffix(_OVERRIDES).removesuffix("\n")


class LineRenderer:
    """Turns plans into sections. Plans share their hooks, so each hook's lines are cached."""

    def __init__(self, guidance_cap: int) -> None:
        self.of_hook = lru_cache(_MOST_HOOKS)(lambda hook: list(_lines(hook, guidance_cap)))

    def sections(self, plan: Plan, base: str = folders.ROOT) -> list[Section]:
        """One for each of the plan's hooks, with the lines that hold in the plan."""
        items = _items_in_force(plan)
        setters = _setters(plan)
        overrides = {
            (omitted.by, omitted.replacement.position)
            for omitted in plan.omitted
            if omitted.replacement and omitted.cue.hook is not omitted.by
        }
        sections = []
        for hook in plan.hooks:
            lines = []
            for line in self.of_hook(hook):
                if line.item:
                    holds = (hook, line.key, line.item.position) in items
                else:
                    holds = line.mark is None or setters.get(line.mark) is hook
                if holds and overrides and (hook, cue_position(line)) in overrides:
                    lines.append(_as_override(line))
                elif holds:
                    lines.append(line)
            sections.append(Section(hook.folder, folders.below(base, hook.folder), lines))
        return sections


def _items_in_force(plan: Plan) -> set[tuple[Hook, str, int]]:
    """The hook, field and position of each cue and list entry that is part of the plan."""
    items = {(hook, QUERIES, item.position) for hook, item in plan.queries.values()}
    for key, entries in plan.unions.items():
        items.update((hook, key, item.position) for hook, item in entries.values())
    return items


def _setters(plan: Plan) -> dict[Hashable, Hook]:
    """The deepest hook that sets each setting, by the `mark` of its line."""
    setters: dict[Hashable, Hook] = {path: hook for path, _, hook in plan.settings()}
    for hook in plan.hooks:
        if hook.scope is not None:
            setters["scope"] = hook
        if hook.sensitivity is not None:
            setters["sensitivity"] = hook
    return setters


def cue_position(line: Line) -> int | None:
    """The position of a line's cue in its hook; None for any other line."""
    return line.item.position if line.item and line.key == QUERIES else None


def _as_override(cue: Line) -> Line:
    return cue._replace(text=cue.text[:-1] + _OVERRIDES, size=cue.size - 1 + len(_OVERRIDES))


def _lines(hook: Hook, guidance_cap: int) -> Iterator[Line]:
    if not hook.inherits and hook.folder != folders.ROOT:
        yield make_line("inherits", "", _CUT)
    for key, value in (("scope", hook.scope), ("sensitivity", hook.sensitivity)):
        if value is not None:
            yield make_line(key, "", f"{key}: {inert(value) or '(none)'}", mark=key)
    for key in UNION_KEYS:
        word = key if key == "exclude" else NOUNS[key]
        firsts: dict[str, Item] = {}  # `A` and `{name: A}` read the same
        for item in hook.items(key):
            if firsts.setdefault(name := wording.named(item.value), item) is item:
                yield make_line(key, name, f"{word}: {inert(name)}", item)
    for path, setting in leaves(hook.backends):
        text = f"backend: {inert(wording.setting(path, setting))}"
        yield make_line("backends", ".".join(path), text, mark=path)
    for cue in hook.queries:
        text = f"{wording.priority(cue)} {inert(cue.text)}"
        yield make_line(
            QUERIES, cue.text, " | ".join([text, *map(inert, wording.details(cue))]), cue
        )
    if hook.guidance:
        prose = short_guidance(hook.guidance, guidance_cap).splitlines()
        quoted = "".join([f"\n| {inert(row.rstrip())}" for row in prose if row.strip()])
        yield make_line(GUIDANCE, hook.folder, f"guidance:{quoted}")
