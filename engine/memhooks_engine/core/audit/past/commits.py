"""Read what the commits before HEAD took away, and cache it.

Git shows a commit differently when attributes, `diff` settings or replacement objects change.
The cache records what Git says of those, and is dropped when Git says something else.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from memhooks_engine.core import git
from memhooks_engine.core.cache import sections
from memhooks_engine.core.display import counted, quoted
from memhooks_engine.core.files.reading import decode, encode

MAX_COMMITS = 10_000
FOREIGN_FOLDERS = ("node_modules", "vendor", "_vendor", "third_party", "site-packages")
_MAX_UNREADABLE = 20  # commits; with more, the rest of the history is given up too
_CACHE_SECTION = "commits"


class Commit(NamedTuple):
    """A commit, as a finding names it."""

    id: str
    parent: str
    date: str
    subject: str

    def __str__(self) -> str:
        return f"{self.id[:7]} ({self.date}, {quoted(self.subject)})"


class Loss(NamedTuple):
    """How a file, a folder or a name in code went."""

    commit: Commit | None  # None until it is committed
    new_name: str = ""
    age: int = 0  # in commits
    may_be_renamed: bool = False  # Git lacks the contents that would tell

    def describe(self, name: str) -> str:
        if self.commit is None:
            return f"{quoted(name)} is gone, by a change that is not committed yet"
        if self.new_name:
            return f"{quoted(name)} is now {quoted(self.new_name)}, renamed in {self.commit}"
        fate = "removed or renamed" if self.may_be_renamed else "removed"
        return f"{quoted(name)} was {fate} in {self.commit}"


Losses: TypeAlias = dict[str, str]  # each name that a commit took away, with its new one or ""

# Gives the id and the losses of each of the commits, in their order. It may raise GitError.
Reader: TypeAlias = Callable[[list[Commit]], Iterable[tuple[str, Losses]]]


class Reading(NamedTuple):
    """The result of reading commits."""

    losses: list[tuple[str, Loss]]  # newest first
    unread: list[Commit]
    why_unread: str


class _Cached(NamedTuple):
    settings: bytes  # see `CommitLog._settings`
    paths: set[str]  # of the files that the commits changed
    tables: dict[str, dict[tuple[str, str], Losses]]  # by a commit's id and its parent's


class CommitLog:
    """The latest commits up to `head`. Merges are left out, as they repeat what others did."""

    def __init__(self, root: str, head: str, replacements: str) -> None:
        """`replacements` names the objects that `git replace` has put in place of others."""
        self.root = root
        options = "--min-parents=1", "--max-parents=1", f"--max-count={MAX_COMMITS + 1}"
        listing = git.run(
            root, "rev-list", *options, "--date-order", "--format=%H %P %cs %s", head, "--"
        )
        lines = decode(listing).split("\n")[1::2]
        self.commits = [Commit(*line.split(" ", 3)) for line in lines[:MAX_COMMITS]]
        self.is_cut_short = len(lines) > MAX_COMMITS
        self._version = git.run(root, "version") + encode(replacements)
        cached = sections.load(root, _CACHE_SECTION)
        self._cached = cached if isinstance(cached, _Cached) else _Cached(b"", set(), {})
        if not self.is_current():
            self._cached = _Cached(b"", set(), {})

    @property
    def changed_paths(self) -> set[str]:
        """The files that the commits read so far changed. Readers add to it."""
        return self._cached.paths

    def is_current(self) -> bool:
        """Whether Git would still show the commits as it did when they were read."""
        return not self._cached.tables or self._cached.settings == self._settings()

    def _settings(self) -> bytes:
        """Git's own account of all that shapes its diffs of `changed_paths`."""
        config = git.run(self.root, "config", "--get-regexp", r"^diff\.", highest_status=1)
        paths = encode("".join(f"{path}\0" for path in sorted(self.changed_paths)))
        attributes = git.run(self.root, "check-attr", "-z", "--stdin", "--all", stdin=paths)
        return b"\0".join([self._version, config, attributes])

    def read(
        self, table: str, reader: Reader, commits: list[Commit], until: str | None = None
    ) -> Reading:
        """The losses of `commits`. Only those that the cache's `table` lacks go to `reader`.

        Reading may stop once the latest loss of the name `until` is known. The result then has
        the losses down to the first commit that was left unread.
        """
        known = self._cached.tables.get(table, {})
        unseen = [commit for commit in commits if (commit.id, commit.parent) not in known]
        needed = set()
        for commit in commits:
            cached = known.get((commit.id, commit.parent))
            if cached is None:
                needed.add(commit.id)
            elif until in cached:
                break

        def is_last(commit_id: str, losses: Losses) -> bool:
            needed.discard(commit_id)
            return until is not None and (until in losses or not needed)

        found, error = _read_around_damage(reader, unseen if needed else [], is_last)
        if found:
            known |= {(c.id, c.parent): found[c.id] for c in unseen if c.id in found}
            self._cached.tables[table] = known
            self._cached = self._cached._replace(settings=self._settings())
            sections.save(self.root, _CACHE_SECTION, self._cached)
        unread = [commit for commit in unseen if commit.id not in found]
        if unread and not error:
            commits = commits[: commits.index(unread[0])]
        ages = {commit.id: age for age, commit in enumerate(self.commits)}
        losses = [
            (name, Loss(commit, new_name, ages[commit.id]))
            for commit in commits
            for name, new_name in known.get((commit.id, commit.parent), {}).items()
        ]
        return Reading(losses, unread, _why_unread(unread, error))


def _read_around_damage(
    reader: Reader, commits: list[Commit], is_last: Callable[[str, Losses], bool]
) -> tuple[dict[str, Losses], git.GitError | None]:
    """Read every commit that can be read. Returns their losses, and the last error if any.

    It stops at the commit that `is_last`, unless it has met damage, which it would meet again.
    """
    found: dict[str, Losses] = {}
    error = None
    unreadable = 0
    batches = [commits] if commits else []
    while batches and unreadable < _MAX_UNREADABLE:
        batch = batches.pop(0)
        try:
            for commit_id, losses in reader(batch):
                found[commit_id] = losses
                if not error and is_last(commit_id, losses):
                    return found, None
        except git.NotFetched as not_fetched:
            return found, not_fetched  # Older commits would lack their contents too.
        except git.GitError as failure:
            error = failure
            rest = [commit for commit in batch if commit.id not in found]
            if len(batch) == 1:
                unreadable += 1
            else:
                # Git stops at the damaged commit, which is one of the next two.
                batches[:0] = filter(None, (rest[:1], rest[1:2], rest[2:]))
    return found, error


def _why_unread(unread: list[Commit], error: git.GitError | None) -> str:
    if not (unread and error):
        return ""
    reason = str(error).removeprefix("git: ")
    return f"Git could not read {counted(len(unread), 'commit')} ({reason})"


def diff_tree_input(commits: list[Commit]) -> bytes:
    """The standard input with which `git diff-tree --stdin` compares each with its parent."""
    return "".join(f"{commit.id} {commit.parent}\n" for commit in commits).encode()
