import subprocess
from pathlib import Path

import pytest

from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.frontmatter.reading.conflicts import UnresolvedMerge
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.hooks.edits.hook_files import replace_source
from memhooks_engine.hooks.reading.reader import read_hook
from memhooks_engine.hooks.reading.sources import WorkingTree

HEAD = "---\nschema: memhooks/v2\n---\n"
EXAMPLE = "```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n```\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "option", ["-q", "--diff3", "--zdiff3", "--marker-size=3", "--marker-size=32"]
)
@pytest.mark.parametrize(
    ("template", "line"),
    [
        ("---\nschema: memhooks/v2\nscope: SIDE\n---\n", 3),
        (HEAD + "Ask SIDE.\n", 4),
        (HEAD + "Run:\n```sh\nmake SIDE\n```\n", 6),
        ("SIDE\n" + HEAD, 1),
        ("---\nschema: memhooks/v2\nscope: SIDE\n---\nAsk SIDE.\n", 3),
    ],
)
def test_a_conflict_made_by_git_is_named(tmp_path, template, line, option, newline):
    sides = ["ours", "base", "theirs"]
    for side in sides:
        (tmp_path / side).write_text(template.replace("SIDE", side), newline=newline)
    subprocess.run(["git", "merge-file", option, *sides], cwd=tmp_path, check=False)
    hook = read_hook(".", "MEMHOOKS.md", (tmp_path / "ours").read_bytes().decode())
    [error] = hook.diagnostics
    assert (error.severity, error.line) == ("error", line)
    assert "unresolved merge" in error.message
    assert not hook.guidance


@pytest.mark.parametrize(
    "body",
    [
        "a\n>>>>>>> 1a2b3c4 (Add a cue)\n",
        "<<<<<<< HEAD\na\n",
        "On a lockfile conflict, run:\n\n" + EXAMPLE,
        "To resolve merge conflicts, for example:\n\n" + EXAMPLE,
        "Select tests by their markers:\n\n" + EXAMPLE,
        "a\n||||||| merged common ancestors\nb\n",
        "A conflict looks like this:\n\n" + EXAMPLE + EXAMPLE.strip("`\n"),
    ],
)
def test_leftover_markers_are_a_conflict(body):
    with pytest.raises(UnresolvedMerge):
        parse_document(HEAD + body)


@pytest.mark.parametrize(
    "body",
    [
        "Billing\n=======\n\nText\n",
        "API\n===\n>>> print(1)\n",
        ">>>>>>> READ THIS <<<<<<<\n",
        "Search for `<<<<<<< HEAD`.\n\n    <<<<<<< HEAD\n",
        "|a|b|c|d|e|f|\n|-|-|-|-|-|-|\n|||||||\n",
        "A conflict looks like this:\n\n" + EXAMPLE,
        "Never commit conflict markers:\n\n" + EXAMPLE,
    ],
)
def test_look_alikes_are_prose(body):
    assert parse_document(HEAD + body).body == body


def test_a_conflict_is_settled_by_editing_the_source(repo):
    conflict = HEAD + EXAMPLE.strip("`\n") + "\n"
    Path(repo.root, "MEMHOOKS.md").write_text(conflict)
    tree = WorkingTree(locate(str(repo.root)))
    for settled in (HEAD + "a\n>>>>>>> topic\n", HEAD + "a\n"):
        [file] = replace_source(tree, ".", conflict, settled).files
        assert file.after == settled
