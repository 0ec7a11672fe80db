"""The rules for hooks, by code. To add one, write its module in `rules` and list it here."""

from memhooks_engine.hooks.audit.hook_context import HookRule
from memhooks_engine.hooks.audit.rules import (
    asks_the_opposite,
    asks_the_same,
    dead_anchor,
    dead_resource,
    emptied_cue,
    excluded_above,
    idle_hook,
    ignored_hook,
    left_behind,
    lossy_override,
    misspelled_role,
    names_what_is_gone,
    narrow_root_cue,
    near_duplicate,
    over_budget,
    pasted_memory,
    repeat_in_file,
    repeats_inherited,
    shared_by_siblings,
    too_vague,
    twice_in_file,
)

_MODULES = (
    dead_anchor,
    emptied_cue,
    left_behind,
    repeat_in_file,
    repeats_inherited,
    idle_hook,
    near_duplicate,
    shared_by_siblings,
    lossy_override,
    excluded_above,
    dead_resource,
    pasted_memory,
    narrow_root_cue,
    misspelled_role,
    over_budget,
    ignored_hook,
    asks_the_same,
    asks_the_opposite,
    names_what_is_gone,
    too_vague,
    twice_in_file,
)

RULES: dict[str, HookRule] = {module.RULE.code: module.RULE for module in _MODULES}
