"""Numbers have titles, sizes one unit, and cues that differ look different."""

import pytest

from memhooks_tui.widgets.rows import shortened_apart
from tests.support.driver import workbench
from tests.support.repository import cues

SMALL = (80, 24)


async def test_the_numbers_have_titles_in_a_small_terminal(project):
    async with workbench(project.path, size=SMALL) as ui:
        await ui.sees("Folder Problems Cues Budget")
        await ui.step("2")
        await ui.sees("% of budget", "Priority Cue Folder:line Bytes", "MEMHOOKS.md, lines 4-5")
        await ui.step("T")
        await ui.sees("Cue Folder Priority", "Bytes")


async def test_a_budget_in_characters_is_the_only_unit(project):
    async with workbench(project.path) as ui:
        await ui.step("b", "shift+tab", "escape")
        await ui.sees("Folder:line Characters", "characters")
        assert "bytes" not in ui.text().lower()
        await ui.step("T")
        await ui.sees("Characters", "characters")
        assert "bytes" not in ui.text().lower()


@pytest.mark.parametrize("key", ["2", "T"])
async def test_cues_that_start_alike_show_where_they_differ(repo, key):
    start = "Which decisions about the nightly settlement of refunds still hold " * 3
    repo.hook(".", cues(f"{start}in Norway?", f"{start}in Sweden?"))
    async with workbench(repo.path, size=SMALL) as ui:
        await ui.step(key)
        rows = "PlanList" if key == "2" else "RecordTable"
        await ui.sees("Norway?", inside=rows)
        await ui.step("j")
        await ui.sees("Sweden?", inside=rows)


def test_a_long_text_is_cut_unless_it_would_look_like_another():
    alone = "b" * 90
    twins = ["a" * 50 + ending * 50 for ending in "xy"]
    short = shortened_apart([twins[0], alone, twins[1], alone], 30)
    assert short[alone] == "b" * 29 + "…"
    assert [short[text] for text in twins] == ["a" * 50 + ending * 19 + "…" for ending in "xy"]


async def test_the_errors_of_an_old_hook_are_one_row(demo):
    async with workbench(demo.path, size=SMALL) as ui:
        await ui.step("3", "j", "j")
        await ui.sees(
            "MH001 kiosk:2:1 this hook has an old format, which causes 4 problems (MH001, MH016) "
            "press m to migrate it ✖ MH001 kiosk/printer"
        )


async def test_the_top_line_counts_the_rows_of_diagnostics(demo):
    async with workbench(demo.path, (160, 90)) as ui:
        rows = ui.text("#diagnostics")
        assert (rows.count("✖"), rows.count("⚠")) == (4, 3)
        await ui.sees("4 errors", "3 warnings", inside="StatusBar")


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (100, 12)])
async def test_a_long_message_never_pushes_its_fix_out_of_view(repo, size):
    long = "Why " + "do we " * 80 + "wait?"
    repo.hook(".", cues(long, long))
    async with workbench(repo.path, size) as ui:
        await ui.step("3")
        await ui.sees("MH010", " f ", inside="#diagnostics")


async def test_a_misspelt_query_is_one_row_whose_fix_mends_both_problems(repo):
    repo.hook(".", cues("quer: Why are refunds rounded per ticket?"))
    async with workbench(repo.path, size=SMALL) as ui:
        await ui.step("3")
        await ui.sees("MH003", "`quer`", "(MH005)")
        assert len(ui.app.screen.diagnostics.rows.items) == 1
        await ui.step("f")
        await ui.confirm()
        await ui.sees("No problems")


@pytest.mark.parametrize("revisions", ["HEAD~", "HEAD~..HEAD"])
async def test_a_comparison_lists_the_problems_that_it_brings(repo, revisions):
    repo.hook("old", cues("query: Why?\n    priority: 7"))
    repo.commit()
    repo.hook("new", cues("query: How?\n    oops: 1", "Twice?", "Twice?"))
    repo.commit()
    async with workbench(repo.path, revisions=revisions) as ui:
        await ui.sees("New problems")
        await ui.step("escape")
        await ui.sees("Diagnostics new", "MH005 new", "MH010 new", "(MX104)", inside="#diagnostics")
        assert "MH004" not in ui.text("#diagnostics")
        await ui.step("A")
        await ui.sees("MH005 new", "MH004 old", inside="#diagnostics")
