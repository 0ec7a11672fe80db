"""Telling which release wrote a hook. Frontmatter, body and generated cue can each be old."""

import re

from memhooks_engine.hooks.reading.markers import markers
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, LEGACY_SCHEMA, Hook

OPENS = re.compile(r"\ufeff?\s*---")
_SCHEMA = re.compile(r"""^[ \t]*schema:\s*["']?([\w/]+)""", re.MULTILINE)
_SINCE_0_3 = re.compile(r"^```json|^ *(?:- )?(?:query|\w+_types|mental_models):", re.MULTILINE)


def has_old_frontmatter(hook: Hook) -> bool:
    """Whether a hook says v1, names no schema or has no frontmatter: old loaders took all three."""
    if hook.text is None or not hook.errors:
        return False
    if hook.spans or hook.parsed:
        return hook.schema in (None, LEGACY_SCHEMA)
    named = _SCHEMA.search(hook.text)
    return not named or named[1] == LEGACY_SCHEMA


def generation(hook: Hook) -> str | None:
    """Name the release that wrote a hook, as in `0.3/0.4`. None if it needs no migration."""
    if not hook.diagnostics or hook.text is None:
        return None
    has_blocks = next(markers(hook.text), None) is not None
    if has_old_frontmatter(hook):
        if not OPENS.match(hook.text):
            return "no frontmatter"
        if LEGACY_SCHEMA not in hook.text:
            return "no schema"
        return "0.3/0.4" if _SINCE_0_3.search(hook.text) else "0.2" if has_blocks else "0.1/0.2"
    if has_blocks or (hook.errors and hook.errors[0].message.startswith("`inherits` must")):
        return "0.5.0"
    if any(error.code in ("MH016", "MH017") for error in hook.errors):
        return "v1 keys"
    return "0.5.1" if any(cue.text == GENERATED_QUESTION for cue in hook.queries) else None
