"""Who added a cue, and what happened to it since. It asks Git: not for the interface's thread."""

from collections.abc import Iterable, Iterator
from itertools import chain

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.hooks.review.cue_history import CueHistory, Story, age
from memhooks_engine.hooks.review.cue_log import Commit
from memhooks_tui.widgets.rows import Row, Span, paragraph


def story_rows(story: Story) -> Iterator[Row]:
    yield _commit_row("added", story.added) if story.added else paragraph(story.words, "warning")
    for commit, what in story.later:
        yield _commit_row(what, commit)


def _commit_row(what: str, commit: Commit | None) -> Row:
    if commit is None:
        return Row([what], [("uncommitted ", "warning")], lines=4)
    body: list[Span] = [what, (f"  {age(commit.date)} by ", "muted"), (commit.author, "strong")]
    more = [[(f"{commit.commit[:7]} ", "accent"), (commit.subject, "muted")]]
    return Row(body, [(f"{commit.date:%Y-%m-%d}  ", "muted")], lines=4, more=more)


def origin_rows(source: HookSource, finding: Finding, others: Iterable[Finding]) -> Iterator[Row]:
    """Of the cue that `finding` points at, if there is one. `others` may be asked about next."""
    folder, place = finding.owner, finding.diagnostic
    if (hook := source.hook(folder)) and place.line and place.line <= len(hook.lines):
        offset = hook.lines.offset(place.line, place.column or 1)
        for cue in (cue for cue in hook.queries if cue.start <= offset < cue.end):
            wanted = chain([cue.text], (cited.text for each in others for cited in each.citations))
            story = CueHistory(source, wanted=wanted).of(folder, cue)
            subject = [(f": {story.added.subject}", "muted")] if story.added else []
            yield Row([story.words, *subject], [(f"{'Cue':<9}", "muted")], lines=3)
