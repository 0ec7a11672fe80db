import re

import pytest

import memhooks_engine
from memhooks_engine.cli.main import COMMANDS
from tests.manual import FOLDER, pages

WRITTEN = [FOLDER.parent / "README.md", *sorted(FOLDER.glob("*.md"))]


def test_generated_pages_are_current():
    assert [path.name for path, text in pages().items() if path.read_text("utf-8") != text] == []


@pytest.mark.parametrize("page", WRITTEN, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([\w./-]+\.\w+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", WRITTEN, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    def headings(path):
        titles = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}

    links = re.findall(r"\]\(([\w./-]*)#([\w-]+)\)", page.read_text("utf-8"))
    for file, heading in links:
        assert heading in headings(page.parent / (file or page.name)), file


def test_every_screenshot_is_shown():
    text = "".join(page.read_text("utf-8") for page in WRITTEN)
    pictures = (FOLDER.parent / "screenshots").iterdir()
    assert [each.name for each in pictures if f"screenshots/{each.name}" not in text] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_the_reference(repo, command):
    flags = set(re.findall(r"^  (--[\w-]+)", repo.run(command, "--help").stdout, re.MULTILINE))
    page = (FOLDER / "commands.md").read_text("utf-8")
    assert [word for word in (f"`{command}", *flags) if word not in page] == []


def test_the_api_page_is_whole_and_its_example_runs(repo, monkeypatch, capsys):
    page = (FOLDER / "python-api.md").read_text("utf-8")
    assert [name for name in memhooks_engine.__all__ if f"`{name}" not in page] == []
    monkeypatch.chdir(repo.path)
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert "Why do we retry twice?" in capsys.readouterr().out
