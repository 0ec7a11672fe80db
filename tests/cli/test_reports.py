import json
import os

import pytest

from tests.support.repository import Repository, cues


def sarif(repo, *arguments, **options):
    (run,) = json.loads(repo.run(*arguments, "--format", "sarif", **options).stdout)["runs"]
    return run, [result["locations"][0]["physicalLocation"] for result in run["results"]]


@pytest.mark.parametrize("command", ["validate", "audit"])
@pytest.mark.parametrize("layout", ["pinned", "nested", "archive"])
def test_files_are_named_from_the_top_of_the_checkout(tmp_path, command, layout):
    repo = Repository(tmp_path / "repo", git=layout != "archive")
    Repository(repo.path / "a", git=layout == "nested").hook(".", cues("Twice?", "Twice?"))
    env = os.environ | {"GITHUB_WORKSPACE": repo.root if layout == "archive" else ""}
    env |= {} if layout == "nested" else {"MEMHOOKS_ROOT": "a"}
    _, places = sarif(repo, command, "a", env=env)
    assert {place["artifactLocation"]["uri"] for place in places} == {"a/MEMHOOKS.md"}
    assert " file=a/MEMHOOKS.md," in repo.run(command, "a", "--format", "github", env=env).stdout


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_region_ends_after_its_text_and_every_rule_is_described(repo, newline):
    path = repo.hook(".", "é😀: 1\n" + cues("one two", "one\n    two"))
    repo.write("MEMHOOKS.md", path.read_text("utf-8").replace("\n", newline))
    run, places = sarif(repo, "validate")
    assert [place["region"] for place in places] == [
        {"startLine": 3, "startColumn": 1, "endLine": 3, "endColumn": 3},
        {"startLine": 6, "startColumn": 5, "endLine": 7, "endColumn": 8},
    ]
    assert [rule["fullDescription"]["text"] for rule in run["tool"]["driver"]["rules"]] == [
        "Unknown top-level key: agents ignore it; check the spelling",
        "Repeated cue: only the last copy counts; keep one",
    ]


def test_programs_get_a_rule_s_lasting_name_and_people_a_plainer_one(repo):
    repo.hook(".", "resources:\n  - {name: docs/old.md, kind: file}\n")
    for form in ("json", "sarif"):
        report = repo.run("audit", "--select", "MX205", "--format", form).stdout
        assert '"Dead file resource"' in report
    assert "MX205: Resource names a missing file" in repo.run("rule", "MX205").stdout


def test_a_saving_is_told_in_bytes_and_stays_in_characters_in_json(repo):
    question = "Warum öffnen die Fähren früher?"
    repo.hook(".", cues(question))
    repo.hook("api", cues(question, "Who calls v1?"))
    before = repo.text("api")
    summary = repo.run("audit").stdout
    [finding] = json.loads(repo.run("audit", "--format", "json").stdout)
    repo.run("audit", "--fix")
    after = repo.text("api")
    assert f"saves {len(before.encode()) - len(after.encode())} bytes" in summary
    assert finding["fix"]["characters_saved"] == len(before) - len(after)
