"""Tell whether a path or a name in code is gone from a repository, and how it went.

The code is searched for all names at once, and history is read only for those that it lacks.
"""

import functools
import os
import posixpath
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property

from memhooks_engine.core import git
from memhooks_engine.core.audit.past.commits import MAX_COMMITS, CommitLog, Loss
from memhooks_engine.core.audit.past.definitions import LostDefinitions, in_code
from memhooks_engine.core.audit.past.files import LostFiles, PathIndex, is_ours
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import decode
from memhooks_engine.core.scanning.ignore import IgnoreLookup
from memhooks_engine.core.scanning.tracking import Tracked, fetched_state

_BOOKKEEPING = folders.HOOK, folders.HOOK_LOCK, ".DS_Store"
_NO_REPOSITORY = "this is not a Git repository"
_SHALLOW = "this clone is shallow; `git fetch --unshallow` gets the rest of its history"
_TOO_LONG = f"only the last {MAX_COMMITS:,} commits are read"


def incomplete_history(code: str, gap: str) -> str:
    """The line with which an audit says that the rule `code` met one of `Past.take_gaps`."""
    return f"names were not all looked up in Git's history ({code}): {gap}"


class _History:
    """What depends on one commit and its ancestors alone, and so outlasts an audit."""

    def __init__(self, root: str, head: str, replacements: str, fetched: Hashable) -> None:
        """`fetched` only tells the history from that before a fetch."""
        self._root = root
        self._head = head
        self.log = CommitLog(root, head, replacements)
        self.why_cut_short = _TOO_LONG if self.log.is_cut_short else ""
        if git.is_shallow(root):
            self.why_cut_short = _SHALLOW

    @cached_property
    def files(self) -> PathIndex:
        names = git.records(self._root, "ls-tree", "-r", "-z", "--name-only", self._head)
        return PathIndex(filter(is_ours, names))

    @cached_property
    def lost_files(self) -> LostFiles:
        return LostFiles(self.log)

    @cached_property
    def lost_definitions(self) -> LostDefinitions:
        return LostDefinitions(self.log, self.lost_files.changed_paths)


_history_at = functools.lru_cache(maxsize=8)(_History)


class _NoCommits(Exception):
    """The repository has no history yet, so nothing can be gone."""


class Past:
    """Answers for one repository while its files stay as they are.

    A question that Git's history cannot settle is answered with None, and `take_gaps` says why.
    """

    def __init__(
        self,
        root: str,
        tracked: Tracked,
        ignore: IgnoreLookup,
        expected_names: Callable[[], Iterable[str]],
    ) -> None:
        """`expected_names` gives the names in code that will be asked about, for one search."""
        self._root = root
        self._tracked = tracked
        self._ignore = ignore
        self._expected_names = expected_names
        self._is_in_code: dict[str, bool] = {}
        self._failure = "" if git.in_repository(root) else _NO_REPOSITORY
        self._gaps_of_question: list[str] = []
        self._gaps: list[str] = []

    def loss_of_path(self, name: str, folder: str) -> Loss | None:
        """`name` starts at the root or at `folder`, or is the end of a path."""
        return self._answer(lambda: self._loss_of_path(name, folder))

    def loss_of_identifier(self, name: str, folder: str) -> Loss | None:
        """`name` is a name in code or a module's, mentioned in `folder`."""
        return self._answer(lambda: self._loss_of_identifier(name, folder))

    def loss_of_contents(self, folder: str) -> Loss | None:
        """The loss of the last files of a folder in which only hooks are left."""
        if any(self._contents(folders.absolute(self._root, folder))):
            return None
        return self._answer(lambda: self._loss_of_contents(folder))

    def take_gaps(self) -> list[str]:
        """Why questions since the last call could not be settled."""
        gaps = list(dict.fromkeys(filter(None, self._gaps)))
        self._gaps = []
        return gaps

    def _answer(self, question: Callable[[], Loss | None]) -> Loss | None:
        self._gaps_of_question = []
        try:
            loss = question()
        except _NoCommits:
            return None
        except git.GitError as error:
            self._failure = self._failure or git.cannot_ask(error)
            self._gaps.append(self._failure)
            return None
        if loss is None:
            self._gaps += self._gaps_of_question
        return loss

    @cached_property
    def _history(self) -> _History:
        if self._failure:
            raise git.GitError(self._failure)
        # It prints nothing for HEAD before the first commit.
        head = git.run(self._root, "rev-list", "--ignore-missing", "-1", "HEAD", "--")
        if not head:
            raise _NoCommits
        replacements = decode(git.run(self._root, "for-each-ref", "refs/replace"))
        key = self._root, decode(head).strip(), replacements, fetched_state(self._root) or object()
        if not _history_at(*key).log.is_current():
            _history_at.cache_clear()
        return _history_at(*key)

    def _lost_files(self) -> LostFiles:
        lost = self._history.lost_files
        self._gaps_of_question += self._history.why_cut_short, lost.why_incomplete
        return lost

    @cached_property
    def _present_files(self) -> PathIndex:
        """The repository's files, with those that are not committed yet."""
        options = "-z", "--cached", "--others", "--exclude-standard"
        return PathIndex(filter(is_ours, git.records(self._root, "ls-files", *options)))

    def _has(self, name: str) -> bool:
        """Whether a path is there. A folder of nothing but hooks and ignored files is not."""
        path = folders.absolute(self._root, name)
        on_disk = any(self._contents(path)) if os.path.isdir(path) else os.path.lexists(path)
        return on_disk or self._tracked.is_left_out(path)

    def _contents(self, folder: str) -> Iterator[str]:
        """The files below `folder`, but for hooks and ignored files."""
        try:
            with os.scandir(folder) as entries:
                # Files come first, since callers stop at the first one.
                for entry in sorted(entries, key=lambda entry: not entry.is_file()):
                    is_folder = entry.is_dir(follow_symlinks=False)
                    if entry.name in _BOOKKEEPING or self._ignore.ignores(entry.path, is_folder):
                        continue
                    yield from self._contents(entry.path) if is_folder else [entry.path]
        except OSError:
            yield folder  # What cannot be listed is not known to be empty.

    def _loss_of_contents(self, folder: str) -> Loss | None:
        if self._has(folder):
            return None
        if folder in self._history.files.ending_in(folder):
            return Loss(None)
        return self._with_new_name_checked(self._lost_files().loss(folder))

    def _loss_of_path(self, written: str, folder: str) -> Loss | None:
        name = posixpath.normpath(written.replace("\\", "/"))
        from_folder = posixpath.normpath(posixpath.join(folder, name))
        if name.startswith("../"):
            name = from_folder
        if name.split("/")[0] in ("", ".", ".."):
            return None
        paths = [folders.absolute(self._root, each) for each in (name, from_folder)]
        if any(map(os.path.isfile, paths)) or (os.path.isdir(paths[0]) and self._has(name)):
            return None

        committed = self._history.files.ending_in(name)
        if present := list(filter(self._has, committed)):
            # A whole path is gone even if a longer one ends in it, as after a move into `src`.
            is_whole = "/" in name and name not in present and from_folder not in present
            if not is_whole or self._has(name):
                return None
            return self._with_new_name_checked(self._lost_files().loss(name))

        lost = self._lost_files()
        losses = {path: loss for path in lost.index.ending_in(name) if (loss := lost.loss(path))}
        losses |= dict.fromkeys(committed, Loss(None))
        if not losses or any(map(self._has, self._present_files.ending_in(name))):
            return None
        path = min(losses, key=lambda path: (path != from_folder, path != name, losses[path].age))
        if self._ignore.ignores(folders.absolute(self._root, path), "." not in name[1:]):
            return None  # It left Git, but not people's disks.
        return self._with_new_name_checked(losses[path])

    def _with_new_name_checked(self, loss: Loss | None) -> Loss | None:
        """`loss`, without its new path if that is gone too."""
        if loss and loss.new_name and not self._has(loss.new_name):
            return loss._replace(new_name="", may_be_renamed=True)
        return loss

    def _loss_of_identifier(self, name: str, folder: str) -> Loss | None:
        # Most names are still there, which is far quicker to tell than what history holds.
        if name.isidentifier() and self._code_has(name):
            return None
        modules = self._history.files.ending_in(name)
        if any(map(self._has, modules)):
            return None
        lost = self._history.lost_definitions
        was_defined = lost.search(name)
        self._gaps_of_question += self._history.why_cut_short, lost.why_incomplete
        if not was_defined:
            return self._loss_of_module(name, folder)
        if modules or self._code_has(name):
            return None
        trail = lost.trails([name])[name]
        for loss in trail:
            if loss.new_name and self._code_has(loss.new_name):
                return trail[0]._replace(new_name=loss.new_name)
        return trail[-1]._replace(new_name="")

    def _loss_of_module(self, name: str, folder: str) -> Loss | None:
        loss = self._loss_of_path(name, folder) if "_" in name or name[0].isupper() else None
        if not loss or self._code_has(name):
            return None
        new_name = os.path.splitext(posixpath.basename(loss.new_name))[0]
        return loss._replace(new_name=new_name)

    def _code_has(self, name: str) -> bool:
        """Whether the code holds `name` today. A search takes in the names that may come next."""
        if name not in self._is_in_code:
            if self._failure:
                raise git.GitError(self._failure)
            names = {name, *self._likely_names()} - self._is_in_code.keys()
            sparse = self._tracked.is_sparse(os.path.join(self._root, folders.HOOK))
            found = in_code(self._root, names, sparse)
            self._is_in_code |= {each: each in found for each in names}
        return self._is_in_code[name]

    def _likely_names(self) -> Iterable[str]:
        """At first all that are expected; then the new names of those that the code lacks."""
        if not self._is_in_code:
            return filter(str.isidentifier, self._expected_names())
        lacking = [name for name, is_there in self._is_in_code.items() if not is_there]
        trails = self._history.lost_definitions.trails(lacking).values()
        return [loss.new_name for trail in trails for loss in trail if loss.new_name]
