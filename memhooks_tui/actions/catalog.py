"""All the tables together."""

import importlib
import pkgutil
from collections.abc import Iterable

from memhooks_tui.actions import tables
from memhooks_tui.actions.model import Action, Table

TABLES: list[Table] = sorted(
    (
        importlib.import_module(f"{tables.__name__}.{module.name}").TABLE
        for module in pkgutil.iter_modules(tables.__path__)
    ),
    key=lambda table: table.rank,
)


def groups_in(chosen: Iterable[Table]) -> dict[str, list[Action]]:
    """Groups with the same heading are joined."""
    groups: dict[str, list[Action]] = {}
    for table in chosen:
        for heading, group in table.groups.items():
            groups.setdefault(heading, []).extend(group)
    return groups


def actions_in(chosen: Iterable[Table]) -> list[Action]:
    return [action for group in groups_in(chosen).values() for action in group]


ACTIONS = {action.id: action for action in actions_in(TABLES)}
BY_SCREEN = {
    screen: actions_in(table for table in TABLES if screen in table.screens)
    for table in TABLES
    for screen in table.screens
}
