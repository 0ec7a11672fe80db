"""The id and the title that a link's target stands for."""

from collections.abc import Callable, Sequence

from memhooks_engine.memories.reading import mif
from memhooks_engine.memories.reading.model import Memory
from memhooks_engine.memories.reading.targets import Targets


class Names:
    """The store as one linking file sees it. `store` is called only if a link needs it."""

    def __init__(self, source: str = "", store: Callable[[], Targets] = Targets) -> None:
        self._source = source
        self._store = store

    def id_of(self, target: str) -> str:
        """The id that means just what `target` does, else `target` itself."""
        if mif.is_uuid(target) or self.obstacle(target):
            return target
        return self._meant(target)[0].id

    def obstacle(self, target: str) -> str:
        """Why no id can take the place of this slug or path."""
        found = self._meant(target)
        if len(found) > 1:
            return f"ambiguous; it could mean {self._store().listed(found)}"
        if found and not found[0].fetched:
            return "its target is outside this sparse checkout, and was never fetched"
        if not (found and found[0].id):
            return "target not found"
        if len(self._meant(found[0].id)) > 1:
            return "its target shares its id with another memory"
        return "it names a place within its target" if "#" in target else ""

    def title_of(self, target: str) -> str:
        found = self._meant(target)
        is_clear = len(found) == 1 or (found and mif.is_uuid(target))
        return (found[-1].title or found[-1].slug) if is_clear else target

    def _meant(self, target: str) -> Sequence[Memory]:
        return self._store().meant(self._source, target)
