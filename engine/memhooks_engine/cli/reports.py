"""Diagnostics for programs: SARIF for code scanning, and GitHub Actions annotations."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from urllib.parse import quote

from memhooks_engine.cli.runtime import say, say_json
from memhooks_engine.cli.snippets import lines_of, write_diagnostics
from memhooks_engine.core.diagnostics import Code, Diagnostic, Severity
from memhooks_engine.core.files import folders, roots
from memhooks_engine.core.values import Fields
from memhooks_engine.core.version import __version__

FORMATS = ["human", "json", "sarif", "github"]
_MAX_DESCRIPTION = 1000  # Code scanning takes no more.
_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})


def write_report(
    form: str,
    root: str,
    found: Sequence[Diagnostic],
    codes: Mapping[str, Code],
    tool: str = "memhooks",
    unchecked: Sequence[str] = (),
) -> None:
    """Print `found` in a format. SARIF and annotations also hold what was left `unchecked`."""
    if form == "json":
        say_json([item.to_json() for item in found])
    elif form == "sarif":
        say_json(sarif(tool, root, found, codes, unchecked))
    elif form == "github":
        say(*(_annotation(root, item) for item in found))
        say(*(f"::warning title=Not checked::{s.translate(_MESSAGE_ESCAPES)}" for s in unchecked))
    else:
        write_diagnostics(sys.stdout, found)


def sarif(
    tool: str,
    root: str,
    found: Sequence[Diagnostic],
    codes: Mapping[str, Code],
    unchecked: Sequence[str] = (),
) -> Fields:
    """A SARIF 2.1.0 log of the diagnostics."""
    rules: list[Fields] = [
        {
            "id": code,
            "name": codes[code].title,
            "shortDescription": {"text": codes[code].title},
            "fullDescription": {"text": _description(codes[code])},
            "help": {"text": codes[code].help or codes[code].title},
            "defaultConfiguration": {"level": _level(codes[code].severity)},
            **_tags(codes[code].severity),
        }
        for code in sorted({item.code for item in found})
    ]
    run: Fields = {
        "tool": {"driver": {"name": tool, "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(root, item) for item in found],
    }
    if unchecked:
        notices: list[Fields] = [{"level": "warning", "message": {"text": s}} for s in unchecked]
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": notices}]
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _level(severity: Severity) -> str:
    """The SARIF level of a severity. It has none for a hint, which `_tags` marks."""
    return "note" if severity == "hint" else severity


def _tags(severity: Severity) -> Fields:
    return {"properties": {"tags": ["hint"]}} if severity == "hint" else {}


def _description(code: Code) -> str:
    return (f"{code.title}: {code.help}" if code.help else code.title)[:_MAX_DESCRIPTION]


def _region(item: Diagnostic) -> Fields:
    """The SARIF region of a diagnostic. It ends after the last character."""
    line = item.line or 1
    column = item.column or 1
    lines = lines_of(item.path)
    end = line, column
    if line <= len(lines):
        last = lines.offset(line, column) + item.length - 1
        last_line = lines.number(last)
        last_column = min(last - lines.offset(last_line, 1) + 1, len(lines.text(last_line)))
        end = max(end, (last_line, last_column + 1))
    return {"startLine": line, "startColumn": column, "endLine": end[0], "endColumn": end[1]}


def _result(root: str, item: Diagnostic) -> Fields:
    location: Fields = {"artifactLocation": {"uri": quote(os.fsencode(_name(root, item.path)))}}
    if item.line or os.path.isfile(item.path):  # Code scanning wants a line for every file.
        location["region"] = _region(item)
    # SARIF reads `[text](target)` in a message as a link.
    text = item.message.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")
    return {
        "ruleId": item.code,
        "level": _level(item.severity),
        "message": {"text": text if "](" in item.message else item.message},
        "locations": [{"physicalLocation": location}],
        **_tags(item.severity),
    }


def _annotation(root: str, item: Diagnostic) -> str:
    place = {"file": _name(root, item.path), "line": item.line, "col": item.column}
    title = f"{item.code} (hint)" if item.severity == "hint" else item.code
    properties = ",".join(
        f"{key}={str(value).translate(_PROPERTY_ESCAPES)}"
        for key, value in (place | {"title": title}).items()
        if value
    )
    level = "notice" if item.severity in ("note", "hint") else item.severity
    return f"::{level} {properties}::{item.message.translate(_MESSAGE_ESCAPES)}"


def _name(root: str, path: str) -> str:
    """The path that GitHub looks up: from the top of the checkout, which `root` need not be."""
    folder, file = os.path.split(os.path.abspath(path))
    path = os.path.join(os.path.realpath(folder), file)
    for top in _checkouts(root, path):
        if top and (name := folders.relative(os.path.realpath(top), path)):
            return name
    return os.path.relpath(path, root)


def _checkouts(root: str, path: str) -> Iterator[str | None]:
    yield roots.git_root(os.getcwd())  # A submodule's files are named from the outer repository.
    yield roots.git_root(path)
    yield os.environ.get("GITHUB_WORKSPACE")  # A runner without Git unpacks an archive.
    yield root
