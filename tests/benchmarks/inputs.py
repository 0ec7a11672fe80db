"""Seeded repositories of hooks, and stores of memories."""

import json
import random
import uuid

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
SUBFOLDERS = 5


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


def _write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _folders(rng, count):
    names = ["."]
    for number in range(1, count):
        parent = names[(number - 1) // SUBFOLDERS]
        names.append(f"{parent}/{rng.choice(NOUNS)}{number}".removeprefix("./"))
    return names


def hooks(repo, count):
    """Write hooks. A quarter of them repeat a root cue, and an eighth have a dead anchor.

    Returns the deepest folder.
    """
    rng = random.Random(1)
    shared = [_cue(rng) for _ in range(6)]
    for folder in _folders(rng, count):
        names = [f"{folder}/{n}.py".removeprefix("./") for n in rng.sample(NOUNS, FILES_PER_HOOK)]
        for name in names[rng.random() < 0.125 :]:
            _write(repo.path / name)
        cues = list(shared) if folder == "." else [_cue(rng) for _ in range(rng.randint(4, 9))]
        cues += shared[:1] if folder != "." and rng.random() < 0.25 else []
        fields = {"recall_queries": [*cues, new_cue(folder, names)]}
        fields |= {"entities": [{"name": folder, "type": "COMPONENT"}], "tags": [rng.choice(NOUNS)]}
        lines = "\n".join(_block(fields))
        text = f"---\nschema: memhooks/v2\n# Ask the {rng.choice(NOUNS)} team.\n{lines}\n---\n"
        _write(repo.path / folder / "MEMHOOKS.md", f"{text}\nMind the {rng.choice(NOUNS)}.\n")
    return folder


def memories(repo, count):
    """Write memories into `store`. Every tenth has a legacy key."""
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
