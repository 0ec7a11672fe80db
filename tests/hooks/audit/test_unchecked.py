"""A check that could not run says so, and the cache of commits never changes an answer."""

import json

import pytest

from tests.support.repository import Repository, cues


@pytest.fixture
def shop(repo):
    """`first_name` was renamed in the second commit, and `old_total` removed in the third."""
    repo.write("a.py", "def first_name():\n    pass\n")
    repo.write("b.py", "def old_total():\n    pass\n")
    repo.hook(".", cues("Why is first_name slow?", "Why does old_total round?"))
    repo.commit()
    repo.write("a.py", "def second_name():\n    pass\n")
    repo.commit()
    repo.write("b.py", "pass\n")
    repo.commit()
    return repo


def hints(repo):
    return [found["message"].split(" in ")[0] for found in repo.json("audit", "--select", "MX213")]


def test_a_damaged_commit_is_named_and_the_others_are_read(shop):
    blob = shop.git("rev-parse", "HEAD~1:b.py").strip()
    (shop.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert hints(shop) == ["`first_name` is now `second_name`, renamed"]
    done = shop.run("audit")
    assert "(MX213): Git could not read 1 commit" in done.stderr
    assert "not every check could run" in done.stdout


def test_every_format_says_that_a_clone_is_shallow(shop, tmp_path):
    shop.git("clone", "-q", "--depth=1", shop.path.as_uri(), str(tmp_path / "clone"))
    clone = Repository(tmp_path / "clone", git=False)
    done = {form: clone.run("audit", "--format", form) for form in ("json", "sarif", "github")}
    assert all("this clone is shallow" in each.stderr for each in done.values())
    assert json.loads(done["json"].stdout) == []
    (invocation,) = json.loads(done["sarif"].stdout)["runs"][0]["invocations"]
    assert "shallow" in invocation["toolExecutionNotifications"][0]["message"]["text"]
    assert done["github"].stdout.startswith("::warning title=Not checked::")


def test_hooks_below_a_broken_one_are_said_to_be_half_checked(repo):
    repo.hook(".", "tags: oops\n")
    repo.hook("a", cues("Who owns the ledger?"))
    assert "not compared with what they inherit" in repo.run("audit", "a").stderr


@pytest.mark.parametrize("file", [".gitattributes", ".git/info/attributes"])
def test_the_cache_follows_attributes_and_keeps_no_names(shop, private_home, file):
    attributes = shop.write(file, "*.py -diff\n")
    assert hints(shop) == []
    attributes.unlink()
    both = ["`first_name` is now `second_name`, renamed", "`old_total` was removed"]
    assert hints(shop) == both
    assert hints(shop) == both  # from the cache
    cached = [path.read_bytes() for path in private_home.rglob("scans/*")]
    assert any(b"commits" in data for data in cached)
    assert not any(b"second_name" in data for data in cached)
