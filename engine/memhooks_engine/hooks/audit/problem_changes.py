"""Find the diagnostics and findings that are new or fixed between two states of the hooks.

Previews and `diff` both use this. A problem that only moves with its cue is neither.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from typing import NamedTuple

from memhooks_engine.core.audit.findings import Finding, FindingKey
from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.faults import new_and_fixed
from memhooks_engine.core.parallel import parallel_map
from memhooks_engine.hooks.audit.hook_context import HookRule
from memhooks_engine.hooks.audit.repository_facts import RepositoryFacts
from memhooks_engine.hooks.audit.run import HookAudit, audit_hook, enabled_rules
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.plans.comparison import reached
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.sources import HookSource


class ProblemChange(NamedTuple):
    """A diagnostic or finding that a change brings or fixes."""

    folder: str
    diagnostic: Diagnostic  # placed in the state that has it
    is_new: bool  # or else fixed


class AuditedState(NamedTuple):
    """The hooks and dismissals on one side of a change."""

    source: HookSource
    dismissed: Set[FindingKey]


class AuditPair(NamedTuple):
    """The audits of one folder, before and after."""

    old: HookAudit
    new: HookAudit


class _Placed(NamedTuple):
    folder: str  # by its new name
    hook: Hook
    diagnostic: Diagnostic


def diagnostic_changes(
    before: HookSource, after: HookSource, changed: Iterable[str], renamed: Mapping[str, str] = {}
) -> list[ProblemChange]:
    """Find the diagnostics that are new or fixed in the hooks of the folders `changed`.

    `renamed` gives a folder's old name by its new one.
    """
    was: list[_Placed] = []
    now: list[_Placed] = []
    for folder in sorted(changed, key=folders.tree_order):
        if old_hook := before.hook(renamed.get(folder, folder)):
            was += [_Placed(folder, old_hook, each) for each in old_hook.diagnostics]
        if new_hook := after.hook(folder):
            now += [_Placed(folder, new_hook, each) for each in new_hook.diagnostics]
    new, fixed = new_and_fixed(was, now, _in_its_folder, _on_its_cue)
    # A hook that cannot be parsed hides its other diagnostics, and fixes none.
    unparsed = {placed.folder for placed in now if not placed.hook.parsed}
    changes = [ProblemChange(each.folder, each.diagnostic, True) for each in new]
    for each in fixed:
        if each.folder not in unparsed:
            changes.append(ProblemChange(each.folder, each.diagnostic, False))
    return changes


def _wording(diagnostic: Diagnostic) -> tuple[str, str]:
    """A message may name another line, which any edit above that line moves."""
    return diagnostic.code, re.sub(r"on line \d+", "", diagnostic.message)


def _in_its_folder(placed: _Placed) -> Hashable:
    return placed.folder, _wording(placed.diagnostic)


def _on_its_cue(placed: _Placed) -> Hashable:
    """A warning moves with its cue. An error is new wherever it lands, as it breaks that plan."""
    _, hook, diagnostic = placed
    if diagnostic.severity != "error" and diagnostic.line:
        offset = hook.lines.offset(diagnostic.line, diagnostic.column or 1)
        for cue in hook.queries:
            if cue.start <= offset < cue.end:
                return "cue", cue.text, _wording(diagnostic)
    return _in_its_folder(placed)


def folders_to_audit(before: AuditedState, after: AuditedState, changed: Set[str]) -> list[str]:
    """The folders whose findings a change may affect, in tree order."""
    names = {*before.source.hook_folders(), *changed}
    is_everywhere = _misspelled_roles_differ(before.source, after.source, changed)
    below = reached(names, {folders.ROOT} if is_everywhere else changed)
    dismissed = [folder for _, folder, _ in before.dismissed ^ after.dismissed]
    # A parent reports what its children share.
    above = {name for folder in (*changed, *dismissed) for name in folders.lineage(folder)}
    return sorted({*below, *(names & above)}, key=folders.tree_order)


def _misspelled_roles_differ(before: HookSource, after: HookSource, changed: Set[str]) -> bool:
    """Which spelling of a role is the wrong one depends on all hooks, which take time to read."""

    def roles(source: HookSource) -> Counter[str]:
        hooks = filter(None, map(source.hook, changed))
        return Counter(role for hook in hooks for cue in hook.queries for role in cue.roles)

    if roles(before) == roles(after):
        return False
    return RepositoryFacts(before).misspelled_roles != RepositoryFacts(after).misspelled_roles


def audit_both(
    before: AuditedState,
    after: AuditedState,
    names: Sequence[str],
    budget: Budget,
    rules: Sequence[HookRule] | None = None,
    renamed: Mapping[str, str] = {},
) -> Iterator[AuditPair]:
    """Audit the folders `names` in both states, yielding each as soon as it is done."""
    chosen = enabled_rules(after.source.root) if rules is None else list(rules)
    old_facts = RepositoryFacts(before.source, budget)
    new_facts = RepositoryFacts(after.source, budget)

    def audit_pair(name: str, check_safety: bool) -> AuditPair:
        old_name = renamed.get(name, name)
        old = audit_hook(old_facts, old_name, chosen, before.dismissed, False, check_safety)
        new = audit_hook(new_facts, name, chosen, after.dismissed, False, check_safety)
        return AuditPair(old, new)

    def compare(name: str) -> AuditPair:
        # Checking fixes is most of an audit's work, and only findings that come or go are shown.
        pair = audit_pair(name, check_safety=False)
        old, new = ({each.key for each in side.findings if each.safe} for side in pair)
        return pair if old == new else audit_pair(name, check_safety=True)

    return parallel_map(compare, names)


def finding_changes(
    before: HookSource,
    after: HookSource,
    audits: Sequence[AuditPair],
    renamed: Mapping[str, str] = {},
) -> tuple[list[Finding], list[Finding]]:
    """The new findings and the fixed ones, given what `audit_both` found."""
    new_names = {old: new for new, old in renamed.items()}

    def in_its_folder(finding: Finding) -> Hashable:
        return finding.code, new_names.get(finding.owner, finding.owner), finding.subject

    def on_its_cues(finding: Finding) -> Hashable:
        texts = frozenset(cited.text for cited in finding.citations)
        return (finding.code, texts, finding.subject) if texts else in_its_folder(finding)

    was = {finding.key: finding for pair in audits for finding in pair.old.findings}
    now = {finding.key: finding for pair in audits for finding in pair.new.findings}
    new, fixed = new_and_fixed(was.values(), now.values(), in_its_folder, on_its_cues)
    # A new error stops rules from running: their findings are hidden, not fixed.
    hidden = {
        old.folder
        for old, new in audits
        if new.skipped or (_is_broken(after, new.folder) and not _is_broken(before, old.folder))
    }
    return new, [finding for finding in fixed if finding.found_in not in hidden]


def _is_broken(source: HookSource, folder: str) -> bool:
    return any(hook.errors for hook in source.chain(folder))
