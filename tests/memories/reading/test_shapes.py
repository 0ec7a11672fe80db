import pytest

from memhooks_engine.memories.reading.model import read_memory
from tests.support.memories import memory_text

JSON_LD = '{"@context": "https://mif-spec.dev/schema/context.jsonld", "@type": "Memory"}'


@pytest.mark.parametrize(
    ("yaml", "codes"),
    [
        ("modified: yesterday\n", ["MM044"]),
        ("temporal: {validFrom: PLACEHOLDER_DATE, validUntil: null, ttl: P1Y2W}\n", ["MM044"]),
        ("temporal:\n  decay: {halfLife: 7 days, strength: 7}\n", ["MM045", "MM046"]),
        ("temporal:\n  ttl: PT12H\n  decay: {halfLife: P0.5D, currentStrength: 1}\n", []),
        ("relationships: none\ncodeRefs: src/x.py\nprovenance: me\n", ["MM047"] * 3),
        ("codeRefs: [src/x.py]\nrelationships:\n", ["MM047"]),
    ],
)
def test_each_misshapen_field_is_named(yaml, codes):
    assert [problem.code for problem in read_memory("a", memory_text(yaml), None).problems] == codes


@pytest.mark.parametrize("title", ["[WIP]", "{a: b}"])
def test_a_title_is_text(title):
    assert [p.code for p in read_memory("a", memory_text(title=title), None).errors] == ["MM006"]


@pytest.mark.parametrize("name", ["a.memory.md", "a.memory.json", "a.jsonld"])
def test_json_ld_is_told_what_it_is(repo, name):
    repo.write(name, JSON_LD)
    result = repo.run(name, program="mnemonic-validate")
    assert result.returncode == 1 and "this is a JSON-LD document" in result.stdout


def test_a_capture_without_a_store_says_so(repo):
    repo.write("a.memory.md", memory_text())
    assert "there is no store" in repo.run(".", "--capture", program="mnemonic-validate").stderr
