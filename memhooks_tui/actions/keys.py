"""Which keys each action has, once a person's own are counted. Hints ask `key_of`."""

from textual.binding import Binding, InvalidBinding
from textual.keys import format_key

from memhooks_engine.core.errors import EngineError, Remedy
from memhooks_tui.actions.catalog import ACTIONS, BY_SCREEN
from memhooks_tui.actions.model import Action

_chosen: dict[
    str, str
] = {}  # One for the process: rows are worded far from the app, on any thread.


def _split(keys: str) -> list[str]:
    try:
        return [binding.key for binding in Binding.make_bindings([(keys, "")])]
    except InvalidBinding:
        raise EngineError(f"`{keys}` lists an empty key; the comma's name is `comma`") from None


def rebind(chosen: dict[str, str]) -> None:
    """Take a person's own keys, if each names an action and no screen gets one twice."""
    if unknown := chosen.keys() - ACTIONS.keys():
        raise EngineError(f"there is no action `{min(unknown)}`; the ids are {', '.join(ACTIONS)}")
    for actions in BY_SCREEN.values():
        owners: dict[str, str] = {}
        for name in (action.id for action in actions if action.id in chosen):
            for key in _split(chosen[name]):
                if owners.setdefault(key, name) != name:
                    raise EngineError(f"`{key}` is the key of both {owners[key]} and {name}")
    _chosen.clear()
    _chosen.update(chosen)


def keys_of(action: Action) -> list[str]:
    """A default gives way to a person's own use of that key on any screen of the action."""
    if action.id in _chosen:
        return _split(_chosen[action.id])
    taken = {
        key
        for name, keys in _chosen.items()
        if any(action in each and ACTIONS[name] in each for each in BY_SCREEN.values())
        for key in _split(keys)
    }
    return [key for key in _split(action.key) if key not in taken]


def shown(key: str) -> str:
    *modifiers, last = key.split("+")
    last = format_key(last)
    return "+".join(map(str.capitalize, [*modifiers, last])) if modifiers else last


def key_of(name: str) -> str:
    """What to press for an action. One that has lost its key is still in the palette."""
    keys = keys_of(ACTIONS[name])
    return shown(keys[0]) if keys else f"Ctrl+P › {ACTIONS[name].label}"


def with_key(text: str, remedy: Remedy | None, actions: list[Action]) -> str:
    """The engine's words, and the key of the one among `actions` that is the remedy."""
    action = next((action for action in actions if remedy and action.remedy == remedy), None)
    return f"{text} (press {key_of(action.id)})" if action else text
