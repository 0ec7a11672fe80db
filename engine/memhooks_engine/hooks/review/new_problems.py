"""Find the diagnostics and findings that a branch introduces.

Rules can look only at the files on disk, which are at best those of the later state. This module
allows for that, and leaves the comparing to `audit.problem_changes`.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.problem_changes import (
    AuditedState,
    AuditPair,
    ProblemChange,
    audit_both,
    diagnostic_changes,
    finding_changes,
    folders_to_audit,
)
from memhooks_engine.hooks.audit.run import enabled_rules
from memhooks_engine.hooks.plans.comparison import Comparison

_PATH_WORD = re.compile(r"[\w.-]+")


def new_problems(diff: Comparison, deleted: set[str] | None) -> tuple[list[ProblemChange], int]:
    """The new problems, the gravest first, and the number of hooks that could not be audited.

    `deleted` has the files that the branch deletes or renames. It is None if the later state is
    not checked out; findings about files are then left out.
    """
    diagnostics = diagnostic_changes(diff.before, diff.after, diff.changed, diff.renamed)
    problems = [problem for problem in diagnostics if problem.is_new]
    problems.sort(key=lambda problem: problem.diagnostic.severity != "error")

    audits = _audit(diff, deleted or set())
    findings, _fixed = finding_changes(diff.before, diff.after, audits, diff.renamed)
    if deleted is None:
        findings = [each for each in findings if not any(fix.checks for fix in each.fixes)]
    # What `audit --fix` repairs needs no reviewer, so it comes last.
    findings.sort(key=lambda finding: (finding.safe, folders.tree_order(finding.owner)))
    problems += [ProblemChange(each.owner, each.diagnostic, True) for each in findings]

    inside = [problem for problem in problems if folders.contains(diff.top, problem.folder)]
    return inside, sum(bool(pair.new.skipped) for pair in audits)


def _audit(diff: Comparison, deleted: set[str]) -> list[AuditPair]:
    """Audit the hooks whose findings may differ. Hints are left to `memhooks audit`."""
    left_out = dismissed(diff.after.root)
    before = AuditedState(diff.before, left_out)
    after = AuditedState(diff.after, left_out)
    names = {*folders_to_audit(before, after, {*diff.changed, *diff.renamed.values()})}
    names |= {*_hooks_naming(diff, deleted)}
    names -= {*diff.renamed.values()}
    related = [
        name
        for name in sorted(names, key=folders.tree_order)
        if folders.contains(diff.top, name) or folders.contains(name, diff.top)
    ]
    rules = [rule for rule in enabled_rules(diff.after.root) if rule.grade != "hint"]
    audits = []
    for old, new in audit_both(before, after, related, diff.budget, rules, diff.renamed):
        # The old hooks were held against today's files, but the deleted ones were there then.
        real = [each for each in old.findings if deleted.isdisjoint(_missed_files(each))]
        audits.append(AuditPair(old._replace(findings=real), new))
    return audits


def _missed_files(finding: Finding) -> Iterator[str]:
    """The paths that a finding's fixes take to be absent, read from the root and from its hook."""
    for fix in finding.fixes:
        for check in fix.checks:
            if check.exists:
                continue
            for path in (check.file, folders.child(finding.owner, check.name)):
                without_line_or_anchor = re.split("[#:]", path)[0]
                yield posixpath.normpath(path)
                yield posixpath.normpath(without_line_or_anchor)


def _hooks_naming(diff: Comparison, files: set[str]) -> Iterator[str]:
    """The hooks that spell the path of one of the files, from the root or from their folder."""
    if not files:
        return
    # Looking files up by their last word keeps the work linear when a branch deletes thousands.
    by_last_word = defaultdict(list)
    for file in files:
        if words := _PATH_WORD.findall(file):
            by_last_word[words[-1]].append(file)
    for folder in diff.after.hook_folders():
        text = diff.after.text(folder) or ""
        for word in by_last_word.keys() & _PATH_WORD.findall(text):
            if any(_shortest_path(folder, file) in text for file in by_last_word[word]):
                yield folder
                break


def _shortest_path(folder: str, file: str) -> str:
    return folders.below(folder, file) if folders.contains(folder, file) else file
