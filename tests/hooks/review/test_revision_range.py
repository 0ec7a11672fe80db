"""What `diff` compares with, with and without a revision."""

import pytest

from tests.support.repository import Repository, cues


@pytest.fixture
def repo(repo):
    """It is on `topic`, and `main` has moved on since."""
    repo.hook(".", cues("Base?"))
    repo.commit()
    repo.git("branch", "topic")
    repo.hook("later", cues("Later?"))
    repo.commit()
    repo.git("switch", "-q", "topic")
    repo.hook("web", cues("Topic?"))
    repo.commit()
    return repo


@pytest.fixture
def clone(repo, tmp_path_factory):
    def make(*options):
        path = tmp_path_factory.mktemp("clone")
        repo.git("clone", "-q", *options, f"file://{repo.path}", str(path))
        return Repository(path, git=False)

    return make


def changes(repo, *arguments):
    entries = repo.json("diff", *arguments)["summary"]["changes"]
    return [f"{entry['kind']} {entry['text']}" for entry in entries]


def failure(repo):
    done = repo.run("diff")
    assert (done.returncode, done.stdout) == (2, "")
    return done.stderr


@pytest.mark.parametrize("default", ["main", "master"])
def test_by_default_only_the_branchs_own_work_is_shown(repo, default):
    repo.git("branch", "-M", "main", default)
    repo.hook("api", cues("Uncommitted?"))
    assert changes(repo) == ["gained Uncommitted?", "gained Topic?"]
    assert f"the merge base with `{default}`." in repo.run("diff").stdout
    assert repo.json("diff")["base"] == repo.git("merge-base", default, "HEAD").strip()
    assert changes(repo, "web") == ["gained Topic?"]


@pytest.mark.parametrize("revisions", ["main", "main..", "main..topic"])
def test_a_named_branch_keeps_gits_meaning_and_says_that_it_has_moved_on(repo, revisions):
    assert changes(repo, revisions) == ["gained Topic?", "lost Later?"]
    assert "`main` has moved on by 1 commit" in repo.json("diff", revisions)["note"]
    for form in "human", "markdown":
        assert "`memhooks diff main..." in repo.run("diff", revisions, "--format", form).stdout


@pytest.mark.parametrize("revisions", ["main...", "HEAD~"])
def test_an_ancestor_needs_no_note(repo, revisions):
    assert repo.json("diff", revisions)["note"] is None


def test_on_the_default_branch_uncommitted_changes_are_compared(repo):
    repo.git("switch", "-q", "main")
    repo.hook("api", cues("Uncommitted?"))
    assert changes(repo) == ["gained Uncommitted?"]
    assert "only uncommitted changes" in repo.run("diff").stdout


def test_the_remote_says_which_branch_is_the_default(repo, clone):
    repo.git("switch", "-q", "main")
    repo.git("switch", "-qc", "trunk")
    repo.hook("trunk", cues("Trunk?"))
    repo.commit()
    copy = clone()
    copy.hook("api", cues("Unpushed?"))
    copy.git("add", "-A")
    copy.git("-c", "user.name=T", "-c", "user.email=t@example.com", "commit", "-qm", "unpushed")
    assert changes(copy) == ["gained Unpushed?"]
    copy.git("switch", "-qc", "next")
    copy.hook("web", cues("Next?"))
    assert changes(copy) == ["gained Next?"]
    copy.git("switch", "-q", "--detach")
    assert changes(copy) == ["gained Next?"]


def test_an_unknown_default_branch_is_not_guessed(repo):
    repo.git("branch", "-M", "main", "trunk")
    assert "cannot tell which branch is the default" in failure(repo)
    repo.git("branch", "-D", "trunk")
    assert changes(repo) == []


def test_a_shallow_clone_says_what_it_lacks(repo, clone):
    repo.git("switch", "-q", "main")
    assert "fetch that branch" in failure(clone("--depth=1", "--branch=topic"))
    both = clone("--depth=1", "--branch=topic", "--no-single-branch")
    assert "git fetch --unshallow" in failure(both)
    assert "may have moved on" in both.json("diff", "origin/main")["note"]


def test_without_commits_there_is_nothing_to_compare_with(repo, tmp_path_factory):
    assert "no commits yet" in failure(Repository(tmp_path_factory.mktemp("empty")))
    repo.git("switch", "-q", "--orphan", "fresh")
    assert "this branch has no commits yet" in failure(repo)
    assert changes(repo, "main") == ["lost Base?", "lost Later?"]
