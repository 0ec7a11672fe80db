"""Actions: what a key can do. The footer, the palette, help and the manual are made from them.

To give a screen actions, declare a `ScreenActions` beside it. Then name that among the `dialogs`
of the screen that opens it or, for a full screen, in `loading.ALL_ACTIONS`.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Generic, TypeVar

from memhooks_engine.core.errors import Remedy

ScreenT = TypeVar("ScreenT")
ScreenT_contra = TypeVar("ScreenT_contra", contravariant=True)


@dataclass(frozen=True, eq=False)
class Action(Generic[ScreenT_contra]):
    """One thing that a person can do on a screen."""

    id: str
    """Its name in `keys.toml`, which must never change."""
    key: str
    """Its default keys, by Textual's names, with commas between them."""
    label: str
    help: str
    run: Callable[[ScreenT_contra], Awaitable[None] | None]
    """Does it. An `EngineError` is shown as a notice."""
    _: KW_ONLY
    writes: bool = False
    """Whether it is refused on a read-only screen."""
    in_footer: bool = False
    remedy: Remedy | None = None
    """Failures with this remedy name its key."""
    unavailable: Callable[[ScreenT_contra], str | None] | None = None
    """Says why it cannot be done now, if so. It then leaves the footer and the palette."""
    same_as: str = ""
    """The id of an action with the same meaning elsewhere. A key chosen for that does this too."""


@dataclass(frozen=True, eq=False)
class ScreenActions(Generic[ScreenT]):
    """Actions of one screen or dialog. Several subjects may each add some to the same screen."""

    screen: type[ScreenT]
    groups: Mapping[str, Sequence[Action[ScreenT]]]
    """The actions, by their heading in help."""
    dialogs: Sequence[ScreenActions[Any]] = ()
    """Those of the dialogs that the screen opens, which its help lists too."""


def with_dialogs(declared: Sequence[ScreenActions[Any]]) -> list[ScreenActions[Any]]:
    """Return the screens' actions, followed by those of their dialogs at any depth."""
    return [*declared, *(dialog for each in declared for dialog in with_dialogs(each.dialogs))]


def by_heading(declared: Iterable[ScreenActions[Any]]) -> dict[str, list[Action[Any]]]:
    """Join the groups that have the same heading, listing each action once in a group."""
    groups: dict[str, list[Action[Any]]] = {}
    for each in declared:
        for heading, actions in each.groups.items():
            group = groups.setdefault(heading, [])
            group += [action for action in actions if action not in group]
    return groups
