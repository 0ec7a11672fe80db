"""Whether a name is gone. Git is asked only when that is in doubt, and never once a name."""

import functools
import os
import posixpath
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import chain

from memhooks_engine.core import git
from memhooks_engine.core.audit.past.commits import Commit, Loss, commits_of
from memhooks_engine.core.audit.past.definitions import in_code, lost_definitions
from memhooks_engine.core.audit.past.files import LostFiles, PathIndex, is_ours
from memhooks_engine.core.audit.past.mentions import code_words
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import decode
from memhooks_engine.core.scanning.ignore import IgnoreLookup
from memhooks_engine.core.scanning.tracking import fetched_state
from memhooks_engine.hooks.reading.sources import ANY_FILE, GIT, HookSource

_BOOKKEEPING = folders.HOOK, folders.HOOK_LOCK, ".DS_Store"


class _Revision:
    """What depends on the commit alone, and so outlasts an audit. Empty where Git cannot tell."""

    def __init__(self, root: str, head: str, fetched: Hashable) -> None:
        """`fetched` only tells one revision from the next."""
        self._root, self._head = root, head

    @cached_property
    def _commits(self) -> list[Commit]:
        return commits_of(self._root, self._head)

    @cached_property
    def files(self) -> PathIndex:
        names = git.names(self._root, "ls-tree", "-r", "-z", "--name-only", self._head)
        return PathIndex(filter(is_ours, names))

    @cached_property
    def lost_files(self) -> LostFiles:
        try:
            return LostFiles(self._root, self._commits)
        except git.NotFetched:
            return LostFiles(self._root, [])

    @cached_property
    def lost_definitions(self) -> dict[str, Loss]:
        try:
            return lost_definitions(self._root, self._commits)
        except git.NotFetched:
            return {}


_revision_at = functools.lru_cache(maxsize=8)(_Revision)


class Past:
    """For one audit of one repository. If Git cannot be asked, nothing is gone."""

    def __init__(
        self, source: HookSource, ignore: IgnoreLookup, root: str, names: Sequence[str] = ()
    ) -> None:
        self._names = names  # those that will be asked about, besides what hooks hold
        self._source, self._ignore, self._root = source, ignore, root
        self._failed = not git.in_repository(root)
        self._searched: dict[str, bool] = {}

    def of_path(self, name: str, folder: str) -> Loss | None:
        """`name` starts at the root or at `folder`, or is the end of a path."""
        return self._asking(lambda: self._of_path(name, folder))

    def of_identifier(self, name: str, folder: str) -> Loss | None:
        return self._asking(lambda: self._of_identifier(name, folder))

    def of_contents(self, folder: str) -> Loss | None:
        """The loss of the last files of a folder in which only hooks are left."""
        if any(self._contents(folders.absolute(self._root, folder))):
            return None
        return self._asking(lambda: self._of_contents(folder))

    def _asking(self, question: Callable[[], Loss | None]) -> Loss | None:
        answer = None
        try:
            answer = None if self._failed else question()
        except git.GitError:
            self._failed = True
        # Git may do better the next time, unless it is a first commit that is missing.
        self._source.relies_on(ANY_FILE if self._failed and "_revision" in vars(self) else GIT)
        return answer

    @cached_property
    def _revision(self) -> _Revision:
        head = git.run(self._root, "rev-parse", "--verify", "HEAD")
        return _revision_at(self._root, decode(head).strip(), fetched_state(self._root) or object())

    @cached_property
    def _uncommitted_files(self) -> PathIndex:
        options = "-z", "--cached", "--others", "--exclude-standard"
        return PathIndex(filter(is_ours, git.names(self._root, "ls-files", *options)))

    def _has(self, name: str) -> bool:
        """A folder that holds nothing but hooks and ignored files does not count."""
        self._source.relies_on(path := folders.absolute(self._root, name))
        on_disk = any(self._contents(path)) if os.path.isdir(path) else os.path.lexists(path)
        return on_disk or self._source.tracked.is_left_out(path)

    def _contents(self, folder: str) -> Iterator[str]:
        self._source.relies_on(os.path.join(folder, folders.HOOK))  # and so on its neighbours
        try:
            with os.scandir(folder) as entries:
                for entry in sorted(entries, key=lambda e: not e.is_file()):  # A file soon ends it.
                    is_folder = entry.is_dir(follow_symlinks=False)
                    if entry.name in _BOOKKEEPING or self._ignore.ignores(entry.path, is_folder):
                        continue
                    yield from self._contents(entry.path) if is_folder else [entry.path]
        except OSError:
            yield folder  # What cannot be listed is not known to be empty.

    def _of_contents(self, folder: str) -> Loss | None:
        if self._has(folder):
            return None
        if folder in self._revision.files.ending_in(folder):
            return Loss(None)
        return self._checked(self._revision.lost_files.loss(folder))

    def _of_path(self, written: str, folder: str) -> Loss | None:
        name = posixpath.normpath(written.replace("\\", "/"))
        beside = posixpath.normpath(posixpath.join(folder, name))
        name = beside if name.startswith("../") else name
        if name.split("/")[0] in ("", ".", ".."):
            return None
        paths = [folders.absolute(self._root, each) for each in (name, beside)]
        self._source.relies_on(*paths)
        if any(map(os.path.isfile, paths)) or (os.path.isdir(paths[0]) and self._has(name)):
            return None
        committed = self._revision.files.ending_in(name)
        if present := list(filter(self._has, committed)):
            # A whole path is gone even if a longer one ends in it, as after a move into `src`.
            is_whole = "/" in name and name not in present and beside not in present
            is_gone = is_whole and not self._has(name)
            return self._checked(self._revision.lost_files.loss(name)) if is_gone else None
        lost = self._revision.lost_files
        known = {path: loss for path in lost.index.ending_in(name) if (loss := lost.loss(path))}
        known |= dict.fromkeys(committed, Loss(None))
        if not known:
            return None
        self._source.relies_on(ANY_FILE)
        if any(map(self._has, self._uncommitted_files.ending_in(name))):
            return None
        path = min(known, key=lambda path: (path != beside, path != name, known[path].age))
        if self._ignore.ignores(folders.absolute(self._root, path), "." not in name[1:]):
            return None  # It left Git, but not people's disks.
        return self._checked(known[path])

    def _checked(self, loss: Loss | None) -> Loss | None:
        if loss and loss.new_name and not self._has(loss.new_name):
            return loss._replace(new_name="", may_be_renamed=True)
        return loss

    def _of_identifier(self, name: str, folder: str) -> Loss | None:
        trail = self._renamings(name)
        if not trail:  # It may be a module's name.
            loss = self._of_path(name, folder) if "_" in name or name[0].isupper() else None
            if not loss or self._is_in_code(name):
                return None
            stem = os.path.splitext(loss.new_name.rpartition("/")[2])[0]
            return loss._replace(new_name=stem)
        if self._is_in_code(name) or self._revision.files.ending_in(name):
            return None
        for loss in trail:
            if loss.new_name and self._is_in_code(loss.new_name):
                return trail[0]._replace(new_name=loss.new_name)
        return trail[-1]._replace(new_name="")

    def _renamings(self, name: str) -> list[Loss]:
        """Its loss, and that of each name that it had afterwards."""
        lost, trail = self._revision.lost_definitions, list[Loss]()
        while (loss := lost.get(name)) and (not trail or loss.age < trail[-1].age):
            trail.append(loss)
            name = loss.new_name
        return trail

    def _is_in_code(self, name: str) -> bool:
        """The first search takes in every name in doubt that any hook holds."""
        self._source.relies_on(ANY_FILE)
        if name not in self._searched:
            names = {name} if self._searched else {name, *self._names_in_doubt()}
            names |= {loss.new_name for each in names for loss in self._renamings(each)} - {""}
            sparse = self._source.tracked.is_sparse(os.path.join(self._root, folders.HOOK))
            found = in_code(self._root, names, sparse)
            self._searched |= {each: each in found for each in names}
        return self._searched[name]

    def _names_in_doubt(self) -> Iterator[str]:
        revision = self._revision
        texts = (self._source.text(folder) or "" for folder in self._source.hook_folders())
        for word in {*chain.from_iterable(map(code_words, texts)), *self._names}:
            paths = revision.lost_files.index.ending_in(word) or revision.files.ending_in(word)
            if paths or word in revision.lost_definitions:
                yield word
