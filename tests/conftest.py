import os

import pytest

from tests.support.model import model_folder
from tests.support.repository import Repository


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees the real home folder, or settings from the shell that started it."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        ours = name.startswith(("MEMHOOKS_", "MNEMONIC_", "XDG_", "GIT_"))
        if (ours and name != "MEMHOOKS_REFERENCE") or name in (
            "NO_COLOR",
            "VISUAL",
            "EDITOR",
            "HF_HOME",
            "HF_HUB_CACHE",
        ):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("MEMHOOKS_MODEL", "off")
    return home


@pytest.fixture
def model(private_home, monkeypatch):
    """The real sentence model. Without this fixture, a test has none."""
    monkeypatch.setenv("MEMHOOKS_MODEL", model_folder())


@pytest.fixture
def repo(tmp_path):
    return Repository(tmp_path / "repo")
