"""Rows that tell who added a cue, and what happened to it since."""

from collections.abc import Iterator

from memhooks_engine.hooks.review.cue_history import CueOrigin, age
from memhooks_engine.hooks.review.cue_log import HookCommit
from memhooks_tui.widgets.rows import Row, Span, paragraph


def record_rows(record: CueOrigin) -> Iterator[Row]:
    """The commit that added a cue, then each later move or change."""
    if record.added:
        yield _commit_row("added", record.added)
    else:
        yield paragraph(record.words, "warning")
    for commit, what in record.later:
        yield _commit_row(what, commit)


def _commit_row(what: str, commit: HookCommit | None) -> Row:
    if commit is None:
        return Row([what], [("uncommitted ", "warning")], lines=4)
    body: list[Span] = [what, (f"  {age(commit.date)} by ", "muted"), (commit.author, "strong")]
    more = [[(f"{commit.commit[:7]} ", "accent"), (commit.subject, "muted")]]
    return Row(body, [(f"{commit.date:%Y-%m-%d}  ", "muted")], lines=4, more=more)
