"""Legacy hooks that people have edited: only the old tools' own text may go."""

import random
import re

import pytest

from memhooks_engine.hooks.migration.decisions import Choices
from memhooks_engine.hooks.migration.migrator import Migrator
from tests.hooks.migration.test_migrate import block, v1
from tests.support.repository import cues, hook_text

HEADING = "## In-session retrieval cues"
CLOSING = "These are routing cues only. Durable facts belong in the memory backend."
TEMPLATE = (
    "# Optional memory categories. Empty means no type restriction.\n"
    "# Hindsight: world | experience | observation\n"
)
PAGES = "# Existing standing answers / synthesized resources worth reading first.\n"


def migrated(repo, text):
    repo.write("MEMHOOKS.md", text)
    return Migrator(repo.tree(), Choices()).outcome(".")


@pytest.fixture(params=["\n", "\r\n"], ids=["LF", "CRLF"])
def saved(request):
    return lambda text: text.replace("\n", request.param)


@pytest.mark.parametrize(
    ("kind", "lines", "prose"),
    [
        ("notes", [HEADING, "", CLOSING], ""),
        (
            "notes",
            ["These are routing", "cues only. Durable facts belong in", "the memory backend."],
            "",
        ),
        (
            "notes",
            [f"{CLOSING} No backend deploys on Fridays."],
            "No backend deploys on Fridays.\n",
        ),
        ("notes", [f"Mind the cue order. {CLOSING}"], "Mind the cue order.\n"),
        ("notes", [CLOSING.replace("only", "mostly")], "These are routing cues mostly.\n"),
        ("notes", [f"{HEADING} (ask Ops)"], None),
        ("notes", ["```sh", "- x", CLOSING, "```"], None),
        ("notes", ["<!--", "- Retired?", "-->"], None),
        ("notes", ["One.", "", HEADING, "", CLOSING, "", "Two."], "One.\n\nTwo.\n"),
        ("notes", ["```json", "[]", "```", "- Ask Ops first"], "- Ask Ops first\n"),
        ("auto", ["Before substantive work here, call Ops about anything involving:"], None),
        ("auto", ["- `a.py` but not `b.py`"], None),
        ("auto", ["- `src/billing/`", "- `PaymentService`", "- `never touch prod.db`"], None),
    ],
)
def test_what_stays_of_a_block(repo, saved, kind, lines, prose):
    prose = "\n".join([*lines, ""]) if prose is None else prose
    outcome = migrated(repo, saved(v1(body=block(kind, *lines))))
    assert outcome.text == saved(hook_text(body=prose and f"\n{prose}"))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (cues("In #payments?  # why"), cues('"In #payments?"  # why')),
        (cues("#12 broke?"), cues('"#12 broke?"')),
        (cues("query: #12 broke?"), cues('query: "#12 broke?"')),
        (cues("Auth: why PR #12?"), cues('"Auth: why PR #12?"')),
        ("entities:\n  - name: Ticket #42\n", 'entities:\n  - name: "Ticket #42"\n'),
        ("exclude:\n  - PR #9\n  - Old: all\n", 'exclude:\n  - "PR #9"\n  - "Old: all"\n'),
        ("scope: team #2\ntags: PR #9\n", 'scope: "team #2"\ntags:\n  - "PR #9"\n'),
        (
            "mental_models:\n  - RFC #7\n",
            'resources:\n  - name: "RFC #7"\n    kind: mental-model\n',
        ),
        (f"\n{TEMPLATE}memory_types: []\n\nscope: s\n", "\nscope: s\n"),
        (f"\n{PAGES}mental_models: []\nknowledge_pages: []\n\nscope: s\n", "\nscope: s\n"),
        ("\n# bank: old\nmemory_types: []\n", "\n# bank: old\n"),
        ("entities: []\nresources: []\nbackends: {}\n", ""),
        (cues("query: q\n    memory_types: []\n    entities: []"), cues("query: q")),
        ("exclude: []  # on purpose\n", "exclude: []  # on purpose\n"),
    ],
)
def test_what_stays_of_the_frontmatter(repo, saved, before, after):
    assert migrated(repo, saved(v1(before))).text == saved(hook_text(after))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (v1("bank: team #2\n"), "`#2` is read as a comment"),
        (v1(cues("Issue # 42?")), "`# 42?` is read as a comment"),
        (v1("tags: [\n  PR #9\n ]\n"), "`#9` is read as a comment"),
        (hook_text("bank: b\n" + cues("PR #9?")), "`#9?` is read as a comment"),
        (v1("tags:\n  - &t PR #9\n  - *t\n"), "`#9` is read as a comment"),
        (v1("memory_types: []  # ask Ops\n"), "with it the comment `# ask Ops`"),
        (v1("inherits: only the tags\n"), "`inherits: only the tags` did not cut"),
    ],
)
def test_what_loses_its_effect_is_named(repo, text, named):
    assert named in "\n".join(migrated(repo, text).remarks)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (v1("bank: a\nbank: b\n"), "given twice"),
        (hook_text("bank: a\nbackends: {hindsight: {bank: b}}\n"), "another value"),
        (v1(body=block("notes", "```json", '[{"query": "a", "query": "b"}]', "```")), "twice"),
        (v1(body=block("notes", "<<<<<<< HEAD", "- a", "=======", "- b", ">>>>>>> x")), "merge"),
        ("<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n", "merge"),
    ],
)
def test_a_hook_that_says_two_things_is_left(repo, text, cause):
    outcome = migrated(repo, text)
    assert outcome.text is None and cause in outcome.problem


LEGACY = v1(
    f"\nbank: main\n\n{TEMPLATE}memory_types: []\n\n{PAGES}mental_models: []\n"
    "knowledge_pages:\n  - Runbook\n\nconnection_types:\n  - causal\n\nentities: []\n\n"
    "recall_queries:\n  - Why so\n  - query: Why not\n    memory_types: []\n\n"
    "exclude:\n  - old drafts\n",
    "\n# MemHooks\n"
    + block("auto", "## Auto-maintained recall anchors", "", "- `a.py`", "- `os.path`", "", CLOSING)
    + block("notes", HEADING, "", "- Why retry?", "- Why wait?", "", CLOSING),
)
IN_YAML = ["{line} #{word}", "{line} # {word}", "{line}  #{word}", "# {word}\n{line}"]
IN_YAML += ["{line}\n  # - {word}", "# {word}: off\n{line}", "{line}\n# {word} backend cues"]
IN_BODY = ["{line} Ask {word} about the backend.", "{word} first. {line}", "{line}\n- {word}"]
IN_BODY += ["{line}\n- `{word}`", "{line} `{word}`", "{line}\n  - {word}", "{line}\n\n### {word}"]
IN_BODY += ["{line}\n<!-- {word} -->", "{line}\n```\n{word}\n```", "{start} {word} {rest}"]


def hand_edited(text, chance):
    """The text with a few edits, and the word that each one brought in."""
    lines = text.splitlines()
    fence = lines.index("---", 1)
    places = [n for n, line in enumerate(lines) if line != "---" and "<!--" not in line]
    words = []
    for place in chance.sample(places, 4):
        words.append(f"word{place}x")
        start, _, rest = lines[place].rpartition(" ")
        habit = chance.choice(IN_YAML if place < fence else IN_BODY)
        lines[place] = habit.format(line=lines[place], word=words[-1], start=start, rest=rest)
    return "\n".join([*lines, ""]), words


def test_no_word_that_a_person_wrote_is_lost(repo, saved):
    repo.write("a.py")
    chance = random.Random(0)
    for _ in range(100):
        text, words = hand_edited(LEGACY, chance)
        outcome = migrated(repo, saved(text))
        assert outcome.text, (outcome.problem, text)
        removed = [remark for remark in outcome.remarks if "is removed" in remark]
        told = [outcome.text, *removed, *(anchor.written for anchor in outcome.anchors)]
        assert [word for word in words if word not in "".join(told)] == [], text
        assert saved(outcome.text.replace("\r\n", "\n")) == outcome.text
        if "\n\n\n" not in text:
            assert not re.search(r"\n\r?\n\r?\n", outcome.text), text
        assert migrated(repo, outcome.text).generation is None
