"""What commits took away. A commit never changes, so each is read once and then cached."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias, cast

from memhooks_engine.core import git
from memhooks_engine.core.cache import database
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files.reading import decode

MAX_COMMITS = 10_000
FOREIGN_FOLDERS = ("node_modules", "vendor", "_vendor", "third_party", "site-packages")

Losses: TypeAlias = dict[str, str]  # each name that a commit took away, with its new one or ""
Reader: TypeAlias = Callable[[str, bytes], Iterable[tuple[str, Losses]]]


class Commit(NamedTuple):
    id: str
    date: str
    subject: str

    def __str__(self) -> str:
        return f"{self.id[:7]} ({self.date}, {quoted(self.subject)})"


class Loss(NamedTuple):
    commit: Commit | None  # None until it is committed
    new_name: str = ""
    age: int = 0  # in commits
    may_be_renamed: bool = False  # a partial clone lacks the contents that would tell

    def told(self, name: str) -> str:
        if self.commit is None:
            return f"{quoted(name)} is gone, by a change that is not committed yet"
        if self.new_name:
            return f"{quoted(name)} is now {quoted(self.new_name)}, renamed in {self.commit}"
        fate = "removed or renamed" if self.may_be_renamed else "removed"
        return f"{quoted(name)} was {fate} in {self.commit}"


def commits_of(root: str, head: str) -> list[Commit]:
    """Newest first. Merges repeat what others did, and a shallow clone's first has no parent."""
    options = "--min-parents=1", "--max-parents=1", "--date-order", f"--max-count={MAX_COMMITS}"
    listing = decode(git.run(root, "rev-list", *options, "--format=%H %cs %s", head, "--"))
    return [Commit(*line.split(" ", 2)) for line in listing.split("\n")[1::2]]


def losses(root: str, commits: list[Commit], read: Reader) -> Iterator[tuple[str, Loss]]:
    """Newest first. `read` is given the commits that it has not seen, one a line."""
    section = f"history{read.__name__}"
    known = cast("dict[str, Losses]", database.load(root, section) or {})
    if unseen := [commit.id for commit in commits if commit.id not in known]:
        known |= {commit: {} for commit in unseen}
        known.update(read(root, "\n".join([*unseen, ""]).encode()))
        database.save(root, section, known)
    for age, commit in enumerate(commits):
        for name, new_name in known[commit.id].items():
            yield name, Loss(commit, new_name, age)
