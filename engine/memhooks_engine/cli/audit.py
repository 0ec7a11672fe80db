"""`memhooks audit`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine.audit.findings import Finding
from memhooks_engine.audit.fixing import fix_all_safe
from memhooks_engine.audit.registry import RULES
from memhooks_engine.audit.run import audit
from memhooks_engine.cli.reports import FORMATS, write_report
from memhooks_engine.cli.runtime import UsageError, add_path, complain, say, say_diff, say_json
from memhooks_engine.display import counted
from memhooks_engine.edits.committing import apply
from memhooks_engine.hooks.diagnostics import Code
from memhooks_engine.hooks.sources import WorkingTree
from memhooks_engine.storage import folders, git
from memhooks_engine.storage.changes import Change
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


def run(arguments: Namespace) -> int:
    if arguments.diff and arguments.format != "human":
        raise UsageError("--diff cannot be combined with --format")
    if arguments.fix or arguments.diff:
        change, _ = apply(arguments.path, _safe_fixes, dry_run=not arguments.fix, actor="person")
        complain(*(f"warning: {note}" for note in change.notes))
        if arguments.diff:
            say_diff(change.diff())
        if arguments.fix and change.files:
            hooks = counted(len(change.files), "hook")
            complain(
                f"{change.title}: {hooks} changed; `memhooks undo --actor person` takes it back"
            )
    tree = WorkingTree(locate(arguments.path))
    results = list(audit(tree, _folders(tree)))
    findings = [finding for result in results for finding in result.findings]
    findings.sort(key=lambda finding: (finding.folder.split("/"), finding.diagnostic.line))
    skipped = [f"{tree.path(r.folder)}: {r.skipped}" for r in results if r.skipped]
    skipped += [f"{item.path}: {item.message}" for item in tree.unscanned.values()]
    if arguments.format == "json":
        say_json(list(map(_as_json, findings)))
    elif not arguments.diff:
        codes = {code: Code("note", rule.name, rule.why) for code, rule in RULES.items()}
        write_report(arguments.format, tree.root, [f.diagnostic for f in findings], codes)
    if trouble := git.trouble_with(tree.root):
        complain(f"warning: {trouble}; no fix that needs its answer counts as safe")
    complain(*(f"error: skipped {why}" for why in skipped))
    if arguments.format == "human":
        (complain if arguments.diff else say)(_summary(findings, len(results)))
    return 1 if findings or skipped else 0


def _folders(tree: WorkingTree) -> list[str]:
    tree.discover()  # Rules look at the whole repository, even for one subtree.
    return [
        hook.folder for hook in tree.hooks() if folders.contains(tree.location.folder, hook.folder)
    ]


def _safe_fixes(tree: WorkingTree) -> Change:
    return fix_all_safe(tree, _folders(tree))


def _as_json(finding: Finding) -> Fields:
    fix: Fields | None = finding.fix and {
        "title": finding.fix.title,
        "safe": finding.safe,
        "characters_saved": finding.saved,
    }
    about = {"rule": RULES[finding.code].name, "folder": finding.folder, "subject": finding.subject}
    return finding.diagnostic.to_json() | about | {"fix": fix}


def _summary(findings: list[Finding], hooks: int) -> str:
    safe = [finding for finding in findings if finding.safe]
    text = f"{counted(len(findings), 'finding')} in {counted(hooks, 'hook')}"
    if safe:
        saved = sum(finding.saved for finding in safe)
        fixes = counted(len(safe), "safe fix", "safe fixes")
        text += f"; --fix makes {fixes} and saves {saved:,} characters"
    return text + (
        "; review the rest with Prune in memhooks-tui" if len(findings) > len(safe) else ""
    )
