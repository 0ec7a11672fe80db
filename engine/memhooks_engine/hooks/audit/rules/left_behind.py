"""MX103: find automatic cues that still have the old name of a folder or file."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding, Fix
from memhooks_engine.core.display import quoted, shorten
from memhooks_engine.hooks.audit.examples import cues, generated_cue
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.edits.moves import merging
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.generated import is_generated, scope_named, scoped_text


def find(context: HookContext) -> Iterator[Finding]:
    for stale in context.stale_cues:
        if not stale.emptied and (stale.text or stale.moved):
            message = f"renamed to {shorten(', '.join(stale.moved.values()), 200)}"
            if stale.text:
                message = (
                    f"the automatic cue still says {quoted(scope_named(stale.cue.text) or '')}"
                )
            yield context.stale_cue_finding(RULE, stale, message, "Point it at the new names")
    yield from _second_generated_cues(context)


def _second_generated_cues(context: HookContext) -> Iterator[Finding]:
    """Find automatic cues that name another folder, in a hook that has its own one too.

    Such a cue cannot take the right text, which is in use, so the fix merges the two.
    """
    own = context.hook.by_text().get(scoped_text(context.scope))
    if not own or context.stale_cues:
        return
    for cue in filter(is_generated, context.hook.queries):
        if cue.text != own[-1].text and (scope := scope_named(cue.text)):
            edits = merging(Placed(context.hook, own[-1]), [Placed(context.hook, cue)])
            fix = Fix("Merge it into this folder's automatic cue", tuple(edits))
            message = f"a second automatic cue still says {quoted(scope)}"
            yield context.finding(RULE, cue, cue.text, message, fix, to_review=True)


RULE = HookRule(
    "MX103",
    "Automatic cue with an old path",
    grade="safe",
    why=(
        "A folder or file was renamed, and the automatic cue still has the old name. "
        "Pointing it at the new one keeps any fields that were added by hand."
    ),
    before={"gateway": cues(generated_cue("api", "api/app.py")), "gateway/app.py": ""},
    after={"gateway": cues(generated_cue("gateway", "gateway/app.py"))},
    find=find,
    reads=("files",),
    json_name="Left behind by a rename",
)
