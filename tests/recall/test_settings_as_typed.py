"""Slips in a hand-written `backends.toml` are refused with their cause."""

import pytest

from memhooks_engine.core.errors import EngineError
from memhooks_engine.recall.connections import read_connection, settings_file

BANK = 'address = "https://memory.example"\nbank = "shop"\n'
HINDSIGHT = f'backend = "hindsight"\n{BANK}'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"['ROOT']\n{BANK}", "`backend` is missing"),
        (f"['ROOT']\n{HINDSIGHT}timeout = true\n", "`timeout` must be a number"),
        (f"['ROOT']\n{HINDSIGHT}['ROOT/']\nbackend = 'local'\n", "are the same repository"),
    ],
)
def test_a_slip_is_refused(repo, private_home, text, cause):
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(text.replace("ROOT", repo.root))
    with pytest.raises(EngineError, match=cause):
        read_connection(repo.root)
