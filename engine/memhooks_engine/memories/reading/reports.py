"""A validation run in mnemonic's report shapes, and as a memory of its own."""

import os
import re
import uuid
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime

from memhooks_engine.core.display import code_span, printable
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.values import Fields
from memhooks_engine.memories.reading import places
from memhooks_engine.memories.reading.locations import journal_root
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.rules import Violation

_MARKUP = re.compile(r"[\\`*<\[]|&(?=#?\w+;)|(?<!\w)_(?=[^_]*_(?!\w))")
_CAPTURED_WARNINGS = 10
_CAPTURE_HEAD = """\
---
id: {id}
type: episodic
namespace: {namespace}
created: {created}
title: "{title}"
tags:
  - validation
  - maintenance
temporal:
  validFrom: {created}
  recordedAt: {created}
provenance:
  sourceType: system_generated
  agent: mnemonic-validate
  confidence: 1.0
---

# {title}
"""


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _of(memory: Memory, severity: str) -> list[Violation]:
    return [problem for problem in memory.problems if problem.severity == severity]


def summary(results: Sequence[Memory]) -> dict[str, int]:
    """Count the files, errors and warnings of a validation."""
    faulty = [memory for memory in results if memory.problems]
    return {
        "total": len(results),
        "valid": len(results) - sum(bool(memory.errors) for memory in faulty),
        "errors": sum(len(memory.errors) for memory in faulty),
        "warnings": sum(len(_of(memory, "warning")) for memory in faulty),
    }


def as_json(results: Sequence[Memory], now: datetime) -> Fields:
    """The report of `mnemonic-validate` as JSON data."""

    def findings(memory: Memory, severity: str) -> list[Fields]:
        return [
            {
                "file": memory.path,
                "field": p.field,
                "message": p.message(),
                "line": p.line,
                "severity": severity,
            }
            for p in _of(memory, severity)
        ]

    files: list[Fields] = [
        {
            "file": m.path,
            "valid": not m.errors,
            "errors": findings(m, "error"),
            "warnings": findings(m, "warning"),
        }
        for m in results
        if m.problems
    ]
    return {"timestamp": _stamp(now), "summary": summary(results), "results": files}


def _stamp(now: datetime) -> str:
    return now.isoformat(timespec="microseconds")


def as_markdown(results: Sequence[Memory], now: datetime) -> Iterator[str]:
    """The lines of the Markdown report of `mnemonic-validate`."""

    def line(problem: Violation) -> str:
        place = f" (line {problem.line})" if problem.line else ""
        field = _escaped(problem.field) if problem.code == "MM030" else problem.field
        return f"- **{field}**{place}: {problem.message(_escaped)}"

    yield from ("# Mnemonic Validation Report", "", f"**Date:** {_stamp(now)}", "")
    yield from _summary_lines(results)
    yield from _section("Errors", results, "error", line)
    yield from _section("Warnings", results, "warning", line)
    if not any(memory.problems for memory in results):
        yield from ("## Result", "", "All memories passed validation.", "")


def _summary_lines(results: Sequence[Memory]) -> list[str]:
    labels = "Memories validated", "Valid", "Errors", "Warnings"
    counts = zip(labels, summary(results).values(), strict=True)
    return ["## Summary", "", *(f"- **{label}:** {number}" for label, number in counts), ""]


def _section(
    title: str,
    results: Sequence[Memory],
    severity: str,
    line: Callable[[Violation], str],
    limit: int | None = None,
) -> Iterator[str]:
    faulty = [memory for memory in results if _of(memory, severity)][:limit]
    if faulty:
        yield from (f"## {title}", "")
    names = Counter(os.path.basename(memory.path) for memory in results) if faulty else Counter()
    for memory in faulty:
        name = os.path.basename(memory.path)
        name = _escaped(memory.path if names[name] > 1 else name)
        yield from (f"### {name}", "", *map(line, _of(memory, severity)), "")


def capture(store: str, results: Sequence[Memory], now: datetime) -> Change:
    """The run as a new memory. An earlier one of that day is never overwritten."""

    def line(problem: Violation) -> str:  # As code, a message's own `[[links]]` are not links.
        return f"- **{_escaped(problem.field)}**: {code_span(problem.message())}"

    namespace = "blockers/project" if summary(results)["errors"] else "_episodic/project"
    created = _stamp(now).replace("+00:00", "Z")
    title = f"Validation Run: {now.date()}"
    head = _CAPTURE_HEAD.format(id=uuid.uuid4(), namespace=namespace, created=created, title=title)
    lines = [
        *head.split("\n"),
        *_summary_lines(results),
        *_section("Errors", results, "error", line),
        *_section(
            f"Warnings (first {_CAPTURED_WARNINGS})", results, "warning", line, _CAPTURED_WARNINGS
        ),
    ]
    root = journal_root(store)
    stem = f"{namespace}/validation-run-{now.date()}"
    top = folders.relative(root, os.path.realpath(store)) or folders.ROOT
    names = (folders.child(top, name) for name in places.numbered_names(stem))
    name = next(name for name in names if not os.path.lexists(folders.absolute(root, name)))
    return Change(
        root, f"Capture {title}", (FileChange(name, None, "\n".join(map(printable, lines))),)
    )
