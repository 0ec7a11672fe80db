"""What a merge cannot settle, and the answers that a person gives."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, TypeAlias

Side: TypeAlias = Literal["base", "ours", "theirs", "both"]


class OpenItem(NamedTuple):
    """One part that both sides changed, as text to show. None stands for its absence."""

    where: str
    base: str | None
    ours: str | None
    theirs: str | None
    can_keep_both: bool = False

    def __str__(self) -> str:
        if self.ours is None or self.theirs is None:
            return f"{self.where}: changed on one side, deleted on the other"
        return f"{self.where}: {'added' if self.base is None else 'changed'} in two ways"


Answers: TypeAlias = Mapping[OpenItem, Side]


class Referee:
    """Gives the answers that there are, and notes each item that has none."""

    def __init__(self, answers: Answers | None = None, otherwise: Side = "ours") -> None:
        self._answers, self._otherwise = answers or {}, otherwise
        self.open: list[OpenItem] = []

    def side_for(self, item: OpenItem) -> Side:
        if item not in self._answers:
            self.open.append(item)
        return self._answers.get(item, self._otherwise)
