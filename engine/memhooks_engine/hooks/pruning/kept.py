"""Record in a change that cues were kept, and clear away the records of cues that are gone.

`hooks.audit.kept_cues` describes the files and reads them, as the audit has to know them too.
"""

from collections.abc import Iterable, Set

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.cache.walks import walk
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import FileChange
from memhooks_engine.hooks.audit.kept_cues import (
    Record,
    cue_key,
    file_for,
    folder_of,
    marks_of,
    read_kept,
)
from memhooks_engine.hooks.audit.repository_facts import RepositoryFacts
from memhooks_engine.hooks.edits.builder import HookBuilder
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.reading.sources import HookSource

_MOST_RECORDS = 10_000  # in one file, which stays far below the limit on the size of files


def record_keeps(builder: HookBuilder, cues: Iterable[Cue], findings: Iterable[Finding]) -> None:
    """Add the step that remembers `cues` as kept, despite those of `findings` that cite them.

    Call it once, after all edits of hooks, with the folders and texts that the cues have by then.
    It also drops stale records, so call it for a review that keeps nothing too.
    """
    kept = read_kept(builder.root)
    keys = {cue_key(cue.folder, cue.text) for cue in cues}
    records = {Record(cue) for cue in keys} | _records_of_findings(builder.root, keys, findings)

    present = _present_keys(builder.state) if kept.files else None
    outdated = {}
    for name, file in kept.files.items():
        valid = {record for record in file.records if present is None or record.cue in present}
        if valid != file.records:
            outdated[name] = file
            records |= valid
    for name in kept.files.keys() - outdated.keys():
        records -= kept.files[name].records

    ordered = sorted(records)
    written = []
    for start in range(0, len(ordered), _MOST_RECORDS):
        name, text = file_for(ordered[start : start + _MOST_RECORDS])
        before = kept.files[name].text if name in kept.files else None  # if edited by hand
        outdated.pop(name, None)
        written.append(FileChange(name, before, text))
    builder.add(
        *(file._replace(takes_from=tuple(outdated)) for file in written),
        *(FileChange(name, file.text, None) for name, file in outdated.items()),
    )


def _records_of_findings(root: str, keys: Set[str], findings: Iterable[Finding]) -> set[Record]:
    records: set[Record] = set()
    for finding in findings:
        if not finding.safe:
            cited = {cue_key(folder_of(root, each), each.text) for each in finding.citations}
            records.update(Record(cue, mark) for cue in cited & keys for mark in marks_of(finding))
    return records


def _present_keys(source: HookSource) -> set[str] | None:
    """The keys of all cues under the root, or None if some cannot be seen."""
    if RepositoryFacts(source).left_out:
        return None
    # A command may have looked at one folder only, so the hooks that it knows are not enough.
    names = set(source.hook_folders())
    for visit in walk(source.root, folders.ROOT, source.tracked):
        if visit.failure:
            return None
        if visit.has_hook:
            names.add(visit.folder)
    hooks = [hook for name in names if (hook := source.hook(name))]
    if any(hook.errors for hook in hooks):
        return None
    return {cue_key(hook.folder, cue.text) for hook in hooks for cue in hook.queries}
