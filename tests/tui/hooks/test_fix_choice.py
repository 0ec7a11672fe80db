import pytest

from tests.support.driver import workbench
from tests.support.repository import cues, hook_text


@pytest.mark.parametrize(
    ("keys", "to_preview"), [("3 f", ""), ("p f", "\n")], ids=["diagnostics", "review"]
)
async def test_a_cue_with_a_dead_resource_is_reworded(repo, keys, to_preview):
    repo.hook(".", cues("query: Why retry\n    resources: [wiki, {name: x.py, kind: file}]"))
    async with workbench(repo.path) as ui:
        await ui.sees("MX205", inside="#diagnostics")
        await ui.step(*keys.split())
        await ui.sees("Reword the cue", "Delete the cue", "choose a fix")
        await ui.press("enter")
        await ui.stops_seeing("choose a fix")
        await ui.idle()
        await ui.type(" refunds?\n" + to_preview)
        await ui.sees("y writes")
        await ui.step("y")
        await ui.until(lambda: "refunds" in repo.text())
    assert repo.text() == hook_text(cues("query: Why retry refunds?\n    resources: [wiki]"))


async def test_findings_follow_the_settings(repo):
    repo.hook(".", "tags: [t, t]\n")
    repo.write(".memhooks.toml")
    async with workbench(repo.path) as ui:
        await ui.sees("MX104", inside="#diagnostics")
        repo.write(".memhooks.toml", '[audit]\nignore = ["MX104"]\n')
        await ui.sees("No problems")
        repo.write(".memhooks.toml", "[audit\n")
        await ui.sees(".memhooks.toml")
        repo.write(".memhooks.toml")
        await ui.sees("MX104", inside="#diagnostics")
