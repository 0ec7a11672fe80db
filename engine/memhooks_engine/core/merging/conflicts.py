"""The conflicts that a merge finds, and the answers that a person gives to them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.values import Value

Side: TypeAlias = Literal["base", "ours", "theirs", "both"]


class Edited(NamedTuple):
    """An answer that is typed in place of either side. An empty one deletes the part."""

    text: str

    @property
    def lines(self) -> str:
        return self.text.removesuffix("\n") + "\n" if self.text else ""

    def yaml_value(self) -> Value:
        """Parse the text as a YAML value. Raises EditError if it is none."""
        indented = "".join(f"  {line}\n" for line in self.text.split("\n"))
        try:
            return parse_document(f"---\nvalue:\n{indented}---\n").root.to_value()["value"]
        except YamlError as error:
            raise EditError(f"that is not YAML: {error}") from None


@dataclass(frozen=True)
class ConflictingPart:
    """One part that both sides changed, with its versions as text. None is an absent version."""

    where: str
    base: str | None
    ours: str | None
    theirs: str | None
    can_keep_both: bool = False
    is_yaml: bool = False  # how the versions are shown, and how a typed answer is read
    # For an item that one side no longer has: the key of its list, and its name in the base.
    missing_item: tuple[str, str] | None = None
    # Said in place of the usual description. An answer holds whichever way it is described.
    reason: str = field(default="", compare=False)

    def __str__(self) -> str:
        if self.reason:
            return f"{self.where}: {self.reason}"
        if self.ours is None or self.theirs is None:
            return f"{self.where}: changed on one side, deleted on the other"
        return f"{self.where}: {'added' if self.base is None else 'changed'} in two ways"


Answer: TypeAlias = Side | Edited
Answers: TypeAlias = Mapping[ConflictingPart, Answer]


class Chooser:
    """Gives the answer to each conflict, and collects in `open` those that have none."""

    def __init__(self, answers: Answers | None = None, otherwise: Side = "ours") -> None:
        self._answers = answers or {}
        self._otherwise = otherwise
        self.open: list[ConflictingPart] = []

    def answer(self, conflict: ConflictingPart) -> Answer:
        if conflict not in self._answers:
            self.open.append(conflict)
        return self._answers.get(conflict, self._otherwise)
