"""Putting what a release stored back where that release kept it."""

import hashlib
import json
import os
import shutil
from pathlib import Path


class Release:
    def __init__(self, version):
        self.folder = Path(__file__).with_name(version)

    def stored(self, name):
        return json.loads((self.folder / name).read_bytes())

    def files(self, name):
        return {path: text.encode() for path, text in self.stored(name).items()}

    def restore(self, repo, home, monkeypatch):
        for name, data in self.files("after.json").items():
            repo.write(name, data)
        for name in self.files("before.json"):
            (repo.path / name).parent.mkdir(exist_ok=True)
        # Where these are kept is part of the format, so the engine is not asked.
        monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))
        monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
        digest = hashlib.sha256(os.fsencode(repo.root)).hexdigest()[:32]
        shutil.copytree(self.folder / "journal", home / "state/memhooks-tui/journal" / digest)
        if (self.folder / "config").exists():
            shutil.copytree(self.folder / "config", home / "config/memhooks-tui")
        return repo
