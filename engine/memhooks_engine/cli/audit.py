"""`memhooks audit`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.audit.findings import Finding, Grade
from memhooks_engine.audit.fixing import fix_all_safe
from memhooks_engine.audit.grouping import needs_groups
from memhooks_engine.audit.registry import RULES
from memhooks_engine.audit.rule import Rule
from memhooks_engine.audit.run import audit, enabled_rules
from memhooks_engine.audit.selection import Selection
from memhooks_engine.cli.comparing import compare
from memhooks_engine.cli.reports import FORMATS, write_report
from memhooks_engine.cli.runtime import (
    UsageError,
    add_agent,
    add_path,
    complain,
    say,
    say_diff,
    say_json,
)
from memhooks_engine.display import counted
from memhooks_engine.edits.committing import apply
from memhooks_engine.errors import EngineError
from memhooks_engine.hooks.diagnostics import Code, Severity
from memhooks_engine.hooks.sources import WorkingTree
from memhooks_engine.plans.budget import Budget
from memhooks_engine.storage import folders, git
from memhooks_engine.storage.roots import locate
from memhooks_engine.values import Fields


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser, "audit the hooks at and below this folder")
    parser.add_argument("--format", choices=FORMATS, default="human")
    parser.add_argument(
        "--diff", action="store_true", help="show what --fix does, instead of the findings"
    )
    parser.add_argument(
        "--fix", action="store_true", help="apply the safe fixes, as one undoable change"
    )
    add_agent(parser)
    parser.add_argument("--strict", action="store_true", help="let hints count for the exit status")
    for option, effect in (("--select", "run only these rules"), ("--ignore", "leave these out")):
        parser.add_argument(
            option,
            action="extend",
            type=lambda codes: codes.replace(",", " ").split() or [codes],
            metavar="CODES",
            help=f"{effect}: codes or their beginnings, such as MX1,MX205",
        )


def run(arguments: Namespace) -> int:
    if arguments.diff and arguments.format != "human":
        raise UsageError("--diff cannot be combined with --format")
    rules = _rules(arguments)
    if arguments.fix or arguments.diff:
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
            complain(
                f"{change.title}: {hooks} changed; `memhooks undo --actor person` takes it back"
            )
    tree = WorkingTree(locate(arguments.path))
    names = _folders(tree)
    # A fix never depends on the comparison, and is not kept waiting for it.
    is_report = not (arguments.fix or arguments.diff) or arguments.strict
    groups = compare(tree, rules) if is_report and needs_groups(rules) else None
    budget = Budget.for_root(tree.root, arguments.agent)
    results = list(audit(tree, names, rules, groups=groups, budget=budget))
    findings = [finding for result in results for finding in result.findings]
    findings.sort(key=lambda finding: (finding.folder.split("/"), finding.diagnostic.line))
    skipped = [f"{tree.path(r.folder)}: {r.skipped}" for r in results if r.skipped]
    skipped += [f"{item.path}: {item.message}" for item in tree.unscanned.values()]
    if arguments.format == "json":
        say_json(list(map(_as_json, findings)))
    elif not arguments.diff:
        codes = {code: Code(_severity(r.grade), r.name, r.why) for code, r in RULES.items()}
        shown = [f.diagnostic._replace(severity=_severity(f.grade)) for f in findings]
        write_report(arguments.format, tree.root, shown, codes)
    if trouble := git.trouble_with(tree.root):
        complain(f"warning: {trouble}; no fix that needs its answer counts as safe")
    complain(*(f"error: skipped {why}" for why in skipped))
    if arguments.format == "human":
        (complain if arguments.diff else say)(_summary(findings, len(results)))
    return 1 if skipped or any(arguments.strict or f.grade != "hint" for f in findings) else 0


def _rules(arguments: Namespace) -> list[Rule]:
    enabled = [rule.code for rule in enabled_rules(locate(arguments.path).root)]
    try:
        codes = Selection(arguments.select, arguments.ignore or ()).applied(enabled, RULES)
    except EngineError as error:
        raise UsageError(str(error)) from None
    return [RULES[code] for code in codes]


def _severity(grade: Grade) -> Severity:
    return "hint" if grade == "hint" else "note"


def _folders(tree: WorkingTree) -> list[str]:
    tree.discover()  # Rules look at the whole repository, even for one subtree.
    return [
        hook.folder for hook in tree.hooks() if folders.contains(tree.location.folder, hook.folder)
    ]


def _as_json(finding: Finding) -> Fields:
    fix: Fields | None = finding.fix and {
        "title": finding.fix.title,
        "safe": finding.safe,
        "characters_saved": finding.saved,
    }
    about = {"rule": RULES[finding.code].name, "folder": finding.folder, "subject": finding.subject}
    more: Fields = {
        "grade": finding.grade,
        "cues": [cue._asdict() for cue in finding.cues],
        "fix": fix,
        "fixes": [{"title": each.title, "needs_text": bool(each.blank)} for each in finding.fixes],
    }
    return finding.diagnostic.to_json() | about | more


def _summary(findings: list[Finding], hooks: int) -> str:
    safe = [finding for finding in findings if finding.safe]
    hints = sum(finding.grade == "hint" for finding in findings)
    text = counted(len(findings) - hints, "finding")
    text += f" and {counted(hints, 'hint')}" if hints else ""
    text += f" in {counted(hooks, 'hook')}"
    if safe:
        saved = sum(finding.saved for finding in safe)
        fixes = counted(len(safe), "safe fix", "safe fixes")
        text += f"; --fix makes {fixes} and saves {saved:,} characters"
    return text + (
        "; review the rest with Prune in memhooks-tui" if len(findings) > len(safe) else ""
    )
