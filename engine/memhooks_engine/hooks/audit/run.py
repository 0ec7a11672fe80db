"""Running the rules over hooks."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.core.audit.findings import Finding, FindingKey, Fix
from memhooks_engine.core.audit.selection import enabled_codes
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.editor import size_change
from memhooks_engine.core.frontmatter.editing.operations import Operation
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.hooks.audit.groups import Groups
from memhooks_engine.hooks.audit.hook_context import HookContext
from memhooks_engine.hooks.audit.registry import FOR_IGNORED_HOOKS, RULES
from memhooks_engine.hooks.audit.repository_facts import RepositoryFacts
from memhooks_engine.hooks.audit.rule import Rule
from memhooks_engine.hooks.edits.builder import by_folder
from memhooks_engine.hooks.edits.documents import document_of
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.sources import ANY_FILE, HookSource


class HookAudit(NamedTuple):
    folder: str
    findings: Sequence[Finding] = ()
    skipped: str = ""  # why its hook could not be audited
    context_length: int = 0  # of its plan, if that resolves and was measured


def enabled_rules(root: str) -> list[Rule]:
    return [RULES[code] for code in enabled_codes(root, RULES)]


def audit(
    source: HookSource,
    names: Sequence[str],
    rules: Iterable[Rule] | None = None,
    measure: bool = True,
    budget: Budget | None = None,
    left_out: Container[FindingKey] | None = None,
    groups: Groups | None = None,
) -> Iterator[HookAudit]:
    """Audit the hooks of the folders `names`. `measure` adds what things cost and would save.

    By default the budget is the environment's, and the files at the root say which rules run and
    which findings are dismissed. MX211 and MX212 report `groups`, which take the whole repository
    to find: see `grouping`.
    """
    facts = RepositoryFacts(source, budget, groups)
    chosen = enabled_rules(source.root) if rules is None else list(rules)
    unwanted = dismissed(source.root) if left_out is None else left_out
    return parallel_map(lambda folder: audit_hook(facts, folder, chosen, unwanted, measure), names)


def audit_hook(
    facts: RepositoryFacts,
    folder: str,
    rules: list[Rule],
    left_out: Container[FindingKey],
    measure: bool = True,
) -> HookAudit:
    hook = facts.source.hook(folder)
    if hook is None:
        return HookAudit(folder)
    if hook.errors:
        error = hook.errors[0]
        line = f" on line {error.line}" if error.line else ""
        return HookAudit(folder, skipped=f"{error.code}{line}: {error.message}")
    context = HookContext(facts, hook)
    if folder in facts.source.ignored:
        rules = [rule for rule in rules if rule in FOR_IGNORED_HOOKS]
    if context.plan.errors or (facts.left_out and facts.left_out & {*folders.lineage(folder)}):
        rules = [rule for rule in rules if not rule.reads_chain]
    try:
        found = [each for rule in rules for each in rule.find(context) if each.key not in left_out]
    except EngineError as error:
        facts.source.relies_on(ANY_FILE)
        return HookAudit(folder, skipped=str(error))
    found = [
        finding for finding in found if not (finding.fixes and _is_cut_short(facts.source, finding))
    ]
    if not measure:
        return HookAudit(folder, found)
    found = [f._replace(saved=_saved(facts.source, f.fix)) if f.fix else f for f in found]
    return HookAudit(folder, found, "", 0 if context.plan.errors else context.measurement.total)


def _is_cut_short(source: HookSource, finding: Finding) -> bool:
    """`PR #12` and `PR #13` are both read as `PR`. Such text wants quotes, not pruning."""
    hook, place = source.hook(finding.owner), finding.diagnostic
    if not hook or not hook.diagnostics:
        return False
    end = hook.lines.offset(place.line or 1, place.column or 1) + place.length
    lines = range(place.line or 1, hook.lines.number(end) + 1)
    return any(line in hook.lines_cut_short for line in lines)


def _saved(source: HookSource, fix: Fix) -> int:
    saved = 0
    for folder, edits in by_folder(fix.edits).items():
        hook, operations = source.hook(folder), [e for e in edits if isinstance(e, Operation)]
        document = document_of(hook)
        if not operations:
            saved += len(document.text)
        else:
            saved -= size_change(document, operations) + (0 if hook else len(document.text))
    return saved
