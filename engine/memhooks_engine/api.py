"""The supported Python interface. Every write takes the same locks as the commands do.

Failures raise `EngineError`.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

from memhooks_engine.core.diagnostics import Diagnostic
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.settings import MAX_CHARS
from memhooks_engine.core.values import Fields, Value
from memhooks_engine.core.writing.journal import Actor
from memhooks_engine.hooks.edits.commands.notes import note_cue, note_fields, remove_cue
from memhooks_engine.hooks.edits.commands.prune import Pruning, prune_hooks
from memhooks_engine.hooks.edits.commands.writing import apply
from memhooks_engine.hooks.edits.hook_files import create_root_hook
from memhooks_engine.hooks.plans.context import Bundle
from memhooks_engine.hooks.plans.plan_json import plan_json
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.pruning.note_advice import advice_on
from memhooks_engine.hooks.reading import validation
from memhooks_engine.hooks.reading.sources import WorkingTree

StrPath: TypeAlias = str | os.PathLike[str]
Named: TypeAlias = str | Mapping[str, Value]
_Listed = TypeVar("_Listed")


class Result(NamedTuple):
    """What a write did, or what a dry run would do."""

    changed: tuple[str, ...]  # the paths of the hooks that changed
    hook: str | None = None  # the hook that the call was about, if it was about one
    skipped: tuple[str, ...] = ()  # hooks that were passed over, each with the reason
    warnings: tuple[str, ...] = ()
    resources_removed: int = 0
    queries_removed: int = 0


def validate(path: StrPath = ".", *, whole_root: bool = False) -> list[Diagnostic]:
    """The diagnostics of a hook, of all hooks below a folder, or of its whole root."""
    return validation.validate(os.fspath(path), whole_root).diagnostics


def explain(path: StrPath = ".", *, roles: Sequence[str] = ()) -> dict[str, Any]:
    """The plan of a folder or file, as `memhooks explain --format json` prints it."""
    tree = _open(path)
    plan = Resolver(tree).plan(tree.location.folder).require_valid()
    return plan_json(plan, tree.root, tree.location.target, _listed(roles))


def context(
    cwd: StrPath = ".",
    *,
    files: Sequence[str] = (),
    roles: Sequence[str] = (),
    max_chars: int | None = None,
) -> str:
    """The bounded, labelled text to give an agent. It is empty where no hook applies."""
    cap = MAX_CHARS.read() if max_chars is None else max_chars
    return Bundle(os.fspath(cwd), _listed(files), _listed(roles)).text(cap)


def init(path: StrPath = ".") -> Result:
    """Create the hook at the root of `path`, unless a valid one is there."""
    return _write(path, create_root_hook)._replace(hook=_open(path).path("."))


def note(
    query: str,
    *,
    cwd: StrPath = ".",
    priority: float | None = None,
    roles: Sequence[str] = (),
    entities: Sequence[Named] = (),
    resources: Sequence[Named] = (),
    tags: Sequence[str] = (),
    backends: Mapping[str, Value] | None = None,
) -> Result:
    """Add a cue to the nearest hook at or above `cwd`, or enrich the one with that text."""
    values: Fields = {
        "priority": priority,
        "roles": _listed(roles),
        "entities": _listed(entities),
        "resources": _listed(resources),
        "tags": _listed(tags),
        "backends": dict(backends or {}),
    }
    return write_note(note_fields(query, values), cwd)


def write_note(fields: Fields, cwd: StrPath) -> Result:
    """`note`, for a cue that is given as its fields."""
    trees: list[WorkingTree] = []  # one for each attempt to write

    def prepare(tree: WorkingTree) -> Change:
        trees.append(tree)
        return note_cue(tree, fields)

    result = _about_nearest(cwd, _write(cwd, prepare))
    advice = advice_on(trees[-1], fields)  # It asks Git, so it waits until no lock is held.
    return result._replace(warnings=(*result.warnings, *advice))


def remove(query: str, *, cwd: StrPath = ".", dry_run: bool = False) -> Result:
    """Delete every copy of a cue from the nearest hook at or above `cwd`."""
    return _about_nearest(cwd, _write(cwd, lambda tree: remove_cue(tree, query), dry_run))


def prune(path: StrPath = ".", *, whole_root: bool = False, dry_run: bool = False) -> Result:
    """Drop dead anchors and emptied generated cues, and follow renamed folders."""
    done = Pruning()

    def prepare(tree: WorkingTree) -> Change:
        nonlocal done
        done = prune_hooks(tree, whole_root)
        return done.change(tree.root)

    result = _write(path, prepare, dry_run)
    counts = done.resources_removed, done.queries_removed
    return Result(result.changed, None, done.skipped, done.warnings + result.warnings, *counts)


def event(payload: Mapping[str, Value]) -> Result:
    """Anchor the files of a finished tool call. Nothing happens in a root without a hook."""
    # The editing commands import this module, and need not load what only agents use.
    from memhooks_engine.agents.anchoring import files_of_any_tool, write_anchors

    session = payload.get("session_id")
    done = write_anchors(files_of_any_tool(payload), session if isinstance(session, str) else "")
    return Result(tuple(done.changed), skipped=tuple(done.skipped), warnings=tuple(done.warnings))


def _write(
    path: StrPath,
    prepare: Callable[[WorkingTree], Change],
    dry_run: bool = False,
    actor: Actor | None = "agent",
) -> Result:
    change, warnings = apply(path, prepare, dry_run, actor)
    changed = tuple(folders.absolute(change.root, file.name) for file in change.files)
    return Result(changed, warnings=(*change.notes, *warnings))


def _open(path: StrPath) -> WorkingTree:
    return WorkingTree(locate(path))


def _about_nearest(cwd: StrPath, result: Result) -> Result:
    if result.changed:
        return result._replace(hook=result.changed[0])
    tree = _open(cwd)
    return result._replace(hook=tree.chain(tree.location.folder)[-1].path)


def _listed(values: Sequence[_Listed]) -> list[str | _Listed]:
    """A lone string is a sequence too, and would otherwise be taken letter by letter."""
    return [values] if isinstance(values, str) else list(values)
