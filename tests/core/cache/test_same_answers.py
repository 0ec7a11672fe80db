"""Whatever happens to a repository, a cached answer equals the uncached one."""

import contextlib
import os
import random
import shutil
import subprocess
import time

import pytest

import memhooks_engine as memhooks
from memhooks_engine.agents.budgets import budget_for_agent
from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.core.files import stamps
from memhooks_engine.core.scanning import discovery
from memhooks_engine.hooks.audit.grouping import group_cues, written_texts
from memhooks_engine.hooks.audit.incremental import IncrementalAudit
from memhooks_engine.hooks.audit.run import audit, audit_hook, enabled_rules
from memhooks_engine.hooks.reading import reader, validation
from memhooks_engine.hooks.reading.generated import scoped_text
from memhooks_engine.similarity.links import Linker
from tests.support.repository import cues, hook_text

SEEDS = range(int(os.environ.get("CACHE_SEEDS", 4)))
FOLDERS = ["a", "a/b", "a/b/c", "d", "d/e", "build"]
BUDGET = budget_for_agent("hermes")
SWAP = str.maketrans("AB", "BA")  # an edit that keeps the size
PATTERNS = ["a/", "b", "build/", "d/e/MEMHOOKS.md", "!d/e", "*.py", "MEMHOOKS.md", "memhooks.md"]


def random_hook(rng, folder):
    names = [f"{rng.choice([folder, folder, folder, 'd'])}/{rng.choice('xy')}.py" for _ in "12"]
    anchors = ", ".join(f"{{name: {name}, kind: file}}" for name in names)
    extra = rng.choice(["", "", "priority: 1, "])
    generated = f"{{query: '{scoped_text(folder)}', {extra}tags: ['memhooks:auto'], "
    key, text = rng.choice(["tags", "tagz", "bank"]), rng.choice(["Why A?", "Why B?"])
    anchored = f"{generated}resources: [{anchors}]}}"
    return hook_text(f"{key}: [t]\n" + cues(text, anchored, *written_cues(rng)))


def written_cues(rng):
    """They make each rule look beyond its hook."""
    path = f"{rng.choice(FOLDERS)}/{rng.choice('xyz')}.py"
    role = rng.choice(["reviewer", "reviewer", "reveiwer"])
    texts = [
        f"Why does {path} retry?",
        f"Who calls charge_{rng.choice('AB')}?",
        f"{{query: Who owns it, resources: [{{name: {path}, kind: file}}]}}",
        f"{{query: Which limits apply to refunds, when: {{roles: [{role}]}}}}",
        rng.choice(["Why do we retry refunds?", "Why don't we retry refunds?"]),
        "Who is on call for billing?",
    ]
    return rng.sample(texts, rng.randrange(4))


def rewrite_keeping_times(path, text):
    status = path.stat()
    path.write_text(text)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def disturb(rng, repo, home):
    folder, other = rng.sample(FOLDERS, 2)
    path, hook = repo.path / folder, repo.path / folder / "MEMHOOKS.md"
    file, patterns = path / f"{rng.choice('xy')}.py", "\n".join(rng.sample(PATTERNS, 2)) + "\n"
    steps = [
        lambda: repo.write(hook, random_hook(rng, folder)),
        *[lambda: rewrite_keeping_times(hook, hook.read_text().translate(SWAP))] * 4,
        lambda: rewrite_keeping_times(repo.path / ".gitignore", patterns),
        lambda: repo.write(file, "code\n" * 20),
        lambda: file.write_text(f"def charge_{rng.choice('AB')}(): ...\n"),
        lambda: (repo.path / other).symlink_to(path),
        lambda: repo.hook(".", cues("Why A?", *written_cues(rng))),
        lambda: repo.write(".memhooks-dismissed", f'["MX105", "{folder}", "cue Why A?"]'),
        lambda: repo.write(".memhooks.toml", f'[audit]\nignore = ["MX10{rng.choice("15")}"]'),
        lambda: file.symlink_to(repo.path / other / "x.py"),
        lambda: repo.write(path / "memhooks.md", hook_text()),
        lambda: rng.choice([hook, file]).unlink(),
        lambda: hook.replace(repo.path / other / "MEMHOOKS.md"),
        lambda: path.rename(repo.path / other),
        lambda: shutil.rmtree(path),
        lambda: repo.write(rng.choice([path, repo.path]) / ".gitignore", patterns),
        lambda: repo.write(rng.choice([".ignore", ".git/info/exclude"]), patterns),
        lambda: repo.write(home / ".config/git/ignore", patterns),
        lambda: repo.git("add", "--force", folder),
        lambda: repo.git("rm", "-rq", "--cached", folder),
        lambda: repo.git("mv", file, path / "z.py"),
        lambda: repo.git("checkout", "-qf", rng.choice(["HEAD~1", "main"])),
        lambda: repo.git("sparse-checkout", *rng.choice([["set", folder], ["disable"]])),
        lambda: repo.git("init", "-q", folder),
        repo.commit,
    ]
    for step in rng.sample(steps, len(steps)):
        with contextlib.suppress(OSError, subprocess.CalledProcessError):
            step()
            break


def answers(repo):
    tree = repo.tree()
    tree.read_all()
    return (
        memhooks.validate(repo.root, whole_root=True),
        memhooks.validate(repo.path / "a"),
        memhooks.prune(repo.root, whole_root=True, dry_run=True),
        [(hook.folder, hook.text, hook.lists, hook.diagnostics) for hook in tree.hooks()],
        tree.ignored,
    )


def audits(repo, budget):
    tree = repo.tree()
    tree.read_all()
    links = Linker(repo.root).links(written_texts(tree))
    groups = group_cues(tree, links, dismissed(repo.root))
    return list(audit(tree, tree.hook_folders(), budget=budget, groups=groups))


def settle():
    time.sleep(stamps._TICK / 1e9 + 0.002)


def fill(repo, rng):
    repo.hook(".")
    repo.write(".gitignore", "build/\n")
    for folder in FOLDERS:
        repo.write(f"{folder}/x.py", f"{folder}\n" * 20 + "def charge_A(): ...\n")
        repo.write(f"{folder}/MEMHOOKS.md", random_hook(rng, folder))
    repo.commit()


@pytest.mark.parametrize("seed", SEEDS)
def test_no_change_makes_the_cache_lie(repo, private_home, monkeypatch, seed):
    rng = random.Random(seed)
    fill(repo, rng)
    for _ in range(25):
        disturb(rng, repo, private_home)
        if rng.random() < 0.8:
            settle()
        budget = BUDGET._replace(cap=500) if rng.random() < 0.1 else BUDGET
        cached, audited = answers(repo), audits(repo, budget)
        with monkeypatch.context() as patch:
            patch.setenv("MEMHOOKS_NO_CACHE", "1")
            assert cached == answers(repo)
            assert audited == audits(repo, budget)


def audited_again(running, tree):
    source = tree.snapshot()
    groups = group_cues(source, Linker(tree.root).links(written_texts(source)), ())
    return list(running.audit(source, enabled_rules(tree.root), BUDGET, groups, False))


@pytest.mark.parametrize("seed", SEEDS)
def test_auditing_only_what_an_edit_reaches_gives_the_whole_audit(repo, seed):
    rng = random.Random(seed)
    fill(repo, rng)
    settle()
    tree, running = repo.tree(), IncrementalAudit()
    tree.read_all()
    for _ in range(12):
        assert audited_again(running, tree) == audits(repo, BUDGET)
        folder = rng.choice([".", *FOLDERS[:-1]])
        hook = repo.write(f"{folder}/MEMHOOKS.md", random_hook(rng, folder))
        if rng.random() < 0.2:
            hook.unlink()
        tree.reload(folder)
        if rng.random() < 0.2:
            repo.commit()
            settle()


def test_only_the_hooks_that_a_change_reaches_are_audited_again(repo, monkeypatch):
    for folder in [".", *FOLDERS]:
        repo.hook(folder, "tags: [t]\n")
    repo.commit()
    settle()
    tree, running = repo.tree(), IncrementalAudit()
    tree.read_all()
    assert any(result.findings for result in audited_again(running, tree))
    repo.hook("a/b", cues("Which parcels are weighed twice?"))
    tree.reload("a/b")
    audited = []
    monkeypatch.setattr(
        "memhooks_engine.hooks.audit.incremental.audit_hook",
        lambda *given: audited.append(given[1]) or audit_hook(*given),
    )
    assert audited_again(running, tree) == audits(repo, BUDGET)
    assert audited == [".", "a", "a/b", "a/b/c"]


def test_a_folder_that_comes_back_is_walked(repo):
    tree = repo.tree()
    assert tree.list_hooks("back") == []
    repo.hook("back")
    assert tree.list_hooks("back") == ["back"]


def test_only_what_changed_is_read_again(repo, monkeypatch):
    fill(repo, random.Random(0))
    settle()
    memhooks.validate(repo.root)
    repo.hook("d", "tagz: []\n")
    read = []
    monkeypatch.delattr(discovery, "walk")
    monkeypatch.setattr(
        validation, "load_hook", lambda *where: read.append(where[2]) or reader.load_hook(*where)
    )
    found = memhooks.validate(repo.root)
    assert read == [f"{repo.root}/d/MEMHOOKS.md"]
    assert [item.code for item in found if item.path == read[0]] == ["MH002"]


def test_parsed_hooks_are_not_parsed_again(repo, monkeypatch):
    fill(repo, random.Random(0))
    repo.write("d/MEMHOOKS.md", "---\nschema: memhooks/v1\ntagz: []\n---\n")
    settle()
    first = answers(repo)
    monkeypatch.delattr(reader, "read_hook")
    tree = repo.tree()
    tree.read_all()
    assert [(h.folder, h.text, h.lists, h.diagnostics) for h in tree.hooks()] == first[3]


def test_a_file_as_young_as_the_clock_has_no_stamp(repo, monkeypatch):
    path = repo.hook(".")
    written = path.stat().st_ctime_ns
    monkeypatch.setattr(time, "time_ns", lambda: written + 5_000_000)
    assert stamps.stamp(str(path)) is None
    monkeypatch.setattr(time, "time_ns", lambda: written + 3_000_000_000)
    assert stamps.stamp(str(path))
