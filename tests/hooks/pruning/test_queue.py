"""The order and the contents of the review queue, and `memhooks cues --to-review`."""

import json
import os

import pytest

from memhooks_engine.core.audit.dismissals import dismiss
from memhooks_engine.core.writing.writer import commit
from memhooks_engine.hooks.pruning.actions import Add, Delete, Keep
from memhooks_engine.hooks.pruning.ids import Cue
from memhooks_engine.hooks.pruning.proposals import leave_proposal
from memhooks_engine.hooks.pruning.queue import Kind, Reason, build_queue
from memhooks_engine.hooks.pruning.signs import signs_in
from memhooks_engine.hooks.reading.generated import new_cue
from tests.support.repository import cues
from tests.support.reviewing import findings_of, queue_of, texts_of

PLAIN = "Who owns the ledger schema?"
PROPOSED = "How are invoices numbered?"
DEAD = "Why was the importer written in Perl?"
STATUS = "Finished the billing cutover on 2024-03-01"
ORIGINAL = "Why does the payment gateway retry failed charges twice?"
SIMILAR = "Which failed charges does the payment gateway never retry, and who pays?"


@pytest.fixture
def mixed(repo):
    dead = f"{{query: '{DEAD}', priority: 0.5, resources: [{{name: old.pl, kind: file}}]}}"
    repo.hook(".", cues(PLAIN, ORIGINAL, STATUS, PROPOSED))
    repo.hook("api", cues(SIMILAR, dead, PLAIN))
    repo.commit()
    return repo


def test_the_order(mixed):
    queue = queue_of(mixed, [Keep(Cue(".", PLAIN)), Delete(Cue(".", PROPOSED), "nobody asks")])
    assert [(entry.cue.text, entry.kind) for entry in queue.entries] == [
        (PROPOSED, Kind.PROPOSAL),
        (PLAIN, Kind.PROPOSAL),
        (DEAD, Kind.FINDING),
        (STATUS, Kind.SIGN),
        (SIMILAR, Kind.NEAR),
        (ORIGINAL, Kind.RELATED),
    ]
    assert [entry.cue for entry in queue.removed_by_safe_fixes] == [Cue("api", PLAIN)]
    assert queue.entries[0].reasons[0].text == "Delete: nobody asks"
    assert queue.headline == "6 cues to review, 1 safe fix"


def test_a_cue_appears_once_with_all_its_reasons(repo):
    text = "Done in PR 12"
    repo.hook(".", cues(f"{{query: {text}, resources: [{{name: old.pl, kind: file}}]}}"))
    more = {Cue(".", text): [Reason(Kind.SIGN, "Recalls nothing", "recalls nothing")]}
    [entry] = queue_of(repo, [Delete(Cue(".", text))], more_reasons=more).entries
    assert [reason.title for reason in entry.reasons] == [
        "Proposed: delete",
        "Resource names a missing file",
        "Is not a question",
        "Names a pull request or issue",
        "Recalls nothing",
    ]


def test_a_further_reason_moves_a_cue_up(repo):
    repo.hook(".", cues(PLAIN, PROPOSED))
    more = {Cue(".", PROPOSED): [Reason(Kind.SIGN, "Recalls nothing", "recalls nothing")]}
    assert texts_of(queue_of(repo, more_reasons=more)) == [PROPOSED, PLAIN]


def test_the_count_needs_no_comparison(mixed):
    quick = build_queue(mixed.tree(), findings_of(mixed))
    assert quick.headline == queue_of(mixed).headline


def test_a_copy_comes_early_beside_its_original_which_comes_late(repo):
    repo.hook(".", cues(ORIGINAL, STATUS))
    repo.hook("api", cues(ORIGINAL.lower()))
    copy, _, original = queue_of(repo).entries
    assert copy.nearest.cue == original.cue == Cue(".", ORIGINAL)
    assert copy.findings == original.findings != []


def test_no_cue_is_nearest_that_a_safe_fix_removes(mixed):
    nearest = [entry.nearest.cue for entry in queue_of(mixed).entries if entry.nearest]
    assert Cue("api", PLAIN) not in nearest


def test_nearest_by_meaning(repo, model):
    car, auto = "Why did we pick this car?", "What made us choose that automobile?"
    repo.hook(".", cues(car, PLAIN, auto))
    queue = queue_of(repo)
    [nearest] = [entry.nearest for entry in queue.entries if entry.cue.text == auto]
    assert (nearest.cue.text, nearest.by_meaning) == (car, True)
    assert "which cues are alike, by meaning" in queue.checked


def test_generated_cues_wait_only_with_a_finding(repo):
    repo.write("a.py")
    repo.hook(".", cues(json.dumps(new_cue(".", ["a.py"]))))
    repo.hook("api", cues(json.dumps(new_cue("api", ["api/gone.py"]) | {"priority": 0.5})))
    queue = queue_of(repo)
    assert [entry.folder for entry in queue.entries] == ["api"]
    assert any("2 automatic cues" in line for line in queue.not_checked)


def test_what_concerns_no_cue_keeps_the_queue_from_being_empty(repo):
    repo.hook(".", "resources: [{name: old.md, kind: file}]\n")
    queue = queue_of(repo, [Add(PLAIN, ".")])
    assert (queue.entries, queue.is_empty) == ([], False)
    assert queue.headline == "1 cue to review, 1 other finding"


def test_an_empty_queue_says_what_was_not_checked(repo):
    repo.hook(".")
    repo.hook("api", "recall_queries: [\n")
    repo.write(".memhooks.toml", '[audit]\nignore = ["MX205"]\n')
    done = repo.run("cues", "--to-review")
    assert done.returncode == 1
    assert done.stdout.startswith("No cues to review.\nChecked: ")
    for part in ("hooks with errors: api/MEMHOOKS.md", "turns off: MX205", "model is turned off"):
        assert part in done.stdout


@pytest.mark.parametrize(
    ("priorities", "remark"),
    [([1, 0.9, 0.9, 0.8, 0.3], "4 of 5"), ([1, 0.9, 0.9, 0.5, 0.3, 0.2], ""), ([1, 1], "")],
)
def test_the_remark_on_priorities(repo, priorities, remark):
    repo.hook(
        ".", cues(*(f"{{query: 'Why {n}?', priority: {p}}}" for n, p in enumerate(priorities)))
    )
    assert queue_of(repo).priority_remark.partition(" priorities")[0] == remark


def test_a_dismissed_group_is_no_reason(repo):
    repo.hook(".")
    repo.hook("a/x", cues(ORIGINAL))
    repo.hook("b/x", cues(ORIGINAL.lower()))
    [group] = findings_of(repo)
    commit(dismiss(repo.root, [group.key]), "person")
    entries = queue_of(repo).entries
    assert [(entry.findings, entry.reasons) for entry in entries] == [([], [])] * 2


@pytest.mark.parametrize(
    ("text", "signs"),
    [
        ("Why are RSA keys 2048 bits, as in RFC 4880?", []),
        ("Why does C# code call port :2020 on v1.2024?", []),
        ("Why is the cache defaced by 1000000 entries?", []),
        ("retry backoff history", ["is not a question"]),
        ("Why retry? Because the gateway drops calls.", ["goes on after its question"]),
        ("What broke in March 2024?", ["names a date (2024)"]),
        ("What broke on 3/1/2024?", ["names a date (3/1/2024)"]),
        ("What did PR #12 change?", ["names a pull request or issue (PR #12)"]),
        ("What did 4f9c2ab change?", ["names a commit (4f9c2ab)"]),
    ],
)
def test_signs(text, signs):
    assert list(signs_in(text)) == signs


def test_json_adds_reasons_and_nearest_to_what_cues_has(mixed):
    plain = {cue["id"]: cue for cue in mixed.json("cues")}
    listed = mixed.json("cues", "--to-review")
    assert [cue["query"] for cue in listed[:4]] == [PLAIN, DEAD, STATUS, SIMILAR]
    assert listed[2]["reasons"] == ["is not a question", "names a date (2024-03-01)"]
    assert listed[2]["nearest"] is None
    nearest = {"id": Cue(".", ORIGINAL).id, "path": "MEMHOOKS.md", "query": ORIGINAL}
    assert listed[3]["nearest"] == nearest
    for cue in listed:
        del cue["reasons"], cue["nearest"]
    assert {cue["id"]: cue for cue in listed} == plain


def test_a_folder_lists_its_own_cues_and_compares_them_with_all(mixed):
    listed = mixed.json("cues", "api", "--to-review")
    assert [cue["query"] for cue in listed] == [PLAIN, DEAD, SIMILAR]
    assert listed[2]["nearest"]["query"] == ORIGINAL


def test_the_text_is_compact_whole_and_shows_the_proposal(repo):
    long = "Why " + "very " * 40 + "\x1b[31mlong?"
    fields = {"query": long, "priority": 0.9, "when": {"roles": ["ops", "qa"]}}
    repo.hook(".", cues(PLAIN))
    hook = repo.hook("api", cues(json.dumps(fields)))
    tree = repo.tree()
    cue = Cue.of(tree.hook("api"), tree.hook("api").queries[0])
    leave_proposal(tree, [Delete(cue, "noise"), Add(PROPOSED, ".", reason="new")])
    assert repo.run("cues", "--to-review", cwd=".").stdout.splitlines()[:5] == [
        f"{cue.id} [{hook.parent.name}; priority 0.9; roles ops,qa] {long.replace(chr(27), '␛')}",
        "  Delete: noise",
        f"{Cue('.', PLAIN).id} [.] {PLAIN}",
        f"Proposed: Add `{PROPOSED}` to MEMHOOKS.md",
        "3 cues to review.",
    ]


@pytest.mark.parametrize("has_model", [False, True])
def test_it_needs_no_folder_to_write_in_and_downloads_nothing(mixed, tmp_path, request, has_model):
    blocked = tmp_path / "a-file"
    blocked.touch()
    if has_model:
        request.getfixturevalue("model")
    env = {**os.environ, "HOME": str(blocked), "HF_HUB_OFFLINE": "1"}
    if not has_model:
        del env["MEMHOOKS_MODEL"]
    done = mixed.run("cues", "--to-review", env=env)
    assert (done.returncode, done.stderr) == (0, "")
    assert f"which cues are alike, by {'meaning' if has_model else 'words'}" in done.stdout
    assert "could not be downloaded" not in done.stdout
    assert mixed.git("status", "--porcelain", "--ignored") == ""


def test_a_cue_that_a_hash_cuts_short_is_not_judged_by_its_fragment(repo):
    repo.hook(".", cues(PLAIN, "What broke in issue #88 with refunds?"))
    queue = queue_of(repo, [Add("Who pays?", ".")])
    assert [entry.cue.text for entry in queue.entries] == [PLAIN]
    assert queue.left_out == (
        "1 of the 2 cues are to review, and 1 new one. Left out: 1 cut short by a `#` (MX003)."
    )


@pytest.mark.parametrize(
    "hooks",
    [
        {".": cues(PROPOSED), "a": cues(PLAIN), "b": cues(PLAIN), "c": cues(PLAIN)},
        {".": cues(PLAIN, f"{{query: '{PLAIN}', priority: 0.6}}")},
        {".": cues(PLAIN, PLAIN.lower())},
    ],
)
def test_deleting_for_a_finding_never_takes_every_copy(repo, hooks):
    for folder, yaml in hooks.items():
        repo.hook(folder, yaml)
    copies = [entry for entry in queue_of(repo).entries if entry.findings]
    titles = {reason.title for entry in copies for reason in entry.reasons if reason.finding}
    assert len(copies) > 1
    for title in titles:
        assert not all(entry.is_dispensable_for(title) for entry in copies)
