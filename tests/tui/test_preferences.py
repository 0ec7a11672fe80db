import pytest

from memhooks_engine.core.errors import EngineError
from tests.support.driver import workbench


def write_keys(repo, home, text):
    repo.write(home / ".config/memhooks-tui/keys.toml", text)


async def test_keys_can_be_rebound_and_help_follows(project, private_home):
    write_keys(project, private_home, 'add = "+,ctrl+n"\n')
    async with workbench(project.path) as ui:
        await ui.press("a", "question_mark", "question_mark")
        await ui.sees("Add a cue to the selected folder")
        assert "a Add a cue" not in ui.text("#box")
        await ui.press("escape", "plus")
        await ui.sees("Add a cue to MEMHOOKS.md")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('ad = "x"', "no action `ad`"),
        ('add = "q"\nquit = "q"', "both add and quit"),
        ("add = x", "line 1"),
        ('add = ","', "name is `comma`"),
    ],
)
async def test_a_bad_keys_file_names_the_cause(project, private_home, text, cause):
    write_keys(project, private_home, text)
    with pytest.raises(EngineError, match=f"keys.toml: .*{cause}"):
        async with workbench(project.path):
            pass


async def test_the_theme_is_remembered(project):
    async with workbench(project.path) as ui:
        await ui.press("t")
    async with workbench(project.path) as ui:
        assert not ui.app.current_theme.dark
