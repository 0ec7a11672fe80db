"""Prepare the one change that carries out a review or a proposal."""

from collections import Counter
from collections.abc import Iterable, Sequence

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change, Deletions
from memhooks_engine.hooks.audit.fixing import fix_all_safe, fix_chosen
from memhooks_engine.hooks.audit.rules import idle_hook
from memhooks_engine.hooks.audit.run import enabled_rules
from memhooks_engine.hooks.edits.builder import HookBuilder
from memhooks_engine.hooks.pruning.actions import (
    Action,
    ApplyFix,
    Delete,
    Keep,
    Merge,
    Move,
    cues_named,
)
from memhooks_engine.hooks.pruning.clashes import clashes, drop_stale
from memhooks_engine.hooks.pruning.composing import (
    Survivor,
    side_effects,
    survivors_of,
    write_survivors,
)
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.pruning.kept import record_keeps
from memhooks_engine.hooks.reading.sources import HookSource

_IN_TITLE = {
    "delete": "deleted",
    "merge": "merged",
    "reword": "reworded",
    "move": "moved",
    "set": "changed",
    "add": "added",
    "fix": "fixed",
    "keep": "kept",
}


def prepare_change(
    source: HookSource,
    actions: Iterable[Action],
    safe_fixes: bool = False,
    findings: Iterable[Finding] = (),
    by_person: bool = True,
) -> Change:
    """One change that carries out `actions` and, with `safe_fixes`, the audit's safe fixes.

    Stale actions are dropped with a note. Raises EditError if the others clash. Kept cues are
    recorded, despite those of `findings` that cite them. If the decisions are `by_person`, so are
    the cues that they add or change, in their new form.
    """
    fresh, notes = drop_stale(source, dict.fromkeys(actions))
    if found := clashes(fresh):
        raise EditError(found[0].message)
    keeps = [action.cue for action in fresh if isinstance(action, Keep)]
    edits = [action for action in fresh if not isinstance(action, Keep | ApplyFix)]
    chosen = [action.finding for action in fresh if isinstance(action, ApplyFix)]
    builder = HookBuilder(source)

    def add(step: Change) -> None:
        builder.add(*step.files)
        notes.extend(step.notes)

    if safe_fixes:
        add(_safe_fixes_beside(source, edits))
    survivors = survivors_of(builder.state, edits)
    write_survivors(builder, survivors, [each.cue for each in edits if isinstance(each, Delete)])
    notes += side_effects(builder.state, edits, survivors)
    # These look for their findings again, so none removes a cue for a copy that has just gone.
    if chosen:
        add(fix_chosen(builder.state, chosen))
    if safe_fixes and (edits or chosen):
        add(fix_all_safe(builder.state, builder.state.hook_folders()))
    elif edits and idle_hook.RULE in enabled_rules(source.root):
        edited = sorted(builder.state.texts, key=folders.tree_order)
        add(fix_all_safe(builder.state, edited, [idle_hook.RULE]))

    new_forms = {part: Cue(each.folder, each.text) for each in survivors for part in each.parts}
    reviewed = [new_forms.get(cue, cue) for cue in keeps]
    if by_person:
        reviewed += [Cue(survivor.folder, survivor.text) for survivor in survivors]
    if by_person or keeps:
        record_keeps(builder, [cue for cue in reviewed if _is_in(builder.state, cue)], findings)
    change = builder.build(_title(fresh, safe_fixes), notes)
    return change._replace(deletions=_deletions(edits, survivors))


def _deletions(edits: Sequence[Action], survivors: Sequence[Survivor]) -> Deletions:
    """The texts that were deleted or replaced, except those that another cue now stands for."""
    deleted = {action.cue.text for action in edits if isinstance(action, Delete)}
    reworded = {
        survivor.parts[0].text
        for survivor in survivors
        if survivor.parts and survivor.parts[0].text != survivor.text
    }
    merged = {part.text for survivor in survivors for part in survivor.parts[1:]}
    return Deletions(texts=tuple(sorted((deleted | reworded) - merged)))


def _safe_fixes_beside(source: HookSource, edits: Sequence[Action]) -> Change:
    """The safe fixes that can come before `edits`.

    They remove copies, so that a rewording of the original then holds everywhere. But whoever
    takes a cue out of its hook may count on a copy elsewhere, so those copies stay for now.
    """
    named = {(cue.folder, cue.text) for action in edits for cue in cues_named(action)}
    leaving = {action.cue.text for action in edits if isinstance(action, Delete | Merge | Move)}

    def is_wanted(finding: Finding) -> bool:
        texts = (citation.text for citation in finding.citations)
        return not any(text in leaving or (finding.owner, text) in named for text in texts)

    return fix_all_safe(source, source.hook_folders(), is_wanted=is_wanted)


def _is_in(source: HookSource, cue: Cue) -> bool:
    hook = source.hook(cue.folder)
    return bool(hook and Cue(cue.folder, cue.text).ref.is_in(hook))


def _title(actions: Sequence[Action], safe_fixes: bool) -> str:
    counts = Counter(action.do for action in actions)
    parts = [f"{counts[kind]:,} {word}" for kind, word in _IN_TITLE.items() if counts[kind]]
    if safe_fixes:
        parts.insert(0, "safe fixes")
    return f"Review cues: {', '.join(parts) or 'no decisions'}"
