"""Decide which two commits to compare, from what was typed or from the default branch."""

from collections.abc import Callable
from typing import NamedTuple

from memhooks_engine.core import git
from memhooks_engine.core.display import counted
from memhooks_engine.core.files.reading import decode
from memhooks_engine.hooks.reading.revisions import head_commit

# Stands for "since the merge base with the default branch". No Git name holds a space.
THIS_BRANCH = "this branch"
_USUAL_DEFAULTS = ("main", "master")
_LOCAL = "refs/heads/"
_REMOTE = "refs/remotes/"


class RangeNote(NamedTuple):
    """A sentence about the comparison. Its names come from the repository, so they get quoted."""

    template: str
    names: tuple[str, ...]

    def words(self, quote: Callable[[str], str] = "`{}`".format) -> str:
        return self.template.format(*map(quote, self.names))


class RevisionRange(NamedTuple):
    """The two revisions to compare."""

    old: str
    new: str | None  # None for the working tree
    note: RangeNote | None = None


def resolve_range(root: str, revisions: str) -> RevisionRange:
    """The commits of `REV`, `A..B`, `A...B` or `THIS_BRANCH`. Raises GitError with the cause."""
    git.top_level(root)  # It explains a missing repository.
    if revisions == THIS_BRANCH:
        return _since_default_branch(root)
    dots = "..." if "..." in revisions else ".."
    old_name, is_range, new_name = revisions.partition(dots)
    if is_range:
        old_name = old_name or "HEAD"
    old = _commit(root, old_name)
    if not is_range:
        return RevisionRange(old, None, _moved_on_note(root, old_name, old, ""))
    new = _commit(root, new_name or "HEAD")
    if dots == "..":
        return RevisionRange(old, new, _moved_on_note(root, old_name, old, new_name))
    if base := _merge_base(root, old, new):
        return RevisionRange(base, new)
    raise git.GitError(f"the two revisions share no history{_shallow_hint(root)}")


def _since_default_branch(root: str) -> RevisionRange:
    head = _commit(root, "HEAD")
    refs = _default_branch(root)
    current = _output(root, "symbolic-ref", "--quiet", "HEAD")
    if refs == [current]:
        template = "You are on {}, the default branch: only uncommitted changes are compared."
        return RevisionRange(head, None, RangeNote(template, (_short(current),)))
    # Either the local branch or the remote one may be behind; Git picks the later fork point.
    others = [ref for ref in refs if ref != current]
    name = _short(others[0])
    base = _merge_base(root, head, *others)
    if not base:
        raise git.GitError(f"this branch shares no history with `{name}`{_shallow_hint(root)}")
    note = RangeNote("Compared with {}, the merge base with {}.", (base[:7], name))
    return RevisionRange(base, None, note)


def _default_branch(root: str) -> list[str]:
    """The full names of the default branch: on the remote, locally, or both."""
    listing = _output(root, "for-each-ref", "--format=%(refname) %(symref)", _LOCAL, _REMOTE)
    targets = {}
    for line in listing.split("\n"):
        ref, _, target = line.partition(" ")
        targets[ref] = target
    remotes = _output(root, "remote").split()
    remote = remotes[0] if len(remotes) == 1 else "origin"
    prefix = f"{_REMOTE}{remote}/"

    announced = targets.get(f"{prefix}HEAD", "").removeprefix(prefix)
    configured = _output(root, "config", "--get", "init.defaultBranch")
    for name in (announced, *_USUAL_DEFAULTS, configured):
        if refs := [ref for ref in (prefix + name, _LOCAL + name) if ref in targets]:
            return refs
    if len(targets) == 1 and not remotes:
        return list(targets)
    hint = "name a revision to compare with"
    if remotes:
        hint += f", or fetch that branch and run `git remote set-head {remote} --auto`"
    raise git.GitError(f"cannot tell which branch is the default; {hint}")


def _moved_on_note(root: str, old_name: str, old: str, new_name: str) -> RangeNote | None:
    """Warn if the old side has commits that the new side lacks, since they show as undone."""
    new = _commit(root, new_name) if new_name else head_commit(root)
    ahead = int(_output(root, "rev-list", "--count", f"{new}..{old}", "--")) if new else 0
    if not ahead:
        return None
    names = (old_name, new_name or "HEAD", f"memhooks diff {old_name}...{new_name}")
    if git.is_shallow(root):
        state = "{} may have moved on, with commits that {} lacks (this clone is shallow)"
    else:
        state = f"{{}} has moved on by {counted(ahead, 'commit')} that {{}} lacks"
    advice = "; what changed there shows here in reverse. {} compares from the merge base."
    return RangeNote(state + advice, names)


def suggestions(root: str) -> list[tuple[str, str]]:
    """Revisions worth comparing with, each with a description. The first is the default."""
    found = [("HEAD", "the last commit")]
    try:
        note = _since_default_branch(root).note
    except git.GitError:  # The other revisions are still worth offering.
        note = None
    if note:
        found.insert(0, (THIS_BRANCH, note.words(str)))
    newest_first = "--count=50", "--sort=-committerdate"
    described = "--format=%(refname:short) last commit: %(subject)"
    named = _output(root, "for-each-ref", *newest_first, described)
    recent = _output(root, "log", "--max-count=30", "--format=%h commit: %s")
    for line in filter(None, f"{named}\n{recent}".split("\n")):
        name, _, subject = line.partition(" ")
        found.append((name, subject))
    return found


def _commit(root: str, name: str) -> str:
    query = "rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{commit}}"
    if found := _output(root, *query):
        return found
    if not _output(root, "rev-list", "--all", "--max-count=1"):
        raise git.GitError("the repository has no commits yet, so there is nothing to compare with")
    if name == "HEAD":
        raise git.GitError("this branch has no commits yet; name a revision to compare with")
    raise git.GitError(f"`{name}` is not a revision{_shallow_hint(root)}")


def _merge_base(root: str, *commits: str) -> str:
    """The merge base of commits; empty if they share no history."""
    return _output(root, "merge-base", *commits)


def _output(root: str, *arguments: str) -> str:
    """What Git prints. These commands exit with 1, and print nothing, when they find nothing."""
    return decode(git.run(root, *arguments, highest_status=1)).strip()


def _short(ref: str) -> str:
    return ref.removeprefix(_LOCAL).removeprefix(_REMOTE)


def _shallow_hint(root: str) -> str:
    if git.is_shallow(root):
        return "; this clone is shallow, and `git fetch --unshallow` gets the rest"
    return ""
