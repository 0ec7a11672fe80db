"""A small project to try the workbench on."""

import contextlib
import os
import re
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from memhooks_engine.storage import git
from memhooks_engine.storage.scratch import scratch_folder

NAME = "tidewater"


def demo_files() -> dict[str, str]:
    """They are kept in one text file, so that no tool takes them for this project's own hooks."""
    archive = resources.files(__name__).joinpath("repository.txt").read_text("utf-8")
    parts = re.split(r"^=== (.+)\n", archive, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


@contextlib.contextmanager
def demo_repository() -> Iterator[Path]:
    with scratch_folder({f"{NAME}/{name}": text for name, text in demo_files().items()}) as folder:
        # Nothing of the demo may outlast it, and nothing outside may shape it.
        os.environ["MEMHOOKS_STATE_DIR"] = str(folder / "state")
        os.environ["MNEMONIC_ROOT"] = str(folder / "memories")
        os.environ["MEMHOOKS_ROOT"] = root = str(folder / NAME)
        with contextlib.suppress(git.GitError):  # All but the plan diff works without Git.
            settings = ["user.name=Demo", "user.email=demo@example.invalid", "commit.gpgsign=false"]
            settings += ["core.autocrlf=false", f"core.attributesFile={os.devnull}"]
            options = [part for setting in settings for part in ("-c", setting)]
            git.run(root, "init", "--quiet", "--template=")
            git.run(root, *options, "add", "--all", "--force")
            git.run(root, *options, "commit", "--quiet", "--message", "Start")
        yield Path(root)
