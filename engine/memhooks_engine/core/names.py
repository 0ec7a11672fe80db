"""Very many names in little memory."""

from collections.abc import Collection, Iterable, Iterator

_BLOCK = 1 << 16  # characters that are split at once


class Names(Collection[str]):
    """They are kept as one text, in which a NUL ends each, as in Git's listings."""

    def __init__(self, listing: str = "") -> None:
        self._listing = listing

    @classmethod
    def of(cls, names: Iterable[str]) -> "Names":
        return cls("\0".join([*(name for name in names if "\0" not in name), ""]))

    def __len__(self) -> int:
        return self._listing.count("\0")

    def __bool__(self) -> bool:
        return bool(self._listing)

    def __contains__(self, name: object) -> bool:
        if not isinstance(name, str) or "\0" in name:
            return False
        return self._listing.startswith(f"{name}\0") or f"\0{name}\0" in self._listing

    def __iter__(self) -> Iterator[str]:
        listing, start = self._listing, 0
        while start < len(listing):
            end = listing.index("\0", min(start + _BLOCK, len(listing) - 1))
            yield from listing[start:end].split("\0")
            start = end + 1

    def containing(self, part: str) -> Iterator[str]:
        listing, end = self._listing, -1
        while part and "\0" not in part and (at := listing.find(part, end + 1)) >= 0:
            end = listing.index("\0", at)
            yield listing[listing.rfind("\0", 0, at) + 1 : end]
