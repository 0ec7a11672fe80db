import json
import os
from pathlib import Path

import pytest

from memhooks_engine.memories.reading.model import load_memory
from tests.support.memories import OTHER_ID, memory_text
from tests.support.stores import memory

EDGE = Path(__file__).with_name("edge")
# Every awkward file that is not clean, with each finding as its rule's number and its line.
EXPECTED = {
    "baddate": "5:5",
    "caps": "25:8 27:8",
    "citeint": "36:7",
    "citerole": "37:8",
    "citestr": "36:7",
    "colon": "0:6",
    "confbool": "11:8",
    "confstr": "11:8",
    "conftop": "7:7",
    "dup": "30:7",
    "dupedge": "28:10 28:11 28:12",
    "empty": "0:1",
    "emptyfm": "0:1",
    "fmt": "7:14 7:15 7:16 7:10 32:14",
    "latin1": "0:6",
    "lst": "0:2",
    "mixed": "7:7",
    "nons": "1:None",
    "nosec": "5:5",
    "num": "0:2",
    "order": "32:8",
    "place": "2:2 5:5",
    "nullid": "1:2 1:3 1:4 1:5 1:6 2:2 3:3 4:4 5:5 6:6",
    "place2": "2:2",
    "qbaddate": "5:5",
    "relbad": "38:8 38:9 38:10",
    "scalar": "0:2",
    "scalar2": "0:2",
    "slugtgt": "28:13",
    "spacetgt": "27:8",
    "tagint": "33:7",
    "tagodd": "12:7 12:7 12:7",
    "tagstr": "33:7",
    "title0": "6:6",
    "twin": "7:10 7:7",
    "upper": "31:2",
    "v1": "31:2",
    "wikitgt": "27:8",
}


def validate(repo, *arguments, **options):
    return repo.run(*arguments, program="mnemonic-validate", **options)


def findings(repo, *arguments, **options):
    results = json.loads(validate(repo, "--format", "json", *arguments, **options).stdout)[
        "results"
    ]
    return [
        (Path(f["file"]).name[:-10], f["field"])
        for r in results
        for f in r["errors"] + r["warnings"]
    ]


@pytest.mark.parametrize("path", sorted(EDGE.iterdir()), ids=lambda path: path.name[:-10])
def test_awkward_file(path):
    found = " ".join(f"{int(p.code[2:])}:{p.line}" for p in load_memory(str(path), None).problems)
    assert found == EXPECTED.get(path.name[:-10], "")


def test_report_shapes(repo):
    repo.write("bad.memory.md", memory_text("tags: ['<b>']\n", id="nope"))
    repo.write("good.memory.md", memory_text())
    done = validate(repo, ".", "--skip-http", "-v")
    assert done.returncode == 1
    assert done.stdout.split("\n\n")[2:] == [
        "## Summary",
        "- **Memories validated:** 2\n- **Valid:** 1\n- **Errors:** 1\n- **Warnings:** 1",
        *("## Errors", "### bad.memory.md", "- **id** (line 2): Invalid UUID format: nope"),
        "## Warnings",
        "### bad.memory.md",
        "- **tags** (line 7): Tag should be lowercase with hyphens: \\<b>",
        "",
    ]
    assert done.stderr.startswith("Found 2 memory files to validate\nValidating: bad.memory.md\n")
    report = json.loads(
        validate(repo, ".", "--format", "json", "--fast-fail", "--check", "schema").stdout
    )
    assert report["summary"] == {"total": 1, "valid": 0, "errors": 1, "warnings": 1}
    assert list(report["results"][0]["errors"][0]) == [
        "file",
        "field",
        "message",
        "line",
        "severity",
    ]
    assert validate(repo, ".", "--check", "links").stdout.endswith(
        "All memories passed validation.\n\n"
    )
    (run,) = json.loads(validate(repo, ".", "--format", "sarif").stdout)["runs"]
    assert [result["ruleId"] for result in run["results"]] == ["MM002", "MM012"]


def test_nothing_to_validate_and_no_store(repo):
    assert (
        validate(repo, ".", "--format", "json").stdout
        == '{"summary": {"total": 0}, "results": []}\n'
    )
    done = validate(repo)
    assert done.returncode == 1
    assert done.stderr.startswith("No mnemonic directories found\nnote: there is no store at ")
    assert validate(repo, "--check", "nope").returncode == 2


def test_one_bad_path_never_stops_a_run(repo):
    (repo.path / "folder.memory.md").mkdir()
    (repo.path / "link.memory.md").symlink_to("nowhere")
    os.mkfifo(repo.path / "pipe.memory.md")
    found = findings(repo, ".", "typo.memory.md")
    assert found == [
        ("typo", "path"),
        *((name, "frontmatter") for name in ("folder", "link", "pipe")),
    ]


def test_code_references_are_checked_in_the_working_repository(repo):
    repo.write("a.py", "1\n2\n")
    refs = [
        "{file: a.py, line: 2}",
        "{file: a.py, line: 3}",
        "{file: a.py, line: -1}",
        "{file: ~}",
        "{file: ../repo/../../x}",
    ]
    repo.write("sub/m.memory.md", memory_text(f"codeRefs: [{', '.join(refs)}]\n"))
    fields = [field for _, field in findings(repo, ".", cwd="sub")]
    assert fields == [
        f"code_refs[{n}].{key}" for n, key in ((1, "line"), (2, "line"), (3, "file"), (4, "file"))
    ]


@pytest.mark.parametrize("config", [None, "[]", "named"])
def test_any_folder_is_checked_for_missing_and_shared_ids(repo, private_home, config):
    store = private_home / ("elsewhere" if config == "named" else ".claude/mnemonic")
    if config:
        text = '{"memory_store_path": "~/elsewhere"}' if config == "named" else config
        repo.write(private_home / ".config/mnemonic/config.json", text)
    repo.write(
        store / "x/a.memory.md", memory_text(body=f"## Relationships\n- uses [x]({OTHER_ID})\n")
    )
    repo.write(store / "x/b.memory.md", memory_text())
    assert findings(repo) == [("a", "id"), ("a", "body"), ("b", "id")]
    assert findings(repo, str(store / "x")) == findings(repo)
    assert findings(repo, str(store / "x/a.memory.md")) == []


def test_changed_copes_with_accents_deletions_subfolders_and_no_commit(repo):
    for name in ("é", "gone", "clean"):
        repo.write(f"{name}.memory.md", memory_text(id="nope"))
    repo.write("sub/file")
    repo.git("add", "-A")
    assert len(findings(repo, "--changed")) == 3
    repo.commit()
    repo.write("é.memory.md", memory_text(id="still"))
    (repo.path / "gone.memory.md").unlink()
    assert findings(repo, "--changed", cwd="sub") == [("é", "id")]


def test_a_capture_validates_and_never_overwrites(repo, monkeypatch):
    monkeypatch.setenv("MNEMONIC_ROOT", repo.root)
    repo.write("m.memory.md", memory_text(body="[[abc]]\n", id="nope"))
    for _ in range(2):
        assert "Captured validation run as:" in validate(repo, "--capture").stderr
    assert len(list(repo.path.glob("blockers/project/validation-run-*.memory.md"))) == 2
    assert findings(repo, "blockers") == []


def test_the_report_tells_memories_of_one_name_apart(repo):
    for name in ("a/twin", "b/twin", "b/alone"):
        repo.write(f"{name}.memory.md", "no frontmatter")
    report = repo.run(".", program="mnemonic-validate").stdout
    headings = {line[4:] for line in report.splitlines() if line.startswith("### ")}
    assert headings == {"a/twin.memory.md", "b/twin.memory.md", "alone.memory.md"}


def test_the_report_names_the_migration_where_it_would_help(repo):
    repo.write("a.memory.md", memory(1, "A", yaml="tags: [Capital]\n"))
    assert "mnemonic-migrate-mif" not in validate(repo, ".").stderr
    repo.write("a.memory.md", memory(1, "A", yaml="confidence: 0.5\n"))
    assert "mnemonic-migrate-mif" in validate(repo, ".").stderr
    report = json.loads(validate(repo, ".", "--format", "json").stdout)
    assert list(report) == ["timestamp", "summary", "results"]
