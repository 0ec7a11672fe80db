import random

import pytest

from memhooks_engine.core import git
from memhooks_engine.core.scanning.ignore import IgnoreLookup
from tests.support.repository import Repository

NAMES = ["a", "b", "build", "d1", ".hid", "x y", "é"]
GLOBS = [
    *NAMES,
    "*",
    "**",
    "b*",
    "?",
    "d[0-9]",
    "d[[:digit:]]",
    "[!a]",
    "*.md",
    "MEMHOOKS.md",
    "[z-a]",
]


def random_patterns(rng):
    def pattern():
        glob = "/".join(rng.choices(GLOBS, k=rng.choice([1, 1, 2, 3])))
        return rng.choice(["", "", "!"]) + rng.choice(["", "/"]) + glob + rng.choice(["", "/", " "])

    return rng.choice(["\n", "\r\n"]).join(pattern() for _ in range(rng.randint(0, 4))) + "\n"


@pytest.mark.parametrize("seed", range(4))
def test_discovery_agrees_with_git(repo, private_home, seed):
    rng = random.Random(seed)
    folders = {"/".join(rng.choices(NAMES, k=rng.randint(1, 3))) for _ in range(25)} | {"."}
    for folder in folders:
        repo.hook(folder)
    repo.git("add", *(f"{folder}/MEMHOOKS.md" for folder in sorted(folders)[: seed * 2]))
    (private_home / ".config/git").mkdir(parents=True)
    for _ in range(40):
        for name in [".gitignore", ".git/info/exclude", "a/.gitignore", "build/.gitignore"]:
            repo.write(name, random_patterns(rng))
        (private_home / ".config/git/ignore").write_text(random_patterns(rng))
        listed = repo.git("ls-files", "-z", "-c", "--others", "--exclude-standard").split("\0")
        expected = {name.rpartition("/")[0] or "." for name in listed if name.endswith(".md")}
        tree, lookup = repo.tree(), IgnoreLookup(repo.root)
        assert set(tree.hook_folders()) - tree.ignored == expected
        assert {folder for folder in folders if not lookup.ignores(tree.path(folder))} == expected


CLASSES = "alnum alpha blank cntrl digit graph lower print punct space upper xdigit nope"
BRACKETS = [
    *(f"[{sign}[:{name}:]]" for name in CLASSES.split() for sign in ("", "!")),
    *r"[:digit:] [[:digit:]-z] [a[:upper:]_] []] [!]] [^a] [\]a] [\a-\c] [a-] [z-a] [a".split(),
    *r"[--0] [[] [[:a] [a&&b] [a-c-e] \[ [a][!a] [\\] [é] [é][é]".split(),
]


def test_brackets_match_what_they_do_for_git(repo):
    names = [f"x{chr(code)}" for code in range(1, 128) if chr(code) != "/"] + ["xé", "xab", "x[a"]
    paths = [f"{folder}/{name}" for folder in range(len(BRACKETS)) for name in names]
    for folder, bracket in enumerate(BRACKETS):
        repo.write(f"{folder}/.gitignore", f"x{bracket}\n")
    asked = "\0".join(paths).encode()
    expected = git.records(repo.root, "check-ignore", "-z", "--stdin", stdin=asked)
    lookup = IgnoreLookup(repo.root)
    assert [path for path in paths if lookup.ignores(f"{repo.root}/{path}")] == expected


def test_a_configured_global_file_and_a_worktrees_shared_excludes_count(repo, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    repo.git("config", "core.excludesFile", str(repo.write("mine", "one\n")))
    repo.write(".git/info/exclude", "two\n")
    linked = Repository(tmp_path / "linked", git=False)
    for folder in ("one", "two", "three"):
        linked.hook(folder)
    assert linked.tree().hook_folders() == ["three"]


def test_a_nested_repository_has_its_own_root_and_rules(repo):
    repo.hook(".")
    repo.write(".gitignore", "out\n")
    Repository(repo.path / "inner").hook("out")
    tree = repo.tree()
    assert [hook.folder for hook in tree.chain("inner/out")] == ["inner/out"]
    assert tree.hook_folders() == [".", "inner/out"]


def test_linked_folders_are_not_followed(repo):
    repo.hook("real")
    (repo.path / "real/loop").symlink_to("..")
    assert repo.tree().hook_folders() == ["real"]
