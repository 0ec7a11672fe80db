"""What 0.1.0 (commit 3fdf7ce) stored still opens. The files in 0.1.0/ are never renewed.

That version's commands and app turned the files of before.json into those of after.json, and
listed history.json. One move was killed between its two files. Only the root in each journal
header was changed afterwards.
"""

import pytest

from tests.stored.releases import Release
from tests.support.driver import workbench

RELEASE = Release("0.1.0")


@pytest.fixture
def used(repo, private_home, monkeypatch):
    return RELEASE.restore(repo, private_home, monkeypatch)


def test_its_journal_is_listed_as_it_listed_it(used, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    then, now = RELEASE.stored("history.json"), used.json("history")
    assert [{key: entry[key] for key in then[0]} for entry in now] == then


def test_its_journal_undoes_to_the_very_bytes(used):
    for entry in RELEASE.stored("history.json"):
        if entry["state"] != "undone":
            done = used.run("undo")
            assert done.returncode == 0 and entry["title"] in done.stdout, done.stderr
    assert used.snapshot() == RELEASE.files("before.json")
    assert {entry["state"] for entry in used.json("history")} == {"undone"}


def test_its_dismissals_hide_the_same_finding(used):
    def found():
        return {(each["code"], each["folder"], each["subject"]) for each in used.json("audit")}

    shown = found()
    (used.path / ".memhooks-dismissed").unlink()
    assert found() - shown == {("MX105", "api", "cue Why two steps?")}


async def test_its_theme_and_keys_hold(used):
    async with workbench(used.path / "web", memories=str(used.path / "notes")) as ui:
        assert ui.app.theme == "memhooks-light"
        for keys, sign in (("x", "Delete web/"), ("ctrl+f", "Find"), ("4 ctrl+e", "Namespace")):
            await ui.step(*keys.split())
            assert sign in ui.text("#box")
            await ui.step("escape")
