"""MX101: find the files that an automatic cue names and that are gone."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted, shorten
from memhooks_engine.hooks.audit.examples import cues, generated_cue
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule


def find(context: HookContext) -> Iterator[Finding]:
    for stale in context.stale_cues:
        if not (stale.emptied or stale.text or stale.moved):
            names = shorten(", ".join(stale.dead.values()), 200)
            title = f"Remove {counted(len(stale.dead), 'missing file')}"
            yield context.stale_cue_finding(RULE, stale, f"no longer there: {names}", title)


RULE = HookRule(
    "MX101",
    "Automatic cue lists a missing file",
    grade="safe",
    why="An automatic cue names a file that is gone, so agents ask their memory about nothing.",
    before={"api": cues(generated_cue("api", "api/app.py", "api/old.py")), "api/app.py": ""},
    after={"api": cues(generated_cue("api", "api/app.py"))},
    find=find,
    reads=("files",),
    json_name="Dead file anchor",
)
