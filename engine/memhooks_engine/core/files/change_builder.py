"""Stacking steps, each on any number of files, into one change."""

from collections.abc import Iterable, Mapping

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change, ExpectedContent, FileChange, Precondition


class ChangeBuilder:
    """Collects steps, each prepared on the files as the steps before it leave them."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._steps: dict[str, list[FileChange]] = {}

    def add(self, *files: FileChange) -> None:
        """Add one step, such as the files of another change. A refused step leaves no trace."""
        for file in files:
            if file.name in self._steps and self._steps[file.name][-1].after != file.before:
                raise EditError(f"two edits of {file.name} cannot be made together")
        for file in files:
            self._steps.setdefault(file.name, []).append(file)

    def build(self, title: str, notes: Iterable[str] = ()) -> Change:
        return Change(self.root, title, self.files(), tuple(notes))

    def files(self) -> tuple[FileChange, ...]:
        """The files that end up changed, in the order of writing.

        A file that gains a text comes before the one that gives it up, so a crash between the
        two leaves the text twice and never loses it.
        """
        files = {name: _joined(steps) for name, steps in self._steps.items()}
        awaited = {name: self._awaited(file) for name, file in files.items()}
        takers: dict[str, list[str]] = {}
        for file in files.values():
            for giver in file.takes_from:
                takers.setdefault(giver, []).append(file.name)
        for name in [name for name, file in files.items() if file.before == file.after]:
            _bypass(files.pop(name), files, takers)
        names = sorted(files, key=lambda name: (folders.tree_order(folders.parent(name)), name))
        # Where the two orders disagree, the second wins: it is the one that guards text.
        names = _each_after(_each_after(names, awaited), takers)
        return tuple(self._on_disk(files[name]) for name in names)

    def _awaited(self, file: FileChange) -> list[str]:
        """The files that `file` relies on as an earlier step leaves them, not as they are."""
        return [
            steps[0].name
            for precondition in file.relies_on
            if (steps := self._steps.get(precondition.file))
            and not precondition.fits(steps[0].before)
        ]

    def _on_disk(self, file: FileChange) -> FileChange:
        """Restate preconditions on an earlier step's result in terms of the files on disk."""
        if not any(precondition.file in self._steps for precondition in file.relies_on):
            return file
        preconditions = (
            ExpectedContent(each.file, steps[0].before)
            if (steps := self._steps.get(each.file))
            else each
            for each in file.relies_on
        )
        return file._replace(relies_on=tuple(dict.fromkeys(preconditions)))


def _joined(steps: list[FileChange]) -> FileChange:
    """All steps on one file as one."""
    return steps[0]._replace(
        after=steps[-1].after,
        relies_on=tuple(dict.fromkeys(each for step in steps for each in step.relies_on)),
        takes_from=tuple(dict.fromkeys(giver for step in steps for giver in step.takes_from)),
    )


def _bypass(idle: FileChange, files: dict[str, FileChange], takers: dict[str, list[str]]) -> None:
    """Take a file that ends as it began out of the change.

    It already had what it was given, or passed that on. So the files around it rely on it staying
    as it is, and those that took from it now take from its givers.
    """
    givers = [name for name in idle.takes_from if name in files]
    heirs = [name for name in takers.get(idle.name, ()) if name in files]
    preconditions: tuple[Precondition, ...] = (
        ExpectedContent(idle.name, idle.before),
        *idle.relies_on,
    )
    for name in (*givers, *heirs):
        files[name] = files[name]._replace(relies_on=files[name].relies_on + preconditions)
    for name in heirs:
        sources = dict.fromkeys((*files[name].takes_from, *givers))
        kept = (giver for giver in sources if giver not in (name, idle.name))
        files[name] = files[name]._replace(takes_from=tuple(kept))
    for name in givers:
        takers[name] += heirs


def _each_after(names: list[str], earlier: Mapping[str, list[str]]) -> list[str]:
    """Sort `names` so that each follows those listed as `earlier` than it. Cycles are cut."""
    if not any(earlier.values()):
        return names
    ordered = []
    unseen = set(names)
    stack = [(name, False) for name in reversed(names)]
    while stack:
        name, ready = stack.pop()
        if ready:
            ordered.append(name)
        elif name in unseen:
            unseen.remove(name)
            stack.append((name, True))
            stack += [(first, False) for first in reversed(earlier.get(name, ()))]
    return ordered
