"""Run the rules over hooks."""

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.core.audit.findings import Finding, FindingKey
from memhooks_engine.core.audit.past.lookup import incomplete_history
from memhooks_engine.core.audit.selection import enabled_codes
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import encode
from memhooks_engine.core.frontmatter.editing.editor import removed_and_added
from memhooks_engine.core.frontmatter.editing.operations import Operation
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.hooks.audit.groups import Groups
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule, advice
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.audit.repository_facts import RepositoryFacts
from memhooks_engine.hooks.edits.builder import by_folder, document_of
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.sources import HookSource


class HookAudit(NamedTuple):
    """The result for one hook."""

    folder: str
    findings: Sequence[Finding] = ()
    skipped: str = ""  # why its hook could not be audited
    context_length: int = 0  # of its plan, if that resolves and was measured
    unchecked: Sequence[str] = ()  # each check that could not run in full, and why


def enabled_rules(root: str) -> list[HookRule]:
    """The rules that the settings file at `root` leaves on."""
    return [RULES[code] for code in enabled_codes(root, RULES)]


def audit(
    source: HookSource,
    names: Sequence[str],
    rules: Iterable[HookRule] | None = None,
    measure: bool = True,
    budget: Budget | None = None,
    groups: Groups | None = None,
    earlier: RepositoryFacts | None = None,
) -> Iterator[HookAudit]:
    """Audit the hooks of the folders `names`. `measure` adds what things cost and would save.

    By default the budget is the environment's, and the files at the root say which rules run and
    which findings are dismissed. `groups` are the cues that resemble each other, which take the
    whole repository to find: see `grouping`. `earlier` holds answers about the same files.
    """
    facts = RepositoryFacts(source, budget, groups)
    if earlier:
        facts.reuse(earlier)
    chosen = enabled_rules(source.root) if rules is None else list(rules)
    dismissals = dismissed(source.root)
    return parallel_map(lambda name: audit_hook(facts, name, chosen, dismissals, measure), names)


def audit_hook(
    facts: RepositoryFacts,
    folder: str,
    rules: list[HookRule],
    dismissals: Container[FindingKey],
    measure: bool = True,
    check_safety: bool = True,
) -> HookAudit:
    """Audit one hook. The findings whose keys are in `dismissals` are left out.

    Without `check_safety` the findings are the same, but none of their fixes may be trusted.
    """
    hook = facts.source.hook(folder)
    if hook is None:
        return HookAudit(folder)
    if hook.errors:
        error = hook.errors[0]
        line = f" on line {error.line}" if error.line else ""
        return HookAudit(folder, skipped=f"{error.code}{line}: {error.message}")

    context = HookContext(facts, hook)
    unchecked = []
    if folder in facts.source.ignored:
        rules = [rule for rule in rules if "ignored hooks" in rule.reads]
    if (gap := _gap_in_chain(context)) and any("chain" in rule.reads for rule in rules):
        rules = [rule for rule in rules if "chain" not in rule.reads]
        unchecked.append(f"hooks were not compared with what they inherit where {gap}")

    found = []
    try:
        for rule in rules:
            of_rule = _findings_of(rule, context, dismissals)
            found += _checked_for_safety(rule, context, of_rule) if check_safety else of_rule
            gaps = context.past.take_gaps()
            if "history" in rule.reads:
                unchecked += [incomplete_history(rule.code, gap) for gap in gaps]
    except EngineError as error:
        return HookAudit(folder, skipped=str(error))
    found = [finding for finding in found if not facts.kept.settles(finding)]
    if not measure:
        return HookAudit(folder, found, unchecked=unchecked)
    found = [_with_savings(facts.source, finding) for finding in found]
    length = 0 if context.plan.errors else context.measurement.total
    return HookAudit(folder, found, context_length=length, unchecked=unchecked)


def unchecked_in(results: Iterable[HookAudit]) -> list[str]:
    """The checks that could not run in full, each once."""
    return list(dict.fromkeys(line for result in results for line in result.unchecked))


def _gap_in_chain(context: HookContext) -> str:
    """Why it is not known what the hook inherits, if that is so."""
    if context.plan.errors:
        return "a hook above them has errors"
    if not context.facts.left_out.isdisjoint(folders.lineage(context.hook.folder)):
        return "a hook above them is outside the sparse checkout"
    return ""


def _findings_of(
    rule: HookRule, context: HookContext, dismissals: Container[FindingKey]
) -> list[Finding]:
    return [
        finding
        for finding in rule.find(context)
        if finding.key not in dismissals
        and not (finding.fixes and _is_cut_short(context.source, finding))
    ]


def _checked_for_safety(
    rule: HookRule, context: HookContext, found: list[Finding]
) -> list[Finding]:
    """Turn the fixes that are not safe here into ones to review."""
    safe = [finding for finding in found if finding.safe]
    if not safe or not _objection(rule, context, safe):
        return found
    # Only some of them may do harm, so each is tried together with those that passed.
    passed: list[Finding] = []
    for position, finding in enumerate(found):
        if not finding.safe:
            continue
        if objection := _objection(rule, context, [*passed, finding]):
            diagnostic = finding.diagnostic._replace(
                message=f"{finding.diagnostic.message}, but {objection}",
                help=advice("review", finding.fixes),
            )
            found[position] = finding._replace(grade="review", diagnostic=diagnostic)
        else:
            passed.append(finding)
    return found


def _objection(rule: HookRule, context: HookContext, findings: list[Finding]) -> str:
    edits = [edit for each in findings if each.fix for _, edit in each.fix.edits]
    return context.facts.safety.objection(context.hook.folder, edits, "chain" in rule.reads)


def _is_cut_short(source: HookSource, finding: Finding) -> bool:
    """Whether the finding is about text that a `#` has cut short.

    `PR #12` and `PR #13` are both read as `PR`. Such text wants quotes, not pruning.
    """
    hook = source.hook(finding.owner)
    place = finding.diagnostic
    if not hook or not hook.diagnostics:
        return False
    end = hook.lines.offset(place.line or 1, place.column or 1) + place.length
    lines = range(place.line or 1, hook.lines.number(end) + 1)
    return any(line in hook.lines_cut_short for line in lines)


def _with_savings(source: HookSource, finding: Finding) -> Finding:
    """The finding, with how much its fix takes out of the hooks."""
    removed = ""
    added = ""
    for folder, edits in by_folder(finding.fix.edits if finding.fix else ()).items():
        hook = source.hook(folder)
        document = document_of(hook)
        if operations := [edit for edit in edits if isinstance(edit, Operation)]:
            taken_out, put_in = removed_and_added(document, operations)
            removed += taken_out
            added += put_in if hook else document.text + put_in
        else:  # The whole hook is deleted.
            removed += document.text
    return finding._replace(
        bytes_saved=len(encode(removed)) - len(encode(added)),
        characters_saved=len(removed) - len(added),
    )
