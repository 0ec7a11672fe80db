"""What `memhooks audit` and `mnemonic-audit` share: options, reports and the exit status."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Sequence

from memhooks_engine.cli.reports import FORMATS, write_report
from memhooks_engine.cli.runtime import UsageError
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.audit.selection import Selection, enabled_codes
from memhooks_engine.core.diagnostics import Code, Severity
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.audit.manual import EXPLANATIONS


def add_audit_options(parser: ArgumentParser, example: str) -> None:
    parser.add_argument("--format", choices=FORMATS, default="human")
    parser.add_argument(
        "--diff", action="store_true", help="show what --fix does, instead of the findings"
    )
    parser.add_argument(
        "--fix", action="store_true", help="apply the safe fixes, as one undoable change"
    )
    parser.add_argument("--strict", action="store_true", help="let hints count for the exit status")
    for option, effect in (("--select", "run only these rules"), ("--ignore", "leave these out")):
        parser.add_argument(
            option,
            action="extend",
            type=lambda codes: codes.replace(",", " ").split() or [codes],
            metavar="CODES",
            help=f"{effect}: codes or their beginnings, such as {example}",
        )


def chosen_codes(arguments: Namespace, root: str, known: Collection[str]) -> list[str]:
    if arguments.diff and arguments.format != "human":
        raise UsageError("--diff cannot be combined with --format")
    enabled = enabled_codes(root, known)
    try:
        return Selection(arguments.select, arguments.ignore or ()).applied(enabled, known)
    except EngineError as error:
        raise UsageError(str(error)) from None


def write_findings(form: str, root: str, findings: Sequence[Finding], tool: str) -> None:
    grades = {finding.code: EXPLANATIONS[finding.code] for finding in findings}
    codes = {
        code: Code(_severity(rule.grade), rule.name, rule.why) for code, rule in grades.items()
    }
    shown = [f.diagnostic._replace(severity=_severity(f.grade)) for f in findings]
    write_report(form, root, shown, codes, tool)


def _severity(grade: str) -> Severity:
    return "hint" if grade == "hint" else "note"


def finding_json(finding: Finding, place: str, cited: Fields, **of_fix: int) -> Fields:
    """`place` is the key for its folder or memory."""
    fix: Fields | None = finding.fix and {
        "title": finding.fix.title,
        "safe": finding.safe,
        **of_fix,
    }
    return finding.diagnostic.to_json() | {
        "rule": EXPLANATIONS[finding.code].name,
        place: finding.owner,
        "subject": finding.subject,
        "grade": finding.grade,
        **cited,
        "fix": fix,
        "fixes": [{"title": each.title, "needs_text": bool(each.blank)} for each in finding.fixes],
    }


def tally(findings: Sequence[Finding]) -> str:
    hints = sum(finding.grade == "hint" for finding in findings)
    text = counted(len(findings) - hints, "finding")
    return f"{text} and {counted(hints, 'hint')}" if hints else text


def exit_status(arguments: Namespace, findings: Sequence[Finding], skipped: Sequence[str]) -> int:
    return 1 if skipped or any(arguments.strict or f.grade != "hint" for f in findings) else 0
