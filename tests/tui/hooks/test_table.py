import contextlib

import pytest

from memhooks_engine.agents.counts import add_counts
from memhooks_engine.core.errors import EngineError
from memhooks_tui.hooks.panes.cue_columns import CueRecord, cue_columns
from memhooks_tui.widgets.tables.table_data import TableData
from tests.support.driver import workbench
from tests.support.repository import cues

SIZES = pytest.mark.parametrize("size", [(80, 24), (160, 45)])


@pytest.fixture
def shop(repo):
    repo.hook(".", cues(*(f"Root {n}?" for n in range(30))))
    repo.hook(
        "api",
        cues(
            "{query: Refund window?, priority: 0.9, when: {roles: [ops]}}",
            "{query: Deploy order?, priority: 0.2, when: {roles: [devops]}, tags: ['a:b']}",
        ),
    )
    repo.hook("api/v2", cues(*(f"Own {n}?" for n in range(7))))
    repo.hook("rapid", cues("Who may REFUND?"))
    return repo


def texts(repo, folder):
    return [cue.text for cue in repo.tree().hook(folder).queries]


def listed(ui):
    table = ui.app.screen.table.rows
    return [table.data.records[n].item.text for n in table.items]


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("refund", ["Refund window?", "Who may REFUND?"]),
        ("refund -who", ["Refund window?"]),
        ('"may refund', ["Who may REFUND?"]),
        ("role:ops", ["Refund window?"]),
        ("role:op", ["Refund window?", "Deploy order?"]),
        ("tag:a:b", ["Deploy order?"]),
        ("in:./api/ -own", ["Refund window?", "Deploy order?"]),
        ("in:api 6", ["Own 6?"]),
        ("in:./ 29", ["Root 29?"]),
        ("priority<0.5", ["Deploy order?"]),
        ("priority>=,9 role:", ["Refund window?"]),
        ("refund priority:none", ["Who may REFUND?"]),
        ("age>1y 2", ["Root 2?"]),
        ("colour:red", []),
    ],
)
def test_filter_terms(shop, typed, found):
    placed = [(hook, cue) for hook in shop.tree().hooks() for cue in hook.queries]
    records = {n: CueRecord(*pair, age=400 if n < 3 else 9) for n, pair in enumerate(placed)}
    data = TableData(cue_columns("bytes"), records)
    assert [records[n].item.text for n in data.select(typed)] == found
    for end in range(len(typed)):  # What was asked before changes no answer.
        with contextlib.suppress(EngineError):
            data.select(typed[:end], column=0, descending=True)
    backwards = [records[n].item.text for n in data.select(typed, column=0, descending=True)]
    assert backwards == sorted(found, reverse=True)
    assert [records[n].item.text for n in data.select(typed)] == found


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("reach>1,000", [1_200, 1_234_567]),
        ("reach>1000", [1_200, 1_234_567]),
        ("reach=1,200", [1_200]),
        ("reach:1,234,567", [1_234_567]),
        ("reach<=1,000", [2, 1_000]),
        ("reach<2.5", [2]),
        ("age>1,5y", [1_000, 1_200, 1_234_567]),
    ],
)
def test_a_number_can_be_typed_as_the_table_prints_it(shop, typed, found):
    hook = shop.tree().hook("api")
    numbers = [2, 1_000, 1_200, 1_234_567]
    records = {n: CueRecord(hook, hook.queries[0], reach=n, age=n) for n in numbers}
    assert [numbers[row] for row in TableData(cue_columns("bytes"), records).select(typed)] == found


@pytest.mark.parametrize("typed", ["reach>1,5", "reach>1.000", "cost>12,34,567", "age>1,000"])
def test_a_number_that_could_mean_two_things_is_refused(typed):
    with pytest.raises(EngineError, match="is ambiguous; write a number like 1200"):
        TableData(cue_columns("bytes"), {}).select(typed)


@pytest.mark.parametrize("typed", ["priority<high", "role>3", "age>3x", "age>.", "pri>0.1.2"])
def test_a_term_that_makes_no_sense_is_explained(typed):
    with pytest.raises(EngineError, match="number"):
        TableData(cue_columns("bytes"), {}).select(typed)


@SIZES
async def test_five_adjacent_cues_go_in_eight_keys(shop, size):
    async with workbench(shop.path / "api/v2", size=size) as ui:
        await ui.step("2", "V", "j", "j", "j", "j")
        await ui.sees("5 marked", "d Delete 5")
        await ui.step("d", "y")
        assert "marked" not in ui.text()
    assert texts(shop, "api/v2") == ["Own 5?", "Own 6?"]


@SIZES
async def test_every_cue_with_a_word_gets_a_role_in_six_keys(shop, size):
    async with workbench(shop.path, size=size) as ui:
        await ui.step("T", "slash")
        await ui.type("refund")
        await ui.sees("* Mark all that match")
        await ui.press("asterisk", "at")
        await ui.type("qa")
        await ui.step("enter", "y")
    roles = {c.text: c.roles for h in shop.tree().hooks() for c in h.queries if "qa" in c.roles}
    assert roles == {"Refund window?": ["ops", "qa"], "Who may REFUND?": ["qa"]}


@pytest.mark.parametrize("place", ["2", "T"])
async def test_after_a_deletion_the_cursor_is_on_the_next_cue(repo, place):
    repo.hook(".", cues(*(f"Why {word}?" for word in "ant bee cod doe elk fox".split())))
    async with workbench(repo.path) as ui:
        await ui.step(place, *"jVjjd")
        await ui.confirm()
        await ui.stops_seeing("Why doe?")
        assert ui.app.screen.target().ref.text == "Why elk?"


async def test_own_cues_come_first_and_groups_fold(shop):
    async with workbench(shop.path / "api/v2", size=(80, 24)) as ui:
        await ui.step("2")
        await ui.sees("Own cues 7 ● - Own 0?", "Inherited from api 2 cues")
        await ui.step("minus", "j", "minus")
        await ui.sees("▸ Own cues 7 ▸ Inherited from api 2 cues ▾ Inherited from (root) 30")
        await ui.step("enter")
        await ui.sees("▾ Inherited from api 2 cues ↑ 0.9 Refund window?")
        await ui.step("O", "g")
        await ui.sees("in the order that agents get ↑ - Root 0?")


async def test_marks_last_across_folders_and_the_table_and_e_edits_them(shop):
    async with workbench(shop.path / "api") as ui:
        await ui.step("2", "space", "1", "G", "2", "space", "k", "T")
        await ui.sees("2 marked", "✔ Refund window?", "✔ Who may REFUND?")
        await ui.step("e")
        await ui.sees("Edit 2 marked items")
        await ui.step("enter")
        await ui.type("0,4")
        await ui.step("enter", "y")
    tree = shop.tree()
    assert [tree.hook(name).queries[0].priority for name in ("api", "rapid")] == [0.4, 0.4]


async def test_a_mark_goes_with_its_cue(shop):
    async with workbench(shop.path / "api/v2") as ui:
        await ui.step("2", "asterisk")
        await ui.sees("7 marked")
        shop.hook("api/v2", cues("New?", "Own 3?"))
        await ui.sees("1 marked", "✔ - Own 3?")


async def test_a_range_shrinks_and_esc_takes_back_only_the_range(shop):
    async with workbench(shop.path) as ui:
        await ui.step("T", "space", "V", "j", "j", "k")
        await ui.sees("3 marked")
        await ui.step("escape")
        await ui.sees("1 marked")
        await ui.step("X")
        assert "marked" not in ui.text()


async def test_the_mouse_marks_and_sorts(shop):
    async with workbench(shop.path) as ui:
        await ui.step("T")
        await ui.pilot.click("RecordTable", offset=(1, 1))
        await ui.pilot.click("RecordTable", offset=(20, 3), shift=True)
        await ui.pilot.click("RecordTable", offset=(20, 6), control=True)
        assert [ref.text for ref in ui.app.session.marks] == [f"Root {n}?" for n in (1, 2, 3, 6)]
        header = next(line for line in ui.screen().split("\n") if " Priority " in line)
        await ui.pilot.click("#header", offset=(header.index(" Priority "), 0))
        assert listed(ui)[:2] == ["Refund window?", "Deploy order?"]


async def test_sorting_shows_its_column_and_leaves_blanks_last(shop):
    async with workbench(shop.path, size=(80, 24)) as ui:
        await ui.step("T", "o", "o", "o", "O")
        await ui.sees("Priority▲")
        assert listed(ui)[:2] == ["Deploy order?", "Refund window?"]
        await ui.step("o", "o", "o", "o", "O")
        await ui.sees("In plans▲")


async def test_the_table_follows_the_files_and_enter_shows_the_plan(shop):
    async with workbench(shop.path) as ui:
        await ui.step("T", "G")
        shop.hook("aaa", cues("Fresh?"))
        await ui.sees("Cues 41")
        await ui.step("enter")
        await ui.sees("Plan rapid")
        assert ui.app.screen.target().ref.text == "Who may REFUND?"


async def test_a_role_is_renamed_everywhere(shop):
    async with workbench(shop.path) as ui:
        await ui.step("percent_sign")
        await ui.type("devo\n")
        await ui.sees("Rename role `devops` to")
        await ui.type("ops")
        await ui.step("enter", "y")
    assert [cue.roles for cue in shop.tree().hook("api").queries] == [["ops"], ["ops"]]


async def test_a_long_list_of_choices_ends_inside_its_dialog(repo):
    repo.hook(".", cues(*(f"{{query: Why {n}?, tags: [tag{n}]}}" for n in range(40))))
    async with workbench(repo.path, size=(80, 24)) as ui:
        await ui.step("percent_sign")
        box, choices = ui.app.screen.box.region, ui.app.screen.query_one("PickerResults").region
        assert box.bottom == choices.bottom + 1 < 24


async def test_deliveries_show_in_the_plan_and_the_table(shop):
    for sent in (True, True, False):
        add_counts(shop.root, [("api", "Refund window?", sent)])
    async with workbench(shop.path / "api") as ui:
        await ui.sees("sent 2×, last today · dropped 1×, last today")
        await ui.step("2", "j")
        await ui.sees("never sent")
        await ui.step("T", "slash")
        await ui.type("sent>1 dropped:1 reach=2 cost>0 age<1w")
        assert listed(ui) == ["Refund window?"]


async def test_effects_count_the_plans_before_they_list_them(shop):
    async with workbench(shop.path / "api") as ui:
        await ui.step("2", "space", "G", "space", "d")
        await ui.sees("all 4 folders (root), api", "all 2 folders in api api, api/v2")


async def test_a_quiet_diagnostics_pane_gives_its_width_back(shop):
    shop.hook(".", cues("One?"))
    async with workbench(shop.path) as ui:
        plan = ui.app.screen.plan
        assert plan.region.right == ui.app.size.width
        shop.hook("rapid", "entities: [A, A]\n")
        await ui.until(lambda: plan.region.right < ui.app.size.width - 25)
        await ui.sees("MX104")
        await ui.step("3", "j")
        await ui.sees("f Fix", inside="KeyBar")
