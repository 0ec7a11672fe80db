"""What `memhooks audit` and `mnemonic-audit` share: options, the report and the exit status."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from memhooks_engine.cli.history import undo_command
from memhooks_engine.cli.reports import FORMATS, write_report
from memhooks_engine.cli.runtime import UsageError, complain, say, say_diff, say_json
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.audit.rules import AuditReport, Rule
from memhooks_engine.core.audit.selection import Selection, enabled_codes
from memhooks_engine.core.diagnostics import Code, Severity
from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.values import Fields


class AuditCommand(NamedTuple):
    """How the reports of the two commands differ."""

    tool: str  # its name in SARIF
    rules: Mapping[str, Rule[Any]]
    counted: Callable[[int], str]  # says a number of the files that it audits
    where_to_review: str
    as_json: Callable[[Finding], Fields]


def add_audit_options(parser: ArgumentParser, example: str) -> None:
    parser.add_argument("--format", choices=FORMATS, default="human")
    parser.add_argument(
        "--diff", action="store_true", help="show what --fix does, instead of the findings"
    )
    parser.add_argument(
        "--fix", action="store_true", help="apply the safe fixes, as one undoable change"
    )
    parser.add_argument(
        "--strict",
        action="store_true",
        help="exit with 1 for hints too, which are findings that may be wrong",
    )
    for option, effect in (("--select", "run only these rules"), ("--ignore", "leave these out")):
        parser.add_argument(
            option,
            action="extend",
            type=lambda codes: codes.replace(",", " ").split() or [codes],
            metavar="CODES",
            help=f"{effect}: codes or their beginnings, such as {example}",
        )


def chosen_codes(arguments: Namespace, root: str, known: Collection[str]) -> list[str]:
    """The rules to run: those that the settings file leaves on, with the options on top."""
    if arguments.diff and arguments.format != "human":
        raise UsageError("--diff cannot be combined with --format")
    enabled = enabled_codes(root, known)
    try:
        return Selection(arguments.select, arguments.ignore or ()).applied(enabled, known)
    except EngineError as error:
        raise UsageError(str(error)) from None


def may_download(arguments: Namespace) -> bool:
    """Whether to fetch a missing sentence model. No safe fix needs it, so fixing never does."""
    return not (arguments.fix or arguments.diff)


def report_fixes(command: AuditCommand, arguments: Namespace, change: Change) -> None:
    """Say what `--fix` did, or show it for `--diff`."""
    complain(*(f"warning: {note}" for note in change.notes))
    if arguments.diff:
        say_diff(change.diff())
    if arguments.fix and change.files:
        changed = command.counted(len(change.files))
        undo = undo_command(change.root)
        complain(f"{change.title}: {changed} changed; `{undo}` takes it back")


def report_audit(
    command: AuditCommand, arguments: Namespace, root: str, report: AuditReport, audited: int
) -> int:
    """Print the result of auditing `audited` files, and return the exit status."""
    if arguments.format == "json":
        say_json([command.as_json(finding) for finding in report.findings])
    elif not arguments.diff:
        _write_findings(command, arguments.format, root, report)
    complain(*(f"warning: {line}" for line in report.unchecked))
    complain(*(f"error: skipped {why}" for why in report.skipped))
    if arguments.format == "human":
        summary = _summary(command, report, audited, after_fixing=arguments.fix)
        if arguments.diff:
            complain(summary)
        else:
            say(summary)
    failing = [each for each in report.findings if arguments.strict or each.grade != "hint"]
    return 1 if failing or report.skipped else 0


def _write_findings(command: AuditCommand, form: str, root: str, report: AuditReport) -> None:
    rules = {finding.code: command.rules[finding.code] for finding in report.findings}
    codes = {
        code: Code(_severity(rule.grade), rule.reported_name, rule.why)
        for code, rule in rules.items()
    }
    shown = [f.diagnostic._replace(severity=_severity(f.grade)) for f in report.findings]
    unchecked = [*report.unchecked, *(f"skipped {why}" for why in report.skipped)]
    write_report(form, root, shown, codes, command.tool, unchecked)


def _severity(grade: str) -> Severity:
    return "hint" if grade == "hint" else "note"


def finding_json(
    finding: Finding, rule: Rule[Any], owner_key: str, cited: Fields, **of_fix: int
) -> Fields:
    """A finding as JSON. `cited` and `of_fix` are the fields that only one command has."""
    fix: Fields | None = None
    if finding.fix:
        fix = {"title": finding.fix.title, "safe": finding.safe, **of_fix}
    return finding.diagnostic.to_json() | {
        "rule": rule.reported_name,
        owner_key: finding.owner,
        "subject": finding.subject,
        "grade": finding.grade,
        **cited,
        "fix": fix,
        "fixes": [{"title": each.title, "needs_text": bool(each.blank)} for each in finding.fixes],
    }


def _summary(command: AuditCommand, report: AuditReport, audited: int, after_fixing: bool) -> str:
    parts = [f"{_tally(report.findings)} in {command.counted(audited)}"]
    if report.unchecked:
        parts.append("not every check could run")
    # A safe fix that is still there after `--fix` was refused, and a warning has said why.
    safe = [] if after_fixing else [finding for finding in report.findings if finding.safe]
    if safe:
        fixes = f"--fix makes {counted(len(safe), 'safe fix', 'safe fixes')}"
        saved = sum(finding.bytes_saved for finding in safe)
        parts.append(f"{fixes} and saves {counted(saved, 'byte')}" if saved > 0 else fixes)
    if len(report.findings) > len(safe):
        parts.append(f"review {'the rest' if safe else 'them'} {command.where_to_review}")
    return "; ".join(parts)


def _tally(findings: Sequence[Finding]) -> str:
    hints = sum(finding.grade == "hint" for finding in findings)
    text = counted(len(findings) - hints, "finding")
    return f"{text} and {counted(hints, 'hint')}" if hints else text
