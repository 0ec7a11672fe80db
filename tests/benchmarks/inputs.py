"""Seeded repositories and stores of many sizes and shapes."""

import itertools
import json
import random
import uuid
from functools import partial

from memhooks_engine.hooks.reading.generated import new_cue

NOUNS = """basket courier depot ledger parcel pallet refund route scanner shelf shift tariff ticket
van voucher warehouse label manifest customs dock driver forecast order picker return supplier
barcode carrier crate freight insurance locker permit quota seal sensor slot stock tally""".split()
VERBS = "audited capped delayed merged mirrored queued rebuilt rounded skipped sorted".split()
QUESTIONS = (
    "Why is the {} {} {verb} ahead of the {} {}?",
    "What went wrong once the {} {} was {verb} by the {} {}?",
    "When may a {} {} be {verb} without its {} {}?",
)
FILES_PER_HOOK = 4


def question(rng):
    return rng.choice(QUESTIONS).format(*rng.sample(NOUNS, 4), verb=rng.choice(VERBS))


def _cue(rng):
    if rng.random() < 0.6:
        return question(rng)
    roles = {"when": {"roles": [rng.choice(["ops", "qa"])]}} if rng.random() < 0.3 else {}
    return {"query": question(rng), "priority": rng.randint(1, 9) / 10, **roles}


def _block(value):
    """The lines of `value` in block style."""
    if isinstance(value, dict):
        for key, part in value.items():
            if isinstance(part, dict | list):
                yield from (f"{key}:", *(f"  {line}" for line in _block(part)))
            else:
                yield f"{key}: {json.dumps(part)}"
    elif isinstance(value, list):
        for part in value:
            first, *rest = _block(part)
            yield from (f"- {first}", *(f"  {line}" for line in rest))
    else:
        yield json.dumps(value)


def _flow(value):
    """With bare `memhooks:auto`, which libyaml rejects at first."""
    for key, part in value.items():
        yield f"{key}: {json.dumps(part)}".replace('"memhooks:auto"', "memhooks:auto")


def _write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _folders(rng, count, fan_out):
    names = ["."]
    for number in range(1, count):
        parent = names[(number - 1) // fan_out]
        names.append(f"{parent}/{rng.choice(NOUNS)}{number}".removeprefix("./"))
    return names


def hooks(repo, count, fan_out=5, root_cues=6, style=_block, schema="memhooks/v2"):
    """A quarter of them repeat a root cue, and an eighth have a dead anchor.

    Returns the deepest folder.
    """
    rng = random.Random(1)
    shared = [_cue(rng) for _ in range(root_cues)]
    for folder in _folders(rng, count, fan_out):
        names = [f"{folder}/{n}.py".removeprefix("./") for n in rng.sample(NOUNS, FILES_PER_HOOK)]
        for name in names[rng.random() < 0.125 :]:
            _write(repo.path / name)
        cues = list(shared) if folder == "." else [_cue(rng) for _ in range(rng.randint(4, 9))]
        cues += shared[:1] if folder != "." and rng.random() < 0.25 else []
        if schema == "memhooks/v2":
            fields = {"recall_queries": [*cues, new_cue(folder, names)]}
        else:
            fields = {"recall_queries": cues, "bank": "shop", "knowledge_pages": names}
        fields |= {"entities": [{"name": folder, "type": "COMPONENT"}], "tags": [rng.choice(NOUNS)]}
        lines = "\n".join(style(fields))
        text = f"---\nschema: {schema}\n# Ask the {rng.choice(NOUNS)} team.\n{lines}\n---\n"
        _write(repo.path / folder / "MEMHOOKS.md", f"{text}\nMind the {rng.choice(NOUNS)}.\n")
    return folder


def many_files(repo):
    for number in range(200_000):
        _write(repo.path / f"src/part{number % 100}/unit{number % 10_000}/file{number}.c")
    return hooks(repo, 20)


def long_gitignore(repo):
    forms = ("*.{}", "{}/", "/{}/out", "**/{}/cache", "!keep.{}")
    names = (f"{noun}-{verb}" for noun, verb in itertools.product(NOUNS, VERBS))
    lines = (form.format(name) for name in names for form in forms)
    _write(repo.path / ".gitignore", "\n".join(itertools.islice(lines, 500)) + "\n")
    return hooks(repo, 5_000)


def grown(repo, commits=400):
    """As a project grows: code comes, moves and goes, and the cues about it stay."""
    rng, files = random.Random(1), []
    deepest = hooks(repo, 40, fan_out=3)
    _write(repo.path / ".gitignore", "node_modules/\n__pycache__/\n*.log\n/dist\n.env\n")
    for number in range(5_000):
        _write(repo.path / f"node_modules/package{number % 250}/lib/file{number}.js")
    folders = sorted(path.parent for path in repo.path.rglob("MEMHOOKS.md"))
    for number in range(commits):
        folder, name = rng.choice(folders), f"{rng.choice(NOUNS)}_{number}"
        files.append(folder / f"{name}.py")
        _write(files[-1], "".join(f"def {v}_{name}(order):\n    return order\n" for v in VERBS))
        if number % 2:
            hook, cue = folder / "MEMHOOKS.md", f"Why is {rng.choice(VERBS)}_{name} slow?"
            _write(hook, hook.read_text().replace("queries:\n", f"queries:\n  - {cue}\n"))
        if number % 10 == 9:
            old = files.pop(rng.randrange(len(files)))
            old.rename(folder / f"new_{old.name}") if number % 20 == 9 else old.unlink()
        repo.commit()
    return deepest


def memories(repo, count):
    """Every tenth has a legacy key."""
    rng = random.Random(1)
    ids = [uuid.UUID(int=rng.getrandbits(128), version=4) for _ in range(count)]
    for number, identifier in enumerate(ids):
        target, title = f"urn:mif:{rng.choice(ids)}", question(rng)
        fields = {
            "id": str(identifier),
            "type": "semantic",
            "namespace": f"_semantic/{rng.choice(NOUNS)}",
            "created": "2026-05-04T09:00:00Z",
            "title": title,
            "tags": rng.sample(NOUNS, 2),
            "provenance": {
                "sourceType" if number % 10 else "source_type": "user_explicit",
                "confidence": 0.8,
            },
            "relationships": [{"type": "relates-to", "target": target}],
        }
        head, body = "\n".join(_block(fields)), " ".join(question(rng) for _ in range(10))
        _write(
            repo.path / "store" / f"team{number % 20}" / f"m{number}.memory.md",
            f"---\n{head}\n---\n\n{body}\n\n## Relationships\n\n- relates-to [Other]({target})\n",
        )
    return hooks(repo, 20)


HOOK_INPUTS = {
    "20": partial(hooks, count=20),
    "300": partial(hooks, count=300),
    "grown": grown,
    "5,000": partial(hooks, count=5_000),
    "50,000": partial(hooks, count=50_000),
    "cues": partial(hooks, count=6, root_cues=20_000),
    "deep": partial(hooks, count=40, fan_out=1),
    "files": many_files,
    "ignore": long_gitignore,
    "flow": partial(hooks, count=5_000, style=_flow),
}
LEGACY_INPUTS = {
    f"v1-{count:,}": partial(hooks, count=count, schema="memhooks/v1")
    for count in (20, 5_000, 50_000)
}
MEMORY_INPUTS = {
    f"memories-{count:,}": partial(memories, count=count) for count in (20, 2_000, 20_000)
}
