"""A small project to try the workbench on."""

import contextlib
import os
import re
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from memhooks_engine.core import git
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.files.scratch import scratch_folder
from memhooks_engine.core.settings import turn_cache_off
from memhooks_engine.hooks.pruning.proposal_format import read_proposal
from memhooks_engine.hooks.pruning.proposals import leave_proposal
from memhooks_engine.hooks.reading.sources import WorkingTree

NAME = "tidewater"
_SIGNATURE = "Demo <demo@example.invalid> 1783328400 +0000"


def demo_files() -> dict[str, str]:
    """The demo's files by name.

    They are kept in one text file, so that no tool takes them for this project's own hooks.
    """
    archive = resources.files(__name__).joinpath("repository.txt").read_text("utf-8")
    parts = re.split(r"^=== (.+)\n", archive, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@contextlib.contextmanager
def demo_repository() -> Iterator[Path]:
    with scratch_folder({f"{NAME}/{name}": text for name, text in demo_files().items()}) as folder:
        start_demo(folder / NAME)
        yield folder / NAME


def start_demo(root: Path) -> None:
    """Make the demo's files in `root` a repository, and the one that this process works on."""
    # Nothing of the demo may outlast it, and nothing outside may shape it.
    os.environ["MEMHOOKS_STATE_DIR"] = str(root.parent / "state")
    os.environ["MNEMONIC_ROOT"] = str(root.parent / "memories")
    os.environ["MEMHOOKS_ROOT"] = str(root)
    turn_cache_off()
    with contextlib.suppress(git.GitError):  # All but the plan diff works without Git.
        _make_history(root)
    leave_demo_proposal(root)


def leave_demo_proposal(root: Path) -> None:
    """Leave what an agent would propose for the demo's cues."""
    tree = WorkingTree(locate(root))
    tree.discover()
    data = resources.files(__name__).joinpath("proposal.json").read_bytes()
    leave_proposal(tree, read_proposal(tree, data))


def _make_history(root: Path) -> None:
    """Two commits, of which the second renames a file that a cue still names."""
    options = ("--quiet", "--template=", "--initial-branch=main", "--object-format=sha1")
    git.run(str(root), "init", *options)
    now = root / "backend/bookings/holds.py"
    before = root / "backend/bookings/deck_locks.py"
    now.rename(before)
    try:
        first = _commit_all(str(root), "Start")
    finally:
        before.rename(now)
    _commit_all(str(root), "Call a locked deck space a hold", first)


def _commit_all(root: str, subject: str, parent: str = "") -> str:
    """The commit is spelled out, so that its date and id are the same everywhere."""
    settings = ("-c", "core.autocrlf=false", "-c", f"core.attributesFile={os.devnull}")
    git.run(root, *settings, "add", "--all", "--force")
    tree = git.run(root, "write-tree").decode()
    parents = f"parent {parent}\n" if parent else ""
    text = f"tree {tree}{parents}author {_SIGNATURE}\ncommitter {_SIGNATURE}\n\n{subject}\n"
    commit = git.run(root, "hash-object", "-t", "commit", "-w", "--stdin", stdin=text.encode())
    git.run(root, "update-ref", "HEAD", name := commit.decode().strip())
    return name
