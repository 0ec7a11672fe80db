"""`memhooks propose`, and the proposal that it leaves."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from memhooks_engine.core.writing.writer import commit
from memhooks_engine.hooks.pruning import ids
from memhooks_engine.hooks.pruning.actions import Keep
from memhooks_engine.hooks.pruning.ids import cue_id
from memhooks_engine.hooks.pruning.preparing import prepare_change
from memhooks_engine.hooks.pruning.proposal_format import InvalidProposal, read_proposal
from memhooks_engine.hooks.pruning.proposals import (
    FOLDER,
    leave_proposal,
    proposal_stamp,
    settle,
    waiting_proposal,
)
from memhooks_tui.demo import demo_files, leave_demo_proposal
from tests.support.repository import cues

A, B, C = cue_id(".", "A?"), cue_id(".", "B?"), cue_id("api", "C?")


@pytest.fixture
def project(repo):
    repo.hook(".", cues("A?", "B?"))
    repo.hook("api", cues("C?"))
    repo.write("web/page.ts")
    repo.write(".gitignore", "build/\n")
    repo.commit()
    return repo


def act(do, cue=None, **keys):
    return {"do": do, **({"cue": cue} if cue else {}), "reason": "Because.", **keys}


def propose(repo, *actions, options=(), **more):
    return repo.run("propose", "-", *options, stdin=json.dumps(actions), **more)


def waiting(repo):
    return [action.do for action in waiting_proposal(repo.tree()).actions]


def problems(repo, data):
    data = data if isinstance(data, bytes) else json.dumps(data).encode()
    with pytest.raises(InvalidProposal) as refusal:
        read_proposal(repo.tree(), data)
    return refusal.value.problems


def test_it_prints_the_effect_and_writes_only_a_folder_that_git_ignores(project):
    before = project.snapshot()
    git_files = {path: path.stat().st_mtime_ns for path in project.path.glob(".git/**/*")}
    stamp = proposal_stamp(project.root)
    done = propose(project, act("move", C, to="web"), act("keep", A), cwd="api")
    assert done.stdout.splitlines()[:-1] == [
        "api/MEMHOOKS.md",
        f"  {C} `C?`: Move to web/MEMHOOKS.md",
        "Keep 1 cue.",
        "note: web/MEMHOOKS.md is new",
        "note: api/MEMHOOKS.md is left empty, so it is deleted",
        "2 actions would change 2 hooks. No hook was written.",
    ]
    assert git_files == {path: path.stat().st_mtime_ns for path in project.path.glob(".git/**/*")}
    assert project.git("status", "--porcelain") == ""
    assert {n: data for n, data in project.snapshot().items() if FOLDER not in n} == before
    assert proposal_stamp(project.root) != stamp
    assert waiting(project) == ["move", "keep"]
    assert project.run("validate", "--all").returncode == 0


def test_it_needs_neither_a_state_folder_nor_a_cache(project, private_home):
    private_home.rmdir()
    private_home.write_text("Nothing can be made below a file, whoever runs the test.")
    done = propose(project, act("delete", A))
    assert (done.returncode, done.stderr, waiting(project)) == (0, "", ["delete"])


def test_apply_is_one_change_that_undo_takes_back(project):
    before = project.snapshot()
    propose(project, act("merge", C, into=A), act("set", A, priority="0.5"), act("keep", B))
    assert json.loads(project.run("propose", "--apply", "--format", "json").stdout)["applied"]
    assert [(cue["query"], cue.get("priority")) for cue in project.json("cues")] == [
        ("A?", 0.5),
        ("B?", None),
    ]
    assert not (project.path / FOLDER).exists()
    project.run("undo")
    assert project.snapshot() == before


def test_an_applied_keep_takes_a_cue_with_a_finding_out_of_the_queue(repo):
    vague = "What do I need to know?"
    repo.hook(".", cues(vague))
    assert repo.json("cues", "--to-review")[0]["reasons"]
    propose(repo, act("keep", cue_id(".", vague)), options=["--apply"])
    assert repo.json("cues", "--to-review") == []


def test_a_dry_run_writes_nothing(project):
    before = project.snapshot()
    done = propose(project, act("delete", A), options=["--apply", "--dry-run", "--diff"])
    assert "-  - A?" in done.stdout
    assert project.snapshot() == before


def test_a_refusal_lists_every_problem_and_leaves_the_waiting_proposal(project):
    propose(project, act("keep", A))
    before = project.snapshot()
    actions = [act("delete", A), act("delete", "nope"), act("merge", B, into=A), act("drop", C)]
    done = propose(project, *actions, options=["--apply"])
    assert done.returncode == 2
    places = [line.split(":")[0].strip() for line in done.stderr.splitlines()[1:]]
    assert places == ["actions 1 and 3", "action 2", "action 4"]
    assert project.snapshot() == before


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        ([act("delete", A), act("keep", A)], "both `delete` and `keep`"),
        ([act("delete", A), act("merge", A, into=B)], "both `delete` and `merge`"),
        ([act("merge", A, into=B), act("reword", A, text="X?")], "the cue that it is merged into"),
        ([act("reword", A, text="X?"), act("reword", A, text="Y?")], "two texts"),
        ([act("move", A, to="api"), act("move", A, to="web")], "two folders"),
        ([act("merge", A, into=B), act("merge", A, into=C)], "two cues"),
        ([act("set", A, priority=0.1), act("set", A, priority=0.2)], "two values for `priority`"),
        ([act("merge", A, into=A)], "merged into itself"),
        ([act("merge", a, into=b) for a, b in [(A, B), (B, C), (C, A)]], "actions 1, 2 and 3"),
        ([act("delete", 12345678)], "`cue` must be one string, not 12345678"),
        ([act("delete", [A, B])], "`cue` must be one string"),
        ([act("merge", A)], "`into` is missing"),
        ([{"do": "delete", "cue": A}], "`reason` is missing"),
        ([{"action": "delete", "cue": A}], "`do` is missing"),
        (["delete"], "must be an object"),
        ([act("set", A, priority=0.5, tagz=["x"])], "write `tags`"),
        ([act("reword", A, text="X?", priority=0.5)], "`reword` has no key `priority`"),
        ([act("set", A)], "needs a field"),
        *[
            ([act("set", A, priority=value)], "a number from 0 to 1")
            for value in (7, -1, "high", "0,5", True, "nan", float("inf"), [0.5])
        ],
        ([act("set", A, tags="one, two")], "give a list"),
        ([act("set", A, roles=[1])], "`roles` is [1]"),
        ([act("set", A, entities=[{"nme": "X"}])], "`entities` is"),
        ([act("set", A, backends="mem0")], "`backends` is"),
        ([act("reword", A, text=" ")], "`text` is missing or empty"),
        ([act("reword", A, text="X\x1b[2J?")], "U+001B"),
        ([act("reword", A, text="x" * 2001)], "limit of 2,000 characters"),
        *[
            ([act("move", A, to=folder)], "outside the repository's files")
            for folder in ("..", "api/../../x", "/", ".git/hooks", "a\0b", "way-out")
        ],
        ([act("add", text="X?", to="missing")], "there is no folder `missing`"),
        ([act("add", text="X?", to="web/page.ts")], "there is no folder"),
        ([act("add", text="X?", to="build")], "Git ignores build/MEMHOOKS.md"),
        ([act("move", A, to="build")], "other clones would lose the cue"),
        (b"", "it is empty"),
        (b'[{"do": "keep"},\n]', "line 2"),
        (b"[{'do': 'keep'}]", "double quotes"),
        (b'[{"do": "keep", "cue": "a", "cue": "b"}]', "has `cue` twice"),
        (b'["caf\xe9"]', "not valid UTF-8"),
        (b'{"delete": [], "keep": []}', "one JSON list"),
        (b"```\n[]\n```\n```\n[]\n```", "2 Markdown code blocks"),
        pytest.param(b"[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(b" " * (4 * 2**20 + 1), "limit of 4 MiB", id="large"),
    ],
)
def test_a_problem_is_named(project, actions, expected):
    project.write("build/out.js")
    (project.path / "way-out").symlink_to(project.path.parent)
    (problem,) = problems(project, actions)
    assert expected in problem


def test_a_proposal_that_is_too_large_to_store_leaves_nothing(repo):
    text = "Why " + "very " * 20_000 + "long {}?"
    repo.hook(".", cues(*(text.format(number) for number in range(22))))
    repo.hook("api", cues(*(text.format(number) for number in range(22))))
    repo.commit()
    every_cue = [cue for hook in repo.tree().hooks() for cue in ids.cues_in(hook)]
    with pytest.raises(InvalidProposal, match="4 MiB"):
        leave_proposal(repo.tree(), [Keep(cue) for cue in every_cue])
    assert not (repo.path / FOLDER).exists()


def test_an_id_that_two_cues_share_is_refused(project, monkeypatch):
    monkeypatch.setattr(ids, "_short_hash", lambda value: "same")
    assert "share the id csame" in problems(project, [act("delete", "csame")])[0]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: f'{{"summary": "Tidied", "actions": {text}}}'.encode(),
        lambda text: f"```json\n{text}\n```".encode("utf-8-sig"),
        lambda text: f"Here it is:\r\n\r\n```\r\n{text}\r\n```\r\nDone.".encode(),
        lambda text: text.replace(A, f" {A.upper()}").replace('"move"', '"Move"').encode(),
        lambda text: text.replace("0.5", '"0.5"').replace('"web"', '"./web/"').encode(),
        lambda text: text.replace('"web"', '"web/MEMHOOKS.md"').encode(),
    ],
)
def test_a_file_is_read_as_people_save_it(project, save):
    actions = [act("move", A, to="web"), act("set", A, priority=0.5), act("reword", B, text="É?")]
    text = json.dumps(actions, indent=2, ensure_ascii=False)
    tree = project.tree()
    assert read_proposal(tree, save(text)) == read_proposal(tree, text.encode())


@pytest.mark.parametrize("text", ["x: [y] # z", "--- 'a' \"b\"", "null", "0.5", "*a &b !c"])
def test_a_text_stays_text_in_the_hook(project, text):
    actions = act("reword", A, text=text), act("add", text=text, to="web")
    propose(project, *actions, options=["--apply"])
    assert [cue["query"] for cue in project.json("cues")] == [text, "B?", "C?", text]


def test_a_second_proposal_replaces_what_it_contradicts_and_leaves_the_rest(project):
    propose(project, act("set", A, priority=0.1), act("merge", B, into=A), act("keep", C))
    done = propose(project, act("delete", A))
    assert waiting(project) == ["keep", "delete"]
    assert "Still waiting from before: 1 action" in done.stdout
    assert project.run("propose", "--discard").stdout == "Discarded the proposal.\n"
    assert not (project.path / FOLDER).exists()


def test_proposals_that_are_made_together_all_wait(project):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda n: propose(project, act("add", text=f"N{n}?", to=".")), range(4)))
    assert waiting(project) == ["add"] * 4


def test_a_stale_action_is_a_notice_and_goes_with_the_settled_ones(project):
    propose(project, act("delete", A), act("delete", B), act("delete", C))
    project.hook(".", cues("query: A?\n    priority: 0.5", "B?"))
    (on_b, on_c), notices = waiting_proposal(project.tree())
    assert notices == ("Dropped a `delete`: `A?` in MEMHOOKS.md has changed since",)
    settle(project.tree(), [on_b])
    assert waiting_proposal(project.tree()) == ((on_c,), ())
    settle(project.tree(), [on_c])
    assert not (project.path / FOLDER).exists()


def test_a_merge_that_waits_follows_its_target(project):
    propose(project, act("merge", C, into=A), act("reword", A, text="New?"), act("delete", B))
    _, reword, _ = waiting_proposal(project.tree()).actions
    commit(prepare_change(project.tree(), [reword]), "person")
    project.run("remove", "--query", "B?")
    notices = settle(project.tree(), [reword])
    assert notices == ["Dropped a `delete`: `B?` is no longer in MEMHOOKS.md"]
    (merge,) = waiting_proposal(project.tree()).actions
    assert (merge.cue.text, merge.into.text) == ("C?", "New?")


def test_a_committed_proposal_is_neither_read_nor_written(project):
    propose(project, act("delete", A))
    project.git("add", "--force", FOLDER)
    project.commit()
    assert "git rm" in project.run("propose", "--apply").stderr
    assert propose(project, act("keep", B)).returncode == 1
    assert project.git("status", "--porcelain") == ""


def test_a_linked_folder_is_not_followed(project, tmp_path):
    propose(project, act("delete", A))
    elsewhere = shutil.move(project.path / FOLDER, tmp_path / "elsewhere")
    (project.path / FOLDER).symlink_to(elsewhere)
    before = {path: path.read_bytes() for path in elsewhere.iterdir()}
    assert waiting(project) == []
    assert "is a link" in propose(project, act("keep", B)).stderr
    assert "is a link" in project.run("propose", "--discard").stderr
    assert {path: path.read_bytes() for path in elsewhere.iterdir()} == before


@pytest.mark.parametrize(
    ("old", "new"),
    [('"format": 1', '"format": 2'), ('"web"', '"../x"'), ('["api"', '["../api"'), ("{", "")],
)
def test_a_damaged_proposal_is_a_notice_until_it_is_discarded(project, old, new):
    propose(project, act("move", C, to="web"))
    path = project.path / FOLDER / "actions.json"
    path.write_text(path.read_text().replace(old, new))
    actions, (notice,) = waiting_proposal(project.tree())
    assert actions == () and "--discard" in notice
    project.run("propose", "--discard")
    assert not path.parent.exists()


def test_the_demos_proposal_and_the_safe_fixes_leave_no_finding_on_a_cue(repo):
    for name, text in demo_files().items():
        repo.write(name, text)
    repo.commit()
    leave_demo_proposal(repo.path)
    tree = repo.tree()
    commit(prepare_change(tree, waiting_proposal(tree).actions, safe_fixes=True), "person")
    lines = repo.run("audit").stdout.splitlines()
    assert [line for line in lines if line.startswith(("note[", "hint["))] == [
        "note[MX205]: the file `docs/refund-policy.md` does not exist"
    ]
