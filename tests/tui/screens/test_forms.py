"""Completion, choices, rows and doubts in the forms."""

import pytest

from tests.support.driver import workbench
from tests.support.repository import cues


@pytest.fixture
def reviewed(repo):
    repo.write("src/ledger.py")
    repo.hook(
        ".",
        cues(
            "query: Risks?\n    when: {roles: [reviewer]}\n    entities:\n"
            "      - {name: Ledger, type: ORG, note: kept}  # ask Ops\n      - Vault"
        )
        + "backends:\n  mem0:\n    top_k: 3  # measured\n    rerank: true\n",
    )
    repo.commit()
    return repo


async def test_roles_entities_files_and_settings_complete(reviewed):
    async with workbench(reviewed.path, (80, 24)) as ui:
        await ui.step("a")
        await ui.type("New?\t\trev")
        await ui.sees("[reviewer]")
        for keys in ("\t\t\tva\t", "down", "down", "led\t", "down", "down", "mem0.th\t\t0.5\n"):
            await (ui.step(keys) if keys == "down" else ui.type(keys))
            await ui.idle()
        await ui.confirm()
    cue = reviewed.tree().hook(".").queries[-1].fields
    assert (cue["when"], cue["entities"]) == ({"roles": ["reviewer"]}, ["Vault"])
    assert (cue["resources"], cue["backends"]) == (["src/ledger.py"], {"mem0": {"threshold": 0.5}})


@pytest.mark.parametrize(
    ("keys", "doubt"),
    [
        ("\t\treviwer", "did you mean `reviewer`?"),
        ("\t\tlegal", "The role `legal` is in use nowhere."),
        ("\t\t\t\t\tsrc/gone.py", "`src/gone.py` does not exist"),
        ("\t\t\t\t\t\tmem1.x\t1", "The provider `mem1`"),
    ],
)
async def test_a_doubtful_value_is_flagged_once_before_the_preview(reviewed, keys, doubt):
    async with workbench(reviewed.path) as ui:
        await ui.step("a")
        await ui.type(f"New?{keys}\n")
        await ui.sees(doubt, "Enter again")
        await ui.press("enter")
        await ui.confirm()
    assert "New?" in reviewed.text(".")


async def test_a_row_keeps_what_its_cells_do_not_show_and_goes_with_its_name(reviewed):
    before = reviewed.text(".")
    async with workbench(reviewed.path) as ui:
        await ui.step("2", "e", *["down"] * 4, "tab", "tab")
        await ui.type("0.5")
        await ui.step("down", "ctrl+u", "enter")
        await ui.confirm()
    after = reviewed.text(".")
    assert "note: kept, salience: 0.5}  # ask Ops" in after and "Vault" not in after
    assert after.partition("backends")[2] == before.partition("backends")[2]


async def test_a_backend_row_edits_its_one_value(reviewed):
    before = reviewed.text(".")
    async with workbench(reviewed.path) as ui:
        await ui.step("2", "G", "k", "e")
        await ui.sees("Edit mem0.top_k")
        await ui.step("backspace", "7", "enter")
        await ui.confirm()
    assert reviewed.text(".") == before.replace("top_k: 3", "top_k: 7")


async def test_inherits_is_a_choice(reviewed):
    async with workbench(reviewed.path) as ui:
        await ui.step("e", "tab", "tab", "right")
        await ui.sees("○ true ● false")
        await ui.step("enter")
        await ui.confirm()
    assert "inherits: false" in reviewed.text(".")
