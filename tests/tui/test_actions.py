import ast
import re
from pathlib import Path

import pytest

import memhooks_engine
import memhooks_tui
from memhooks_tui.keys import Keymap
from memhooks_tui.loading import ALL_ACTIONS
from tests.support.driver import workbench
from tests.tui.test_preferences import write_keys

# A key that could be rebound, as in "press m", "`p` explains", "A: chain" or "or a to start".
LETTER_HINT = re.compile(
    r"\b[Pp]ress `?\S`?(?!\w)|`[a-zA-Z]` (in|\w+s)\b|· \S: |\bor [a-zA-Z] to\b"
)
NAMED_KEY = re.compile(r"\b([Pp]ress|Enter|Esc|Space|Ctrl\+\w)\b")


KEYMAP = Keymap(ALL_ACTIONS, {})


@pytest.mark.parametrize("screen", KEYMAP.by_screen)
def test_no_id_or_default_key_has_two_meanings(screen):
    actions = KEYMAP.by_screen[screen]
    assert [KEYMAP.by_id[action.id] for action in actions] == actions
    defaults = [key for action in actions for key in action.key.split(",")]
    assert len(defaults) == len(set(defaults))


def test_the_ids_of_the_first_release_are_still_valid():
    ids = """add edit delete source editor move copy merge init undo prune fix order migrate find
    why budget compare next previous recall memories export filter roles reach rescan zoom theme
    help quit memory-cue memory-edit memory-source memory-editor memory-fix memory-migrate
    memory-find memory-reach memory-hooks"""
    assert set(ids.split()) <= KEYMAP.by_id.keys()


def strings_matching(package, pattern):
    for path in Path(package.__file__).parent.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            text = node.value if isinstance(node, ast.Constant) and node not in docstrings else None
            if isinstance(text, str) and pattern.search(text):
                yield f"{path.name}: {text}"


def test_the_engine_names_no_keys():
    either = re.compile(f"{LETTER_HINT.pattern}|{NAMED_KEY.pattern}")
    assert list(strings_matching(memhooks_engine, either)) == []


def test_the_interface_spells_out_only_fixed_keys():
    found = strings_matching(memhooks_tui, LETTER_HINT)
    assert [text for text in found if not text.startswith("preview.py")] == []  # Its `y` is fixed.


async def test_hints_name_the_keys_that_are_bound(repo, private_home):
    repo.write("MEMHOOKS.md", "---\nschema: memhooks/v1\nbank: ledger\n---\n")
    write_keys(repo, private_home, 'migrate = "ctrl+g"\nreach = "X"\nsource = "S"\n')
    async with workbench(repo.path, size=(240, 160)) as ui:
        await ui.sees("Press Ctrl+G to migrate it", "X: only this plan")
        await ui.press("3")
        await ui.sees("press Ctrl+G to migrate it", inside="#diagnostics")
        await ui.press("question_mark", "question_mark")
        await ui.sees("which `Ctrl+G` migrates", "Keep the cue, and remember")


async def test_an_engine_error_gets_the_key_of_its_remedy(repo, private_home):
    repo.hook(".", "entities: [{type: ORG, salience: [1]}]\n")
    write_keys(repo, private_home, 'source = "S"\n')
    async with workbench(repo.path) as ui:
        await ui.press("3", "f")
        await ui.until(lambda: ui.app._notifications)
        [notice] = ui.app._notifications
        assert notice.message.endswith("open its line (press S)")


async def test_a_chosen_key_wins_over_a_default(repo, private_home):
    repo.hook(".")
    write_keys(repo, private_home, 'help = "a"\n')
    async with workbench(repo.path, size=(240, 48)) as ui:
        await ui.sees("press Ctrl+P › Add to add one", "a Help")
        assert "Add" in [command.title for command in ui.app.get_system_commands(ui.app.screen)]
        await ui.press("a", "question_mark")
        await ui.sees("Find a command by name")


async def test_a_dialog_has_its_own_table(project, private_home):
    write_keys(project, private_home, 'prune-dismiss = "d"\n')
    async with workbench(project.path) as ui:
        await ui.sees("d Delete")
        await ui.press("p")
        await ui.sees("d Keep")
        assert "Keep" in [command.title for command in ui.app.get_system_commands(ui.app.screen)]
        assert "x" not in ui.app.screen.active_bindings
