"""Whatever happens to a store or to the code that it names, it reads the same from the cache."""

import contextlib
import os
import random
import time

import pytest

from memhooks_engine.memories.reading import model, validation
from memhooks_engine.memories.reading.rules import GROUPS
from memhooks_engine.memories.reading.scopes import scopes_of
from memhooks_engine.memories.reading.store import open_store
from tests.core.cache.test_same_answers import SEEDS, SWAP, rewrite_keeping_times
from tests.support.stores import memory, urn


def random_memory(rng):
    code = f"codeRefs:\n  - {{file: {rng.choice('xy')}.py, line: {rng.randint(1, 4)}}}\n"
    links = [("uses", "It", urn(rng.randrange(6)))]
    return memory(rng.randrange(6), "T", yaml=f"tags: [{rng.choice('AB')}]\n{code}", links=links)


def disturb(rng, repo):
    file, other = (repo.path / f"s/{name}.memory.md" for name in rng.sample("abcde", 2))
    code = repo.path / f"{rng.choice('xy')}.py"
    steps = [
        lambda: repo.write(file, random_memory(rng)),
        lambda: rewrite_keeping_times(file, file.read_text().translate(SWAP)),
        lambda: repo.write(code, "\n" * rng.randrange(5)),
        lambda: rewrite_keeping_times(code, " " * code.stat().st_size),
        lambda: rng.choice([file, code]).unlink(),
        lambda: file.replace(other),
        lambda: other.exists() and os.symlink(other.name, file),
    ]
    with contextlib.suppress(OSError):
        rng.choice(steps)()


def answers(groups):
    files, _ = validation.find_files(["s"])
    results = list(validation.validate_files(files, groups))
    whole = open_store("s", os.getcwd()).memories
    return validation.add_store_problems(scopes_of(["s"]), results, groups), whole


@pytest.fixture
def stocked(repo, monkeypatch):
    monkeypatch.setattr(validation, "_WORTH_CACHING", 1)
    monkeypatch.chdir(repo.path)
    for name in "abcde":
        repo.write(f"s/{name}.memory.md", random_memory(random.Random(name)))
    return repo


@pytest.mark.parametrize("seed", SEEDS)
def test_every_answer_equals_the_uncached_one(stocked, monkeypatch, seed):
    rng = random.Random(seed)
    for _ in range(25):
        disturb(rng, stocked)
        time.sleep(rng.choice([0, 0.025]))
        cached = answers(groups := rng.choice([GROUPS, GROUPS, ["schema"]]))
        with monkeypatch.context() as patch:
            patch.setenv("MEMHOOKS_NO_CACHE", "1")
            assert answers(groups) == cached


def test_only_what_changed_is_read_again(stocked, monkeypatch):
    time.sleep(0.025)
    answers(GROUPS)
    stocked.write("s/c.memory.md", memory(9, "New"))
    read, load = [], validation.load_memory
    monkeypatch.setattr(
        validation, "load_memory", lambda p, *a, **k: read.append(p) or load(p, *a, **k)
    )
    answers(GROUPS)
    assert read == [f"{stocked.root}/s/c.memory.md"]


def test_an_unchanged_store_is_opened_without_parsing(stocked, monkeypatch):
    time.sleep(0.025)
    first = open_store("s", stocked.root).memories
    assert all(each.life.created for each in first.values())
    monkeypatch.delattr(model, "parse_document")
    assert open_store("s", stocked.root).memories == first
