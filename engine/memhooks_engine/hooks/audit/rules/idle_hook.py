"""MX106: find hooks that hold nothing."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.frontmatter.editing.lookup import has_comments
from memhooks_engine.core.frontmatter.editing.operations import Rewrite
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.edits.builder import document_of
from memhooks_engine.hooks.reading.model import TOP_KEYS


def find(context: HookContext) -> Iterator[Finding]:
    hook = context.hook
    settings = hook.scope is not None or hook.sensitivity is not None or not hook.inherits
    if any(hook.lists.values()) or hook.backends or hook.guidance or settings:
        return
    document = document_of(hook)
    known = all(key.text in TOP_KEYS for key in document.root.keys)
    if hook.folder != context.base and known and not has_comments(document):
        fix = context.fix("Delete the hook", Rewrite(None))
        yield context.finding(RULE, (0, 3), "", "this hook adds nothing to any plan", fix)


RULE = HookRule(
    "MX106",
    "Hook that adds nothing",
    grade="safe",
    why=(
        "It has no cues, settings, comments or prose. "
        "The root's hook is never reported, because it switches MemHooks on."
    ),
    before={".": cues("Why two gateways?"), "api": "tags: []\n"},
    after={"api": None},
    find=find,
)
