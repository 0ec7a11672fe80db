"""Find the part of a hook's diff that causes one effect, for the strip below the plan."""

import functools
import re

from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import FileChange
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.comparison import Comparison, Effect
from memhooks_engine.hooks.plans.differences import Difference
from memhooks_engine.hooks.reading.model import GUIDANCE, NOUNS, Hook
from memhooks_tui.widgets.diff_rows import diff_rows
from memhooks_tui.widgets.rows import Row

_LISTS = {noun: key for key, noun in NOUNS.items()}


def change_source(diff: Comparison, effect: Effect) -> tuple[str, list[Row]]:
    """A title, and the diff from the first line that has to do with `effect`."""
    old, new = diff.hooks_of(effect.cause)
    before = old.text if old else None
    after = new.text if new else None
    file = FileChange(folders.hook_name(effect.cause), before, after)
    rows, numbers = _numbered_diff(file)
    wanted = {"-": _lines_of(old, effect.difference), "+": _lines_of(new, effect.difference)}
    first = next((n for n, (sign, line) in enumerate(numbers) if line in wanted.get(sign, ())), 0)
    if first and not rows[first - 1].band:  # Start with the unchanged line above it.
        first -= 1
    event = next(cause.event for cause in diff.causes if cause.folder == effect.cause)
    return f"{file.name}, {event}", rows[first:]


@functools.lru_cache(maxsize=1)
def _numbered_diff(file: FileChange) -> tuple[list[Row], list[tuple[str, int]]]:
    """The rows of a diff, and for each its sign and its line in the version that has it."""
    numbers = []
    old_line = new_line = 0
    for line in list(file.diff())[2:]:
        sign = line[0]
        numbers.append((sign, old_line if sign == "-" else new_line))
        if sign == "@":
            old_line, new_line = map(int, re.findall(r"[-+](\d+)", line))
        if sign in " -":
            old_line += 1
        if sign in " +":
            new_line += 1
    return list(diff_rows([file]))[2:], numbers[1:]  # without its name and first hunk header


def _lines_of(hook: Hook | None, difference: Difference) -> range:
    """The lines of `hook` that hold what differs; or else those of its `inherits`."""
    if hook is None:
        return range(0)
    if difference.verb == "broken":
        line = hook.errors[0].line if hook.errors else None
        return range(line, line + 1) if line else range(0)
    span = _span_of(hook, difference) or hook.spans.get("inherits")
    if span is None:
        return range(0)
    return range(hook.lines.number(span[0]), hook.lines.number(span[1]) + 1)


def _span_of(hook: Hook, difference: Difference) -> tuple[int, int] | None:
    if difference.reason == "inheritance_cut":
        return None
    if difference.noun in _LISTS:
        items = reversed(hook.items(_LISTS[difference.noun]))
        found = (i for i in items if difference.text in (i.text, wording.named(i.value)))
        return next(((item.start, item.end) for item in found), None)
    name = difference.fields[0].name if difference.fields else GUIDANCE
    settings = {".".join(path): span for path, span in hook.setting_spans.items()}
    return (settings if difference.noun == "backend" else hook.spans).get(name)
