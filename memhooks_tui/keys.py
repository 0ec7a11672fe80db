"""The keymap: which actions each screen has, and their keys once `keys.toml` is counted.

There is one keymap for the process, because rows that name a key are worded far from the app,
on any thread. The app fills it with `install`.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from textual.binding import Binding, InvalidBinding
from textual.keys import format_key

from memhooks_engine.core.errors import EngineError, Remedy
from memhooks_tui.actions import Action, ScreenActions, by_heading, with_dialogs

# Earlier releases had these actions, so a `keys.toml` may name them.
_REMOVED_IDS = {
    "prune-open",
    "prune-regroup",
    "group-keep",
    "group-drop",
    "group-lift",
    "group-distinct",
    "opposite-delete",
    "opposite-keep",
}


class Keymap:
    """Actions and their keys. `chosen` holds a person's own keys, by action id."""

    def __init__(self, declared: Sequence[ScreenActions[Any]], chosen: Mapping[str, str]) -> None:
        self.declared = with_dialogs(declared)
        self.by_screen: dict[type, list[Action[Any]]] = {}
        for screen in (each.screen for each in self.declared):
            groups = by_heading(each for each in self.declared if each.screen is screen)
            self.by_screen[screen] = [action for group in groups.values() for action in group]
        self.by_id = {action.id: action for own in self.by_screen.values() for action in own}
        if unknown := chosen.keys() - self.by_id.keys() - _REMOVED_IDS:
            ids = ", ".join(self.by_id)
            raise EngineError(f"there is no action `{min(unknown)}`; the ids are {ids}")

        self.keys = {
            name: _split(chosen.get(name, action.key)) for name, action in self.by_id.items()
        }
        for actions in self.by_screen.values():
            # A default gives way to a person's own use of that key on any screen of the action.
            taken = self._keys_of_all(action.id for action in actions if action.id in chosen)
            inheriting = [a for a in actions if a.same_as in chosen and a.id not in chosen]
            for action in inheriting:
                inherited = [key for key in self.keys[action.same_as] if key not in taken]
                self.keys[action.id] = inherited
                taken.update(inherited)
            for action in actions:
                if action.id not in chosen and action not in inheriting:
                    self.keys[action.id] = [key for key in self.keys[action.id] if key not in taken]

    def _keys_of_all(self, names: Iterable[str]) -> set[str]:
        """Collect the keys of actions that share a screen, refusing a key that two of them have."""
        owners: dict[str, str] = {}
        for name in names:
            for key in self.keys[name]:
                if owners.setdefault(key, name) != name:
                    raise EngineError(f"`{key}` is the key of both {owners[key]} and {name}")
        return set(owners)


def _split(keys: str) -> list[str]:
    try:
        return [binding.key for binding in Binding.make_bindings([(keys, "")])]
    except InvalidBinding:
        raise EngineError(f"`{keys}` lists an empty key; the comma's name is `comma`") from None


_keymap = Keymap([], {})


def install(keymap: Keymap) -> None:
    """Make `keymap` the one that the functions below consult."""
    global _keymap
    _keymap = keymap


def action_named(name: str) -> Action[Any]:
    return _keymap.by_id[name]


def actions_of(screen: type) -> list[Action[Any]]:
    return _keymap.by_screen.get(screen, [])


def declared_for(screen: type) -> list[ScreenActions[Any]]:
    return [each for each in _keymap.declared if each.screen is screen]


def keys_of(name: str) -> list[str]:
    """Return an action's keys by Textual's names. There are none if others took them all."""
    return _keymap.keys[name]


def key_of(name: str) -> str:
    """Say what to press for an action. One that has lost its key is still in the palette."""
    if not keys_of(name):
        return f"Ctrl+P › {action_named(name).label}"
    return key_label(keys_of(name)[0])


def key_label(key: str) -> str:
    """Turn Textual's name of a key into what is printed on it, such as `Ctrl+S`."""
    *modifiers, last = key.split("+")
    last = last if last == "enter" else format_key(last)
    last = last.capitalize() if len(last) > 1 else last
    return "+".join(map(str.capitalize, [*modifiers, last])) if modifiers else last


def with_key(text: str, remedy: Remedy | None, actions: Iterable[Action[Any]]) -> str:
    """Add to the engine's words the key of the one among `actions` that is the remedy."""
    action = next((action for action in actions if remedy and action.remedy == remedy), None)
    if not action:
        return text
    if remedy == "connect":  # Unlike the other remedies, it is not what the text has just advised.
        return f"{text}, or press {key_of(action.id)} to connect one"
    return f"{text} (press {key_of(action.id)})"
