"""Whatever is wrong with a file, a repair is either not offered or can be made."""

import os
import random

import pytest

from memhooks_engine.core.errors import EditError
from memhooks_engine.hooks.edits import repairs
from memhooks_engine.hooks.reading.model import PROVIDER_KEYS, QUERY_KEYS, TOP_KEYS
from memhooks_engine.hooks.reading.sources import Pending
from memhooks_engine.memories.operations import edits
from memhooks_engine.memories.reading.model import read_memory
from memhooks_engine.memories.reading.store import Store
from tests.support.memories import ID, memory_text
from tests.support.repository import hook_text

FILES = int(os.environ.get("MALFORMED_FILES", "400"))
VALUES = [
    *["", "~", "main", "hindsight", "5", "50", "-1", ".nan", "true", "no", "0,5", "'0.5'", "''"],
    *["[]", "{}", "[a, 1]", "[[a]]", "{a: b}", "{hindsight: 1}", "{hindsight: [bank]}", "a, B c"],
    *["a: b", "PR #12", '"C:\\new"', '"open', "*x", "*x", "&y 7", "!!str 5", "|", "@a", "é", "[a"],
    *["2026-01-23", "memhooks/v1", "user", ID.upper(), "9" * 400],
]
HOOK_KEYS = [*TOP_KEYS, *QUERY_KEYS, *PROVIDER_KEYS, "recall_queries", "hindsight", "roles"]
HOOK_KEYS += ["role", "name", "salience", "qury", "priorty", "tag", "5", "<<", "What broke"]
MEMORY_KEYS = ["id", "title", "type", "tags", "confidence", "provenance", "source_type", "temporal"]
MEMORY_KEYS += ["sourceType", "valid_from", "decay", "half_life", "relationships", "target", "5"]
MEMORY_KEYS += ["citations", "relevance", "url", "code_refs", "file", "created", "namespace", "<<"]


def mapping(chance, keys, depth=0):
    lines = []
    for key in chance.sample(keys, chance.randint(1, 3)):
        shape = chance.random() + 0.25 * depth
        if shape > 0.6:
            lines.append(f"{key}: {chance.choice(VALUES)}")
            continue
        inner = mapping(chance, keys, depth + 1)
        if shape < 0.3:
            inner = [f"- {inner[0]}", *(f"  {line}" for line in inner[1:])]
        elif shape < 0.4:
            inner = [f"- {chance.choice(VALUES)}"]
        lines += [f"{key}:", *(f"  {line}" for line in inner)]
    return lines


def malformed(seed, keys, whole):
    chance = random.Random(seed)
    anchored = chance.choice(["5", "[{bank: a, qury: b}]", "{query: a, bank: b, priority: 5}"])
    yaml = "\n".join([f"x: &x {anchored}", *mapping(chance, keys), ""])
    bare = f"---\n{yaml}---\n"
    text = chance.choice(
        [whole(yaml)] * 5
        + [bare, whole("", "") + bare, whole("", "") + whole(yaml), "\n" + whole(yaml)]
    )
    return chance.choice([text] * 4 + [text.replace("\n", "\r\n"), "\ufeff" + text])


def test_no_repair_of_a_hook_raises(repo):
    tree, made = repo.tree(), set()
    for seed in range(FILES):
        source = Pending(tree, {".": malformed(seed, HOOK_KEYS, hook_text)})
        hook = source.hook(".")
        for problem in hook.diagnostics:
            if repair := repairs.repair_for(hook, problem):
                assert repairs.quick_fix(source, ".", problem).files[0].after != hook.text
                made.add(repair.title.split()[0])
            else:
                with pytest.raises(EditError, match=r"no quick fix|has an old format"):
                    repairs.quick_fix(source, ".", problem)
    assert made >= {"Make", "Move", "Rename", "Put", "Remove"}


def test_no_repair_of_a_memory_raises(repo):
    name, made = "a.memory.md", set()
    for seed in range(FILES):
        text = malformed(seed, MEMORY_KEYS, memory_text)
        memory = read_memory(f"{repo.root}/{name}", text, None)
        store = Store(repo.root, None, {name: memory})
        for _, problem in store.problems:
            if repair := edits.repair_for(store, memory, problem):
                assert edits.quick_fix(store, name, problem).files[0].after != text
                made.add(repair.title.split()[0])
    assert made >= {"Make", "Migrate", "Put", "Join"}


@pytest.mark.parametrize("backends", ["hindsight", "[a]", "{hindsight: 5}", "{hindsight: bank}"])
def test_a_provider_key_is_not_moved_over_malformed_backends(repo, backends):
    repo.hook(".", f"recall_queries:\n  - query: Why?\n    bank: main\n    backends: {backends}\n")
    hook = repo.tree().hook(".")
    (problem,) = (item for item in hook.diagnostics if item.code == "MH017")
    assert repairs.repair_for(hook, problem) is None
