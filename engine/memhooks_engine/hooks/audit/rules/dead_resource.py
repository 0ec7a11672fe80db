"""MX205: find hand-written resources that name a missing file."""

import contextlib
import os
import re
from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files.changes import FileCheck
from memhooks_engine.core.frontmatter.editing.operations import KeyPath, Remove
from memhooks_engine.core.git import GitError
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule, renaming
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import QUERIES, EntryValue, Item, kind_of, name_of

_NOT_A_NAME = re.compile(r"^[/~$]|^\w+:[/\\]|[*?<{\0]")  # absolute, a URL or a pattern
_PLACE_IN_FILE = re.compile(r"(?:#.*|::.*|:\d+(?:[-:]\d+)?)$")
_PATH_LIKE = re.compile(r"[\w.@-]+(?:/[\w.@-]+)+\.[A-Za-z]\w{0,5}")
_FILE_KINDS = ("source", "code", "path", "doc", "document")
_SOURCE_FILES = (".py", ".rs", ".go", ".ts", ".tsx", ".java", ".rb", ".c", ".cpp", ".sql", ".sh")


def find(context: HookContext) -> Iterator[Finding]:
    for item in context.hook.items("resources"):
        yield from _check(context, item, ("resources", item.position), item.value)
    for cue in context.written_cues:
        for position, resource in enumerate(cue.resources):
            yield from _check(
                context, cue, (QUERIES, cue.position, "resources", position), resource
            )


def missing_file(context: HookContext, resource: EntryValue) -> str | None:
    """The name of the resource, if it is a file that is not known to be there."""
    name = generated.file_named(resource) or _implied_file(context, resource)
    if not name or _NOT_A_NAME.search(name):
        return None
    paths = _paths(context, name)
    with contextlib.suppress(GitError):
        if any(map(os.path.lexists, paths)) or _is_elsewhere(context, paths):
            return None
    return name


def _paths(context: HookContext, name: str) -> list[str]:
    """The paths that a name may mean: from the root or the hook, without a line or anchor."""
    spellings = {name, _PLACE_IN_FILE.sub("", name).replace("\\", "/")}
    starts = context.root, os.path.dirname(context.hook.path)
    return [os.path.normpath(os.path.join(start, each)) for start in starts for each in spellings]


def _is_elsewhere(context: HookContext, paths: list[str]) -> bool:
    """Whether a missing path may exist in other checkouts: it is ignored, or not checked out."""
    return any(context.facts.ignore.ignores(path) or context.has(path) for path in paths)


def _check(
    context: HookContext, item: Item, path: KeyPath, resource: EntryValue
) -> Iterator[Finding]:
    if not (name := missing_file(context, resource)):
        return
    file = _PLACE_IN_FILE.sub("", name)
    checks = (FileCheck(context.base, name, False),)
    message = f"the file {quoted(name)} does not exist"
    if loss := context.past.loss_of_path(file, context.scope):
        message = loss.describe(file)
    renamed = loss and loss.new_name
    try:
        # Only asked so that it raises if Git could not tell whether the file is missing.
        _is_elsewhere(context, _paths(context, name))
        renamed = renamed or context.facts.renames.present_name(context.root, name)
        if renamed and not context.has(os.path.join(context.root, renamed)):
            renamed = None
    except GitError as error:
        if not loss:
            message += f" here, but {error}"
    removal = Remove(path, keep_comments=True)
    fixes = [context.fix("Remove the resource", removal)]
    if path[0] == QUERIES:  # Without the resource, nothing would show that the cue is stale.
        fixes = [context.rewording(item, removal), context.deletion(item), *fixes]
    if renamed:
        names = {file: renamed}
        names.setdefault(os.path.basename(file), os.path.basename(renamed))
        edits = renaming(context, str(path[0]), item, names)
        if edits:
            fixes.insert(0, context.fix(f"Point it at {renamed}", *edits))
    usual, *others = (fix._replace(checks=checks) for fix in fixes)
    yield context.finding(RULE, item, name, message, usual, alternatives=others)


def _implied_file(context: HookContext, resource: EntryValue) -> str | None:
    """The name of a resource that is not of kind `file`, if it clearly names one.

    A name that reads as a path may also be a page of the memory store, so it needs a second sign.
    """
    name = name_of(resource)
    kind = kind_of(resource)
    if not _PATH_LIKE.fullmatch(name) or kind not in (None, *_FILE_KINDS):
        return None
    in_a_folder = os.path.isdir(os.path.join(context.root, name.partition("/")[0]))
    return name if kind or in_a_folder or name.endswith(_SOURCE_FILES) else None


RULE = HookRule(
    "MX205",
    "Resource names a missing file",
    grade="review",
    why=(
        "A hand-written resource names a file that is not there, from the root or from the hook's "
        "folder. Memories about a deleted file may still matter, so a person decides: "
        "point it at the new name, or reword or delete its cue."
    ),
    before={".": "resources:\n  - runbook\n  - {name: docs/old.md, kind: file}\n"},
    after={".": "resources:\n  - runbook\n"},
    find=find,
    reads=("files",),
    json_name="Dead file resource",
)
