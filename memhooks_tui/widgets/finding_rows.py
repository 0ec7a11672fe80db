"""One audit finding in full."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted, listed
from memhooks_engine.core.errors import EngineError
from memhooks_engine.hooks.audit.fixing import fix_chosen
from memhooks_engine.hooks.audit.groups import OPPOSITE, SAME, members_of
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.comparison import reached
from memhooks_engine.hooks.reading.sources import HookSource, Pending
from memhooks_tui.keys import key_of
from memhooks_tui.widgets.diff_rows import diff_rows
from memhooks_tui.widgets.rows import Row, heading, label, paragraph

ORIGIN = Row([])  # stands where the rows go that have to wait for Git
GRADES = {
    "safe": "safe: every plan keeps its meaning",
    "review": "changes meaning: review it",
    "hint": "a hint, which may be wrong",
}


def saving(characters: int) -> str:
    """Write a saving as a change in size, such as `-95`."""
    return f"{-characters:+,}" if characters else ""


def finding_rows(source: HookSource, finding: Finding, budget: Budget) -> Iterator[Row]:
    """Explain a finding: its message, its rule, its fixes, and the diff of the usual fix."""
    rule = RULES[finding.code]
    yield heading(f"{rule.code} {rule.name}", finding.diagnostic.place(label(finding.owner)))
    if finding.code in (SAME, OPPOSITE):
        for hook, cue in members_of(source, finding):
            yield Row([cue.text], ["• "], [(label(hook.folder), "muted")], lines=3)
        if finding.fix and (losing := finding.fix.losing):
            yield paragraph(
                f"A tick takes the question from {listed(losing, label, 6)}.", "warning"
            )
        yield paragraph(f"{key_of('prune-open')} opens them side by side.", "accent")
    else:
        yield paragraph(finding.diagnostic.message)
    yield ORIGIN
    yield paragraph(rule.why, "muted")
    if finding.fixes and finding.fixes != (finding.fix,):
        yield heading("Fixes", f"{key_of('prune-fix')} chooses one")
        yield from (paragraph(f"• {fix.title}") for fix in finding.fixes)
    if finding.fix is None:
        return
    yield heading(finding.fix.title, GRADES[finding.grade])
    try:
        change = fix_chosen(source, [finding])
    except EngineError as error:
        yield paragraph(str(error), "error")
        return
    after = Pending.after(source, change)
    affected = reached({*source.hook_folders(), *after.texts}, after.texts.keys())
    lengths = (f"{budget.size_in(state, finding.owner):,}" for state in (source, after))
    facts = {
        "Reaches": f"{counted(len(affected), 'folder')}: {listed(affected, label, 6)}",
        "Hooks": f"{saving(finding.saved) or 0} characters",
        "Context": f"{' → '.join(lengths)} {budget.unit} in {label(finding.owner)}",
    }
    yield from (Row([text], [(f"{name:<9}", "muted")], lines=3) for name, text in facts.items())
    yield from (paragraph(note, "warning") for note in change.notes)
    yield from diff_rows(change.files)
