"""A real Git repository to test in."""

import json
import subprocess
import sys
from pathlib import Path

from memhooks_engine.core.files.roots import locate
from memhooks_engine.hooks.reading.sources import WorkingTree

BIN = Path(sys.executable).parent
HEADER = "---\nschema: memhooks/v2\n"


def hook_text(yaml="", body=""):
    return f"{HEADER}{yaml}---\n{body}"


def cues(*entries):
    return "recall_queries:\n" + "".join(f"  - {entry}\n" for entry in entries)


class Repository:
    def __init__(self, path, git=True):
        path.mkdir(parents=True, exist_ok=True)
        self.path = path.resolve()
        self.root = str(self.path)
        if git:
            self.git("init", "-q", "-b", "main")

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        done = subprocess.run(
            ["git", *identity, *arguments], cwd=self.path, check=True, capture_output=True
        )
        return done.stdout.decode()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "step")

    def write(self, name, content=""):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def hook(self, folder, yaml="", body=""):
        return self.write(f"{folder}/MEMHOOKS.md", hook_text(yaml, body))

    def text(self, folder="."):
        return (self.path / folder / "MEMHOOKS.md").read_bytes().decode()

    def snapshot(self):
        """The bytes of every file but Git's own and the locks."""
        return {
            path.relative_to(self.path).as_posix(): path.read_bytes()
            for path in self.path.rglob("*")
            if path.is_file() and ".git" not in path.parts and path.suffix != ".lock"
        }

    def tree(self):
        tree = WorkingTree(locate(self.path))
        tree.discover()
        return tree

    def run(self, *arguments, stdin="", cwd=".", program="memhooks", **options):
        return subprocess.run(
            [BIN / program, *arguments],
            cwd=self.path / cwd,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            **options,
        )

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--format", "json", **options).stdout)
