import json
import shutil

import pytest

from memhooks_engine.core import git
from tests.support.repository import Repository, cues


@pytest.fixture
def repo(repo):
    repo.hook(
        ".", cues("Secure?", "{query: Audit?, when: {roles: [qa]}}") + "backends: {p: {k: 1}}\n"
    )
    for folder in ("a", "a/b", "c"):
        repo.hook(folder, cues(f"In {folder}?"))
    repo.commit()
    return repo


def changes(repo, *arguments):
    return [
        (cause["hook"], change["change"], change["text"], change["folders"])
        for cause in repo.json("diff", *arguments)["causes"]
        for change in cause["changes"]
    ]


def test_a_cut_is_one_cause_with_the_folders_that_it_reaches(repo):
    repo.hook("a", "inherits: false\n" + cues("In a?"))
    assert changes(repo, "HEAD", "--role", "ops") == [
        ("a/MEMHOOKS.md", "lost", "Secure?", ["a", "a/b"]),
        ("a/MEMHOOKS.md", "lost", "p.k: 1", ["a", "a/b"]),
    ]
    done = repo.run("diff", "HEAD", "--exit-code", "--details", "a/b")
    assert done.returncode == 1 and "cut by a/MEMHOOKS.md:3" in done.stdout
    assert "reaches 1 folder: a/b" in done.stdout
    assert (
        repo.run("diff", "HEAD").returncode
        == repo.run("diff", "HEAD", "c", "--exit-code").returncode
        == 0
    )


def test_reformatting_and_ignored_hooks_are_no_change(repo):
    repo.write(
        "a/MEMHOOKS.md",
        "---\r\n# new\r\nrecall_queries: [{query: 'In a?'}]\r\nschema: memhooks/v2\r\n---\r\n",
    )
    repo.write(".gitignore", "/mine/MEMHOOKS.md\nc/\n")
    repo.hook("mine", cues("Private?"))
    assert repo.run("diff", "HEAD", "--exit-code").stdout == "Nothing changes in what agents get.\n"


def test_fields_settings_guidance_and_broken_plans(repo):
    repo.hook(
        "a",
        cues("In a?", "{query: Audit?, priority: 1}")
        + "sensitivity: secret\nexclude: [x]\nbackends: {p: {k: true}}\n",
        "Read.",
    )
    repo.hook("c", "tags: oops\n")
    shown = repo.run("diff", "HEAD", "--details").stdout
    for part in (
        "roles qa → all",
        "gained exclusion: x",
        "sensitivity: secret",
        "p.k (1 → true)",
        "gained guidance",
        "broken plan",
    ):
        assert part in shown
    repo.commit()
    assert ("c/MEMHOOKS.md", "mended", "agents get it again", ["c"]) in changes(repo, "HEAD..HEAD~")


def test_renamed_and_deleted_hooks(repo):
    repo.git("mv", "a", "z")
    (repo.path / "c/MEMHOOKS.md").unlink()
    assert changes(repo, "HEAD") == [("c/MEMHOOKS.md", "lost", "In c?", ["c"])]
    assert repo.json("diff", "HEAD")["renamed"] == [
        {"from": "a", "to": "z"},
        {"from": "a/b", "to": "z/b"},
    ]


def test_two_revisions_and_their_merge_base_leave_the_checkout_alone(repo):
    repo.git("checkout", "-qb", "topic")
    repo.hook("c", cues("In c?", "Topic?"))
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.hook("a/b", cues("In a/b?", "Main?"))
    repo.commit()
    repo.hook("a", cues("Uncommitted?"))
    before = repo.snapshot()
    assert [change[1:3] for change in changes(repo, "main..topic")] == [
        ("lost", "Main?"),
        ("gained", "Topic?"),
    ]
    assert [change[1:3] for change in changes(repo, "...topic")] == [("gained", "Topic?")]
    assert repo.snapshot() == before


def test_a_cue_that_no_longer_fits_is_reported(repo):
    repo.hook("c", cues("In c?", *(f"{{query: {'x' * 400}{n}, priority: 1}}" for n in range(60))))
    (cause,) = repo.json("diff", "HEAD")["causes"]
    assert cause["budget"][0]["pushed_off"] == ["Audit?", "In c?", "Secure?"]
    assert "now over the budget: c" in repo.run("diff", "HEAD", "--details").stdout


def test_repository_text_stays_text_in_markdown(repo):
    from markdown_it import MarkdownIt

    repo.hook("c", cues(json.dumps("`x` <img src=y> [a](b)\n# @team **z**")))
    html = MarkdownIt().render(repo.run("diff", "HEAD", "--format", "markdown").stdout)
    assert "<code>`x` &lt;img src=y&gt; [a](b)␊# @team **z**</code>" in html


def test_a_linked_worktree_and_a_shallow_clone(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    repo.git("clone", "-q", "--depth=1", f"file://{repo.root}", str(tmp_path / "shallow"))
    for name in ("linked", "shallow"):
        copy = Repository(tmp_path / name, git=False)
        copy.hook("c")
        assert changes(copy, "HEAD") == [("c/MEMHOOKS.md", "lost", "In c?", ["c"])]
    assert "this clone is shallow" in copy.run("diff", "HEAD~").stderr


def test_what_cannot_be_compared_is_status_2(repo):
    def failure(*arguments):
        done = repo.run("diff", "--exit-code", "--", *arguments)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
        return done.stderr

    assert "`--output=x` is not a revision" in failure("--output=x")
    shutil.rmtree(repo.path / ".git")
    assert "not a git repository" in failure("HEAD")
    repo.git("init", "-q")
    assert "no commits yet" in failure("HEAD")


def test_explain_all_streams_what_explain_gives_and_goes_on_past_a_failure(repo):
    repo.hook("a/b", "tags: oops\n")
    done = repo.run("explain", "--all", "--format", "json", "--role", "qa")
    expected = [repo.json("explain", folder, "--role", "qa") for folder in (".", "a", "c")]
    assert list(map(json.loads, done.stdout.splitlines())) == expected
    assert done.returncode == 1 and f"no plan for {repo.root}/a/b" in done.stderr


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_blob_names_agree_with_git(tmp_path, algorithm):
    repo = Repository(tmp_path, git=False)
    repo.git("init", "-q", f"--object-format={algorithm}")
    data = repo.hook(".", cues("Größe?")).read_bytes()
    name = repo.git("hash-object", "MEMHOOKS.md").strip()
    assert git.is_blob_of(name, data) and not git.is_blob_of(name, data + b"\n")
