"""`memhooks audit`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.cli.auditing import (
    add_audit_options,
    chosen_codes,
    exit_status,
    finding_json,
    tally,
    write_findings,
)
from memhooks_engine.cli.comparing import compare
from memhooks_engine.cli.options import add_agent, add_path
from memhooks_engine.cli.runtime import complain, say, say_diff, say_json
from memhooks_engine.core import git, process
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.audit.fixing import fix_all_safe
from memhooks_engine.hooks.audit.grouping import needs_groups
from memhooks_engine.hooks.audit.keeping.kept import KeptAudits
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.audit.rule import Rule
from memhooks_engine.hooks.edits.committing import apply
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.sources import WorkingTree


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser, "audit the hooks at and below this folder")
    add_audit_options(parser, "MX1,MX205")
    add_agent(parser)


def run(arguments: Namespace) -> int:
    rules = [RULES[code] for code in chosen_codes(arguments, locate(arguments.path).root, RULES)]
    if arguments.fix or arguments.diff:
        _fix(arguments, rules)
    tree = WorkingTree(locate(arguments.path))
    names = _folders(tree)
    process.never_free(tree, kept := KeptAudits())
    # A fix never depends on the comparison, and is not kept waiting for it.
    is_report = not (arguments.fix or arguments.diff) or arguments.strict
    groups = compare(tree, rules) if is_report and needs_groups(rules) else None
    budget = Budget.for_root(tree.root, arguments.agent)
    audits = {r.folder: r for r in kept.audit(tree, names, rules, budget, groups)}
    results = [audits[folder] for folder in names]
    findings = [finding for result in results for finding in result.findings]
    findings.sort(key=lambda finding: (finding.owner.replace("/", "\0"), finding.diagnostic.line))
    skipped = [f"{tree.path(r.folder)}: {r.skipped}" for r in results if r.skipped]
    skipped += [f"{item.path}: {item.message}" for item in tree.unscanned.values()]
    if arguments.format == "json":
        say_json(list(map(_as_json, findings)))
    elif not arguments.diff:
        write_findings(arguments.format, tree.root, findings, "memhooks")
    if trouble := git.trouble_with(tree.root):
        complain(f"warning: {trouble}; no fix that needs its answer counts as safe")
    complain(*(f"error: skipped {why}" for why in skipped))
    if arguments.format == "human":
        (complain if arguments.diff else say)(_summary(findings, len(results)))
    return exit_status(arguments, findings, skipped)


def _fix(arguments: Namespace, rules: list[Rule]) -> None:
    """Make the safe fixes, or only show them."""
    change, _ = apply(
        arguments.path,
        lambda tree: fix_all_safe(tree, _folders(tree), rules),
        dry_run=not arguments.fix,
        actor="person",
    )
    complain(*(f"warning: {note}" for note in change.notes))
    if arguments.diff:
        say_diff(change.diff())
    if arguments.fix and change.files:
        hooks = counted(len(change.files), "hook")
        complain(f"{change.title}: {hooks} changed; `memhooks undo --actor person` takes it back")


def _folders(tree: WorkingTree) -> list[str]:
    tree.discover()  # Rules look at the whole repository, even for one subtree.
    tree.read_all()
    return [name for name in tree.hook_folders() if folders.contains(tree.location.folder, name)]


def _as_json(finding: Finding) -> Fields:
    cited: Fields = {
        "cues": [
            {"path": path, "line": line, "query": text} for path, line, text in finding.citations
        ]
    }
    return finding_json(finding, "folder", cited, characters_saved=finding.saved)


def _summary(findings: list[Finding], hooks: int) -> str:
    safe = [finding for finding in findings if finding.safe]
    text = f"{tally(findings)} in {counted(hooks, 'hook')}"
    if safe:
        saved = sum(finding.saved for finding in safe)
        fixes = counted(len(safe), "safe fix", "safe fixes")
        text += f"; --fix makes {fixes} and saves {saved:,} characters"
    return text + (
        f"; review {'the rest' if safe else 'them'} with Prune in memhooks-tui"
        if len(findings) > len(safe)
        else ""
    )
