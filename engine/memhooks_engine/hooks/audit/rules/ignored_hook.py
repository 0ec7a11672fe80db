"""MX210: find hooks that change a plan although Git ignores them."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.plans.differences import differences


def find(context: HookContext) -> Iterator[Finding]:
    ignored = context.hook.folder in context.source.ignored and not context.source.tracked.trouble
    if ignored and next(differences(context.above, context.plan), None):
        message = "Git ignores this hook, so other clones give their agents a different plan"
        yield context.finding(RULE, (0, 3), "", message)


RULE = HookRule(
    "MX210",
    "Agents read a hook that Git ignores",
    grade="review",
    why=(
        "Agents read ignored hooks too, but reviewers and CI never see them. Commit it or delete "
        "it; if it is private on purpose, dismiss the finding. No other rule edits such a hook."
    ),
    before={".gitignore": "api/MEMHOOKS.md\n", "api": cues("Who calls v1?")},
    after={".gitignore": ""},
    find=find,
    reads=("ignored hooks",),
    json_name="Git-ignored hook shapes plans",
)
