"""The proposal that waits for a person's review.

It lies in a folder at the root, because a sandboxed agent can write neither the state folder nor
`.git`. The folder has Git ignore it, and goes with its last action. Its file has a `format`,
the `actions` as they were proposed, and the `cues` that they name, each as it was then.
"""

import contextlib
import json
import os
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from typing import NamedTuple

from memhooks_engine.core.errors import EngineError, reason
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import MAX_FILE_BYTES, encode, read_text
from memhooks_engine.core.files.stamps import stamp_of
from memhooks_engine.core.scanning.tracking import Tracked
from memhooks_engine.core.settings import LOCK_TIMEOUT
from memhooks_engine.core.values import Value, list_or_empty, mapping_or_empty
from memhooks_engine.core.writing import atomic
from memhooks_engine.core.writing.access import ensure_file, ensure_folder
from memhooks_engine.core.writing.locks import holding
from memhooks_engine.hooks.pruning.actions import (
    Action,
    Add,
    Merge,
    ProposedAction,
    outcomes,
)
from memhooks_engine.hooks.pruning.clashes import clashes, drop_stale, why_stale
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.pruning.proposal_format import (
    InvalidProposal,
    as_json,
    parse_json,
    read_action,
)
from memhooks_engine.hooks.reading.sources import HookSource

FOLDER = ".memhooks-proposal"
FORMAT = 1
_ACTIONS = "actions.json"
_IGNORE = ".gitignore"
_LOCK = "lock"


class Proposal(NamedTuple):
    actions: tuple[ProposedAction, ...] = ()  # those that still apply; they do not clash
    notices: tuple[str, ...] = ()  # on each that does not, or on why there are none


def waiting_proposal(source: HookSource) -> Proposal:
    """The proposal that waits, as far as it fits the hooks of `source`. It may be empty."""
    if not os.path.lexists(Path(source.root, FOLDER)):
        return Proposal()
    try:
        _require_own_folder(source.root, source.tracked)
        actions, notices = drop_stale(source, _stored_actions(source.root))
    except EngineError as error:
        return Proposal(notices=(f"The proposal is ignored: {error}",))
    return Proposal(tuple(actions), tuple(notices))


def proposal_stamp(root: str) -> Hashable:
    """A value that changes when the waiting proposal does. It is cheap enough to poll."""
    try:
        return stamp_of(Path(root, FOLDER, _ACTIONS).lstat())
    except OSError:
        return None


def leave_proposal(source: HookSource, actions: Sequence[ProposedAction]) -> Proposal:
    """Add `actions` to the waiting proposal, and return what stays of the earlier one.

    An earlier action gives way if a new one is about the same cue, or clashes with it.
    """
    with _locked(source.root, source.tracked):
        waiting = waiting_proposal(source)
        subjects = set(map(_subject, actions))
        earlier = [action for action in waiting.actions if _subject(action) not in subjects]
        # Dropping a move or a rewording can bring about a new clash, hence the loop.
        while found := clashes([*earlier, *actions]):
            clashing = {position for clash in found for position in clash.positions}
            if min(clashing) >= len(earlier):
                raise InvalidProposal(*(clash.message for clash in found))
            earlier = [action for n, action in enumerate(earlier) if n not in clashing]
        _store(source.root, [*earlier, *actions])
    return Proposal(tuple(earlier), waiting.notices)


def _subject(action: ProposedAction) -> Cue:
    """The cue that an action is about, or that it adds."""
    return Cue(action.to, action.text) if isinstance(action, Add) else action.cue


def settle(source: HookSource, actions: Collection[Action]) -> list[str]:
    """Remove `actions` from the waiting proposal, once their change is written or overruled.

    Those that are stale in `source` go too. Returns a notice for each of them.
    """
    try:
        _require_own_folder(source.root, source.tracked)
        if not _stored_actions(source.root):
            return []
    except EngineError:
        return []  # It is ignored, and stays for the person to look at.
    settled = set(actions)
    new_forms = outcomes(actions)
    with _locked(source.root, source.tracked):
        rest = [action for action in _stored_actions(source.root) if action not in settled]
        followed = [_following(source, action, new_forms) for action in rest]
        fresh, notices = drop_stale(source, rest if clashes(followed) else followed)
        _store(source.root, fresh)
    return notices


def _following(
    source: HookSource, action: ProposedAction, new_forms: Mapping[Cue, Cue]
) -> ProposedAction:
    """A merge that still waits follows its target, if that has been reworded or moved."""
    if isinstance(action, Merge) and action.into in new_forms and why_stale(source, action):
        followed = replace(action, into=new_forms[action.into])
        if not why_stale(source, followed):
            return followed
    return action


def discard_proposal(root: str) -> bool:
    """Remove the waiting proposal, even a damaged one, and say whether there was any."""
    if not os.path.lexists(Path(root, FOLDER)):
        return False
    with _locked(root, Tracked()):
        _store(root, [])
    return True


def _require_own_folder(root: str, tracked: Tracked) -> None:
    """Refuse a folder that came with the repository, or that leads somewhere else."""
    folder = Path(root, FOLDER)
    if folder.is_symlink() or (folder.exists() and not folder.is_dir()):
        raise EngineError(f"{FOLDER} is a link or a file, where a folder is needed; delete it")
    if folder.exists() and tracked.tracks(str(folder)):
        raise EngineError(f"{FOLDER} was added to Git; remove it with `git rm -rf {FOLDER}`")


@contextlib.contextmanager
def _locked(root: str, tracked: Tracked) -> Iterator[None]:
    """Hold the folder's lock. The folder is made first, and removed after if nothing waits."""
    _require_own_folder(root, tracked)
    folder = Path(root, FOLDER)
    nothing_waits = False
    try:
        ensure_folder(folder)
        ensure_file(folder / _LOCK)
        with holding(str(folder / _LOCK), LOCK_TIMEOUT.read()):
            try:
                _write(folder / _IGNORE, b"*\n")
                yield
            finally:
                nothing_waits = not os.path.lexists(folder / _ACTIONS)
                if nothing_waits:
                    (folder / _IGNORE).unlink(missing_ok=True)
    except TimeoutError:
        raise EngineError(f"another program holds {FOLDER}/{_LOCK}") from None
    except OSError as error:
        raise EngineError(
            f"cannot write {folder}: {reason(error)}; "
            "in a sandbox, the repository's root must be in the workspace"
        ) from None
    finally:
        if nothing_waits:
            with contextlib.suppress(OSError):  # Another writer has come in the meantime.
                (folder / _LOCK).unlink()
                folder.rmdir()


def _store(root: str, actions: Sequence[ProposedAction]) -> None:
    path = Path(root, FOLDER, _ACTIONS)
    if not actions:
        path.unlink(missing_ok=True)
        return
    # An action's own cue comes last, and so wins: its version counts, that of `into` does not.
    cues = {action.into: action.into for action in actions if isinstance(action, Merge)}
    cues |= {action.cue: action.cue for action in actions if not isinstance(action, Add)}
    stored = {
        "format": FORMAT,
        "actions": list(map(as_json, actions)),
        "cues": list(map(astuple, cues.values())),
    }
    data = json.dumps(stored).encode()
    if len(data) > MAX_FILE_BYTES:
        raise InvalidProposal("with its cues it is larger than the limit of 4 MiB; send a part")
    _write(path, data)


def _write(path: Path, data: bytes) -> None:
    atomic.stage(str(path), data, None)
    atomic.publish(str(path))


def _stored_actions(root: str) -> list[ProposedAction]:
    """Read the file, which is trusted no more than a new proposal."""
    text = read_text(str(Path(root, FOLDER, _ACTIONS)))
    if text is None:
        return []
    try:
        stored = mapping_or_empty(parse_json(encode(text)))
        if stored.get("format") != FORMAT:
            raise InvalidProposal("its format is unknown")
        known = {cue.id: [cue] for cue in map(_stored_cue, list_or_empty(stored.get("cues")))}
        actions = [read_action(each, root, known) for each in list_or_empty(stored.get("actions"))]
        if found := clashes(actions):
            raise InvalidProposal(found[0].message)
    except InvalidProposal as error:
        advice = "remove it with `memhooks propose --discard`"
        raise EngineError(f"{FOLDER}/{_ACTIONS}: {error.problems[0]}; {advice}") from None
    return actions


def _stored_cue(row: Value) -> Cue:
    match row:
        case [str(folder), str(text), int(occurrence), str(version)] if occurrence >= 0:
            parts = set(folder.replace(os.sep, "/").split("/"))
            if folder == folders.ROOT or ("\0" not in folder and parts.isdisjoint({"", ".", ".."})):
                return Cue(folder, text, occurrence, version)
    raise InvalidProposal("a cue's record is damaged")
