"""Find the files that Git keeps for a repository or a worktree, without running Git."""

import os
from pathlib import Path

from memhooks_engine.core.files import roots
from memhooks_engine.core.files.reading import decode


def is_repository(folder: str) -> bool:
    """Whether `folder` is the top of a checkout. A `.git` folder without a HEAD does not count."""
    entry = os.path.join(folder, ".git")
    return os.path.exists(entry) and (os.path.isfile(entry) or os.path.lexists(f"{entry}/HEAD"))


def in_repository(folder: str) -> bool:
    repository = roots.git_root(folder)
    return bool(repository and is_repository(repository))


def git_folder(repository: str) -> str:
    """The repository's `.git` folder, which a submodule and a linked worktree keep elsewhere."""
    return _place_named_in(repository, ".git") or os.path.join(repository, ".git")


def shared_folder(repository: str) -> str:
    """The part of `.git` that linked worktrees share."""
    folder = git_folder(repository)
    return _place_named_in(folder, "commondir") or folder


def is_nested_worktree(folder: str) -> bool:
    """Whether `folder` is a checkout that lies inside another checkout of the same repository."""
    if not roots.has_git_entry(folder):
        return False
    try:
        shared = Path(shared_folder(folder))
        return any(
            _is_same_repository(shared, Path(shared_folder(str(above))))
            for above in Path(folder).resolve().parents
            if is_repository(str(above))
        )
    except (OSError, ValueError):  # Its `.git` cannot be read, or names no path.
        return False


def _is_same_repository(shared: Path, other: Path) -> bool:
    if shared.exists():
        return other.exists() and shared.samefile(other)
    # The repository was moved, or is mounted elsewhere. It still lists the worktree by its name.
    return shared.parent.name == "worktrees" and (other / "worktrees" / shared.name).is_dir()


def exclude_file(repository: str) -> str:
    """The path of the ignore rules that belong to this clone alone."""
    return os.path.join(shared_folder(repository), "info", "exclude")


def index_file(repository: str) -> str:
    """The path of the index that Git reads, which during a commit may be a temporary one."""
    return index_being_committed(repository) or os.path.join(git_folder(repository), "index")


def index_being_committed(folder: str) -> str | None:
    """The index that `git commit` names to its hooks, if it is that of `folder`'s repository."""
    named = os.environ.get("GIT_INDEX_FILE")
    if not named or not (repository := roots.git_root(os.path.realpath(folder))):
        return None
    caller = roots.git_root(os.getcwd()) or os.getcwd()
    index = os.path.join(caller, named)
    owner = os.path.dirname(index)
    if not os.path.exists(os.path.join(owner, "HEAD")):  # A script may keep an index anywhere.
        owner = os.environ.get("GIT_DIR") or git_folder(caller)
    return index if os.path.realpath(owner) == os.path.realpath(git_folder(repository)) else None


def _place_named_in(folder: str, file: str) -> str | None:
    if not os.path.isfile(path := os.path.join(folder, file)):
        return None
    return os.path.join(folder, settings_text(path).removeprefix("gitdir:").strip())


def settings_text(path: str) -> str:
    """Read one of Git's own files, which may be a link."""
    return decode(Path(path).read_bytes())
