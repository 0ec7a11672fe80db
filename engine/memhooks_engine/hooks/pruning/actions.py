"""Decisions about cues, as values. An agent's proposal and a person's review both consist of them.

An action names cues as they are before any action is carried out, so their order does not matter.
Texts and reasons may come from anyone: show them as text, never as markup.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import ClassVar, TypeAlias

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.rendering import inline_text
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.pruning.ids import Cue


@dataclass(frozen=True)
class Keep:
    """Leave the cue as it is, and remember that it was reviewed."""

    do: ClassVar[str] = "keep"
    cue: Cue
    reason: str = ""


@dataclass(frozen=True)
class Delete:
    do: ClassVar[str] = "delete"
    cue: Cue
    reason: str = ""


@dataclass(frozen=True)
class Merge:
    """Remove the cue. `into` keeps its own text and values, and takes those that it lacks."""

    do: ClassVar[str] = "merge"
    cue: Cue
    into: Cue
    reason: str = ""


@dataclass(frozen=True)
class Reword:
    do: ClassVar[str] = "reword"
    cue: Cue
    text: str
    reason: str = ""


@dataclass(frozen=True)
class Move:
    do: ClassVar[str] = "move"
    cue: Cue
    to: str  # a folder, by its name from the root
    reason: str = ""


@dataclass(frozen=True)
class SetFields:
    """Replace some of the cue's fields. None or an empty list removes one."""

    do: ClassVar[str] = "set"
    cue: Cue
    values: Fields = field(hash=False)  # by `Field.name`: priority, roles, tags and so on
    reason: str = ""


@dataclass(frozen=True)
class Add:
    """Add a new cue to the hook of the folder `to`, which is created if need be."""

    do: ClassVar[str] = "add"
    text: str
    to: str
    values: Fields = field(default_factory=dict, hash=False)  # as in `SetFields`
    reason: str = ""


@dataclass(frozen=True)
class ApplyFix:
    """Apply `finding.fix`, which `Finding.choosing` sets. A proposal cannot hold this."""

    do: ClassVar[str] = "fix"
    finding: Finding
    reason: str = ""

    def __hash__(self) -> int:
        return hash(self.finding.key)


CueAction: TypeAlias = Keep | Delete | Merge | Reword | Move | SetFields
ProposedAction: TypeAlias = CueAction | Add
Action: TypeAlias = ProposedAction | ApplyFix


def describe(action: Action) -> str:
    """What an action does, in words that leave out its own cue: `Move to api/MEMHOOKS.md`."""
    match action:
        case Keep() | Delete():
            return action.do.capitalize()
        case Merge(cue, into):
            place = "" if into.folder == cue.folder else f" in {folders.hook_name(into.folder)}"
            return f"Merge into {quoted(into.text)}{place}"
        case Reword(_, text):
            return f"Reword to {quoted(text)}"
        case Move(_, to):
            return f"Move to {folders.hook_name(to)}"
        case SetFields(_, values):
            settings = (
                f"{name} to {'none' if value is None else inline_text(value)}"
                for name, value in values.items()
            )
            return f"Set {', '.join(settings)}"
        case Add(text, to):
            return f"Add {quoted(text)} to {folders.hook_name(to)}"
        case ApplyFix(finding):
            return finding.fix.title if finding.fix else "Leave it as it is"


def outcomes(actions: Iterable[Action]) -> dict[Cue, Cue]:
    """For each cue that an action names, the folder and text that rewording and moving give it."""
    actions = list(actions)
    texts = {each.cue: each.text for each in actions if isinstance(each, Reword)}
    destinations = {each.cue: each.to for each in actions if isinstance(each, Move)}
    results = {}
    for cue in chain.from_iterable(map(cues_named, actions)):
        result = Cue(destinations.get(cue, cue.folder), texts.get(cue, cue.text))
        is_unchanged = result.folder == cue.folder and result.text == cue.text
        results[cue] = cue if is_unchanged else result
    return results


def cues_named(action: Action) -> tuple[Cue, ...]:
    """The action's own cue, and the one that it is merged into."""
    if isinstance(action, Add | ApplyFix):
        return ()
    return (action.cue, action.into) if isinstance(action, Merge) else (action.cue,)
