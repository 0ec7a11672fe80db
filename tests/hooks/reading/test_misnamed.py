import pytest

from memhooks_engine.core.writing import writer
from memhooks_engine.hooks.edits.repairs import quick_fix
from tests.support.driver import workbench
from tests.support.repository import cues, hook_text

NAMES = [
    "memhooks.md",
    "MEMHOOK.md",
    "MemHooks.md",
    "MEMHOOKS.MD",
    "MEMHOOKS.md.txt",
    "MEM_HOOKS.md",
]


def warnings(repo, *arguments):
    found = repo.json("validate", *arguments)
    return [(item["code"], item["path"].removeprefix(repo.root)) for item in found]


def fix(repo, name):
    tree = repo.tree()
    writer.commit(quick_fix(tree, "api", tree.misnamed[name]), "person")


@pytest.mark.parametrize("name", NAMES)
def test_a_misnamed_hook_is_reported_and_renamed(repo, name):
    repo.hook(".")
    repo.commit()
    text = hook_text(cues("Who calls v1?"), "Mind the ledger.\n")
    repo.write(f"api/{name}", text)
    for arguments in (["--all"], ["--changed"], ["api/" + name]):
        assert warnings(repo, *arguments) == [("MX008", f"/api/{name}")]
    before = repo.snapshot()
    fix(repo, f"api/{name}")
    assert repo.snapshot() == {
        "MEMHOOKS.md": before["MEMHOOKS.md"],
        "api/MEMHOOKS.md": text.encode(),
    }
    repo.run("undo")
    assert repo.snapshot() == before


def test_pages_about_hooks_backups_and_ignored_files_are_no_hooks(repo):
    repo.hook(".")
    repo.write("docs/memhooks.md", "---\ntitle: Hooks\n---\n```\nrecall_queries: []\n```\n")
    repo.write("MEMHOOKS.md.orig", hook_text())
    repo.write("scratch/memhooks.md", hook_text())
    repo.write(".gitignore", "scratch/memhooks.md\n")
    assert warnings(repo, "--all") == warnings(repo, "--changed") == []


def test_beside_a_hook_the_two_are_joined(repo):
    repo.hook("api", cues("A?", "B?"), "\nFirst.\n")
    other = hook_text(cues("B?", "C?  # new") + "exclude: [Pay]\n", "\nSecond.\n")
    repo.write("api/memhooks.md", "\ufeff" + other.replace("\n", "\r\n"))
    fix(repo, "api/memhooks.md")
    joined = hook_text(cues("A?", "B?", "C?  # new") + "exclude: [Pay]\n", "\nFirst.\n\nSecond.\n")
    assert repo.snapshot() == {"api/MEMHOOKS.md": joined.encode()}


async def test_the_app_notices_it_and_offers_the_fix(repo):
    repo.hook(".")
    repo.write("api/app.py")
    async with workbench(repo.path) as ui:
        repo.write("api/MEMHOOK.md", hook_text(cues("Who calls v1?")))
        await ui.sees("MX008")
        await ui.press("3")
        await ui.sees("Rename it to MEMHOOKS.md")
        await ui.press("f")
        await ui.confirm()
        await ui.stops_seeing("MX008")
    assert "Who calls v1?" in repo.text("api")
