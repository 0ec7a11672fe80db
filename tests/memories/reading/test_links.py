import json
import random
import subprocess

import pytest

from memhooks_engine.memories.migration.upgrade import upgrade
from memhooks_engine.memories.reading.body import read_body
from memhooks_engine.memories.reading.markdown import read_markup
from memhooks_engine.memories.reading.store import Store, rest_of_store
from memhooks_engine.memories.reading.targets import TargetNames
from tests.memories.migration.test_migrate import NAMES, SECTION, URN, USES, migrate
from tests.memories.test_validate import findings, validate
from tests.support.memories import memory_text
from tests.support.repository import BIN, Repository

NO_LINKS = [
    "<!-- [[a]] -->",
    "Text <!-- [[a]]\nmore --> text",
    "<!--\n\n## Relationships\n\n- uses [[a]]\n\n-->",
    "<!-- never closed\n\n[[a]]",
    "Text\n\n    if [[ -f a ]]; then",
    "> ```\n> [[a]]\n> ```",
    "1. Step\n\n   ~~~\n\n   [[a]]\n   ~~~",
    "````\n```\n\n[[a]]\n```\n````",
    "`x\n[[a]]` and ```[[a]]```",
    "<pre>\n\n[[a]]\n</pre>",
    "Use <code>[[a]]</code>",
    "\\[[a]]",
    "[[1]](https://example.org)",
]
ONE_LINK = [
    "<!-- note --> [[a]]",
    "- Item\n\n    [[a]]",
    "`<!--` [[a]] `-->`",
    "<details>\n[[a]]\n</details>",
    "- ```\n  never closed\n\n[[a]]",
    "\\`[[a]]\\`",
    "![image [[b]]](x.png) [[a]]",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("body", NO_LINKS + ONE_LINK)
def test_links_in_code_or_comments_are_no_links(body, newline):
    found = read_body(f"Plain.\n\n{body}\n".replace("\n", newline), 0)
    assert [link.target for link in found.wiki_links] == ["a"] * (body in ONE_LINK)
    assert found.section is None


def test_each_link_has_its_spans():
    text = (
        '---\r\n> - É [a `]` b](<x y.md> "Title") and\r\n>   [[c | d]] <urn:mif:e>\r\n'
        "\r\n[f]: g\\_.md\r\n"
    )
    assert [
        (link.target, *(text[a:b] for a, b in (link[2:4], link.target_span, link.label_span)))
        for link in read_markup(text, 5).links
    ] == [
        ("x y.md", '[a `]` b](<x y.md> "Title")', "<x y.md>", "a `]` b"),
        ("c", "[[c | d]]", "c ", " d"),
        ("urn:mif:e", "<urn:mif:e>", "<urn:mif:e>", ""),
        ("g_.md", "[f]: g\\_.md", "g\\_.md", ""),
    ]


def test_the_shortcut_for_plain_sections_agrees_with_the_parser():
    chance = random.Random(0)
    for _ in range(300):
        labels = ("".join(chance.choices("ab é*_&!()>#:\t`<\\[]", k=3)) for _ in range(2))
        newline = chance.choice(["\n", "\r\n", "\n\n"])
        text = newline.join(["## Relationships", *(f"- uses [{x}]({URN})" for x in labels), ""])
        assert read_markup(text, 0).links == read_markup(f"{text}\nMore.", 0).links


@pytest.mark.parametrize("opening", ["```", "<!--"])
def test_no_mirror_is_written_where_it_would_be_no_link(opening):
    result = upgrade(memory_text(USES, f"{opening}\ntext\n"), NAMES, {})
    assert result.text is None and "never closed" in result.notes[0]


def test_a_commented_out_line_is_neither_rewritten_nor_promoted():
    text = memory_text(body=f"{SECTION}<!--\n- uses [[other]]\n- uses [x]({URN})\n-->\n")
    assert upgrade(text, NAMES, {}) == upgrade(memory_text(), TargetNames(), {})


def identifier(number):
    return f"{number:08}-1111-4111-8111-111111111111"


FILES = [
    "org/blog/_semantic/decisions/database",
    "org/shop/_semantic/knowledge/database",
    "org/blog/_semantic/decisions/theme",
    "org/blog/_semantic/decisions/cache",
    "org/wiki/_semantic/decisions/cache",
    "org/shop/_semantic/decisions/twin",
    "org/shop/_episodic/sessions/twin",
    "org/shop/_procedural/runbooks/my notes",
]
SOURCE = "org/shop/_procedural/runbooks/pool.memory.md"
MEANINGS = {
    "database": 1,
    "theme": 2,
    "cache": "ambiguous",
    "twin": "ambiguous",
    "nothing": "not found",
    "../../../blog/_semantic/decisions/database.memory.md": 0,
    "/org/wiki/_semantic/decisions/cache.md": 4,
    "./my%20notes.memory.md": 7,
    "../theme.memory.md": "not found",
    identifier(3): 3,
}


@pytest.mark.parametrize(
    ("top", "named"),
    [(".", "."), (".", "org/shop/_procedural"), ("docs/memories", "docs/memories")],
)
def test_validation_migration_and_the_screen_agree_on_what_a_link_means(repo, top, named):
    for number, name in enumerate(FILES):
        repo.write(f"{top}/{name}.memory.md", memory_text(id=identifier(number)))
    lines = "".join(f"- uses [[{target}]]\n" for target in MEANINGS)
    source = repo.write(f"{top}/{SOURCE}", memory_text(body=SECTION + lines))
    bound = [identifier(m) for m in MEANINGS.values() if isinstance(m, int)]
    unbound = {target: m for target, m in MEANINGS.items() if isinstance(m, str)}

    (result,) = json.loads(validate(repo, named, "--format", "json").stdout)["results"]
    said = [w["message"] for w in result["warnings"] if w["message"].startswith("Relationship")]
    for message, (target, why) in zip(said, unbound.items(), strict=True):
        assert target in message and why in message

    folder = (repo.path / named).resolve()
    names = (path.relative_to(repo.path).as_posix() for path in folder.rglob("*.memory.md"))
    store, _ = Store(repo.root, None, {}, rest_of_store(str(folder))).reloaded(names)
    meant = (store.targets.meant(str(source), target) for target in MEANINGS)
    assert [found[0].id for found in meant if len(found) == 1] == bound

    migrate(repo, named, "--apply")
    after = read_body(source.read_text(), 0).edges
    assert [edge.target for edge in after if not edge.is_wiki] == bound
    assert [edge.target for edge in after if edge.is_wiki] == list(unbound)


def test_one_named_file_is_migrated_against_its_whole_store(repo):
    for number, name in enumerate(FILES):
        repo.write(f"{name}.memory.md", memory_text(id=identifier(number)))
    source = repo.write(SOURCE, memory_text(body=f"{SECTION}- uses [[database]]\n"))
    migrate(repo, SOURCE, f"{FILES[0]}.memory.md", "--apply")
    assert identifier(1) in source.read_text()


def test_a_slug_is_not_traded_for_an_id_that_two_memories_have(repo):
    for name in ("other", "copy"):
        repo.write(f"{name}.memory.md", memory_text(id=identifier(1)))
    repo.write("m.memory.md", memory_text(body=f"{SECTION}- uses [[other]]\n"))
    assert "[[other]] kept: its target shares its id" in migrate(repo, ".").stdout


def test_targets_that_are_no_memories_are_not_reported(repo):
    repo.write("README.md")
    lines = "".join(f"- uses [x]({to})\n" for to in ("https://example.org/a", "README.md", "#top"))
    repo.write("m.memory.md", memory_text(body=SECTION + lines))
    assert findings(repo, ".") == []


def test_two_repositories_are_two_stores(repo, tmp_path):
    other = Repository(tmp_path / "other")
    for store in (repo, other):
        store.write("m.memory.md", memory_text())
    assert findings(repo, ".", other.root) == []


def test_changed_looks_in_the_named_or_default_store(repo, tmp_path, monkeypatch):
    store = Repository(tmp_path / "store")
    for name in ("a/one", "b/two"):
        store.write(f"{name}.memory.md", memory_text(id="nope"))
    store.git("add", "-A")
    assert findings(repo, "--changed") == []
    assert findings(repo, "--changed", f"{store.root}/a") == [("one", "id")]
    assert validate(repo, "--changed", "typo").returncode == 1
    monkeypatch.setenv("MNEMONIC_ROOT", store.root)
    assert findings(repo, "--changed") == [("one", "id"), ("two", "id")]
    assert len(findings(store, "--changed")) == 2


@pytest.mark.parametrize("on_disk", ["broken", "repaired", "deleted"])
def test_a_git_hook_refuses_a_broken_staged_copy(repo, on_disk):
    check = f'#!/bin/sh\nexec "{BIN}/mnemonic-validate" --changed\n'
    repo.write(".git/hooks/pre-commit", check).chmod(0o755)
    path = repo.write("a/m.memory.md", memory_text(id="nope"))
    repo.git("add", "-A")
    if on_disk == "repaired":
        path.write_text(memory_text())
    elif on_disk == "deleted":
        path.unlink()
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        repo.git("--literal-pathspecs", "commit", "-m", "step")
    said = refusal.value.stderr.decode()
    assert said.count("Invalid UUID format") == 1
    assert ("in the staged copy" in said) == (on_disk != "broken")


@pytest.mark.parametrize("body", ["Step 1]: pin the version\n", "The range is (0, 1](strict)\n"])
def test_a_closing_bracket_alone_is_no_link(repo, body):
    repo.write("a/b/m.memory.md", memory_text(body=body))
    done = subprocess.run([f"{BIN}/mnemonic-audit", repo.root], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
