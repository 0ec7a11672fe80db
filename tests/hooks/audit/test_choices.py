"""Choosing rules, and choosing among a finding's fixes."""

import pytest

from memhooks_engine.core.audit.selection import Selection
from memhooks_engine.core.writing import writer
from memhooks_engine.hooks.audit.fixing import fix_chosen
from tests.support.repository import cues, hook_text

KNOWN = ["MX101", "MX104", "MX201"]
FACTS = (
    "In March the gateway timed out under load because the pool held ten connections. "
    "We raised it to fifty and added a breaker in front of the card processor. "
)


@pytest.mark.parametrize(
    ("selection", "codes"),
    [
        (Selection(), ["MX101", "MX201"]),
        (Selection(ignore=["mx2"]), ["MX101"]),
        (Selection(["MX1"]), ["MX101", "MX104"]),
        (Selection(["ALL", "MX104"], ["MX1"]), ["MX104", "MX201"]),
        (Selection(["MX104"], ["MX104"]), []),
    ],
)
def test_the_more_exact_name_wins(selection, codes):
    assert selection.applied(["MX101", "MX201"], KNOWN) == codes


def test_a_rule_that_is_off_neither_reports_nor_fixes(repo):
    repo.hook(".", "tags: [t, t]\n")
    repo.write(".memhooks.toml", '\ufeff[audit]\r\nignore = ["MX104"]\r\n')
    assert repo.run("audit", "--fix").returncode == 0
    assert repo.text() == hook_text("tags: [t, t]\n")
    assert repo.run("audit", "--select", "MX104").returncode == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[audit]\nignore = ["MX999"]', "`MX999` is no audit rule"),
        ('ignore = ["MX104"]', "below a line `[audit]`"),
        ('[audit]\nignore = "MX104"', "must be a list"),
        ("[audit]\nskip = []", "`skip` is no setting"),
        ("[audit", "Expected ']'"),
    ],
)
def test_faulty_settings_are_named(repo, text, cause):
    repo.hook(".")
    repo.write(".memhooks.toml", text)
    done = repo.run("audit")
    assert done.returncode == 1 and ".memhooks.toml: " in done.stderr and cause in done.stderr


def test_an_unknown_code_is_a_bad_argument(repo):
    done = repo.run("audit", "--ignore", "MX104,MH004")
    assert done.returncode == 2 and "`MH004` is no audit rule" in done.stderr


@pytest.mark.parametrize(
    ("question", "is_kept"),
    [
        ("Why did the gateway time out?", True),
        ("Why did that happen?", False),
        ("What did we learn?", False),
        ("Is the fix still needed?", False),
        ("What else could break it?", False),
    ],
)
def test_a_pasted_memory_is_cut_only_to_a_question_with_a_subject(
    repo, findings, question, is_kept
):
    repo.hook(".", cues(FACTS + question))
    (finding,) = findings("MX206")
    assert bool(finding.fix) == is_kept
    writer.commit(fix_chosen(repo.tree(), [finding.choosing("Reword the cue", "a: b")]), "person")
    assert [cue.text for cue in repo.tree().hook(".").queries] == ["a: b"]


def test_deleting_the_last_cue_takes_the_hook_with_it(repo, findings):
    repo.hook(".")
    repo.hook("a", cues("{query: Why retry, resources: [{name: a/x.py, kind: file}]}"))
    (finding,) = findings("MX205")
    assert finding.fix is None
    writer.commit(fix_chosen(repo.tree(), [finding.choosing("Delete the cue")]), "person")
    assert repo.tree().hook_folders() == ["."]


@pytest.mark.parametrize("command", [["remove"], ["move", "--to", "a"]])
def test_the_last_cue_takes_its_key_along(repo, command):
    repo.hook(".", cues("q"))
    repo.hook("a")
    assert repo.run(*command, "--query", "q").returncode == 0
    assert repo.text() == hook_text()
