import pytest

from memhooks_engine.agents.budgets import budget_for_agent
from memhooks_engine.core.writing import writer
from memhooks_engine.hooks.audit.examples import generated_cue, is_hook
from memhooks_engine.hooks.audit.fixing import fix_chosen
from memhooks_engine.hooks.audit.manual import EXPLANATIONS
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.reading.reader import read_hook
from tests.support.repository import Repository, cues, hook_text


def lay_out(repo, files):
    for name, text in files.items():
        if text is not None:
            (repo.hook if is_hook(name) else repo.write)(name, text)


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_a_rule_does_what_its_example_says(repo, tmp_path, findings, monkeypatch, model, rule):
    if rule.earlier:
        lay_out(repo, rule.earlier)
        repo.commit()
    lay_out(repo, rule.before)
    if rule.earlier:
        repo.commit()
    if rule.code == "MX209":
        monkeypatch.setenv(
            "MEMHOOKS_MAX_CHARS", str(budget_for_agent("claude-code").size_in(repo.tree(), ".") - 1)
        )
    found = findings(rule.code)
    assert found and all(finding.grade == rule.grade for finding in found)
    if found[0].fix:
        writer.commit(fix_chosen(repo.tree(), found), "person")
        expected = Repository(tmp_path / "expected", git=False)
        lay_out(expected, rule.before | rule.after)
        assert repo.snapshot() == expected.snapshot()
    else:
        lay_out(repo, rule.after)
    assert findings(rule.code) == []


@pytest.mark.parametrize(
    "code", [c for c, e in EXPLANATIONS.items() if e.before and c not in RULES]
)
def test_a_diagnostics_example_shows_it_and_its_repair(code):
    def codes(yaml):
        text = f"---\n{yaml}---\n" if yaml.startswith("schema") else hook_text(yaml)
        return [item.code for item in read_hook(".", "", text).diagnostics]

    assert code in codes(EXPLANATIONS[code].before["."])
    assert codes(EXPLANATIONS[code].after["."]) == []


ALIKE = [
    ("Why did we drop the nightly import?", "why did we drop nightly imports"),
    ("Why did we choose Postgres?", "Why was Postgres chosen?"),
    ("Which queries caused lock contention?", "What queries have caused the lock contention?"),
    ("Why is authentication cached?", "Why is authentcation cached?"),
    ("Who owns the colour settings?", "Who owns the color settings, exactly?"),
    ("Why don't we retry refunds?", "Why do we not retry refunds?"),
    ("Why do we receive duplicates?", "Why do we recieve duplicates?"),
    ("What is the retry policy for webhooks?", "What is the webhook retry policy?"),
    ("Which bugs and failures hit the DB?", "Which failures and bugs hit the db?"),
    ("Why did we choose Redis?", "Why did we choose Redis for this project?"),
    ("Why is `user_id` pinned?", "why do we pin user_id"),
    ("Why is GraphQL cached?", "why is graphql cached"),
    ("为什么我们选择了Redis？", "为什么我们选择 redis"),
    ("Почему мы выбрали Redis?", "почему мы выбрали redis"),
]
DIFFERENT = [
    ("Why did we enable caching?", "Why did we disable caching?"),
    ("What broke in PAY-1234?", "What broke in PAY-1235?"),
    ("What changed in 1.2?", "What changed in 12?"),
    ("Why do we retry refunds?", "Why do we not retry refunds?"),
    ("Why does auth call billing?", "Why does billing call auth?"),
    ("Why did we move from MySQL to Postgres?", "Why did we move from Postgres to MySQL?"),
    ("Why is the import synchronous?", "Why is the import asynchronous?"),
    ("Who owns the contract list?", "Who owns the contact list?"),
    ("Why did we choose C++?", "Why did we choose C?"),
    ("What broke in staging?", "What broke in staging and production?"),
    ("Why does the token cache expire?", "Why does the cache token expire?"),
    ("What is plan A for?", "What is the plan for?"),
    ("What replaced Redis?", "What did Redis replace?"),
    ("Which database do we currently use?", "Which database did we originally use?"),
    ("Why does GET /users fail?", "Why does /users fail?"),
    ("Who approves IT purchases?", "Who approves purchases?"),
    ("How are trial logs kept?", "How are trail logs kept?"),
    ("Why is user_id cached?", "Why is user_ids cached?"),
    ("Why is user_id cached?", "Why is user id cached?"),
    ("Why is _flush private?", "Why is flush private?"),
    ("Why is getUser cached?", "Why is getUsers cached?"),
    ("Why is `order` locked?", "Why is `orders` locked?"),
    ("What is in setting.py?", "What is in settings.py?"),
    ("Who calls AuthenticationService?", "Who calls AuthenticatonService?"),
    ("为什么启用缓存？", "为什么禁用缓存？"),
    ("Why use -v here?", "Why use -V here?"),
]


@pytest.mark.parametrize(("first", "second"), ALIKE + DIFFERENT)
def test_near_duplicates(repo, findings, first, second):
    repo.hook(".", cues(first))
    repo.hook("a", cues(second))
    assert len(findings("MX201")) == ((first, second) in ALIKE)


QUIET = {
    "1 is not true": {".": "backends: {p: {a: 1}}\n", "a": "backends: {p: {a: true}}\n"},
    "1 is not 1.0": {".": "backends: {p: {a: [1]}}\n", "a": "backends: {p: {a: [1.0]}}\n"},
    "a cut inherits nothing": {".": "tags: [t]\n", "a": "inherits: false\ntags: [t]\n"},
    "a short entity is not a long one": {".": "entities: [E]\n", "a": "entities: [{name: E}]\n"},
    "a copy that restores the root's": {".": cues("{query: q, tags: [s]}"), "a": cues("{query: q, tags: [t]}"), "a/b": cues("{query: q, tags: [s]}")},
    "an empty root": {".": ""},
    "a hook with a comment": {".": "", "a": "# Cues to come.\n"},
    "a deliberate widening": {".": cues("{query: q, when: {roles: [qa]}}"), "a": cues("{query: q, when: {}}")},
    "siblings that differ": {".": "", "a": cues("Why retry?"), "b": cues("Why wait?")},
    "resources that exist or are no files": {
        "a": "resources:\n"
        + "".join(f"  - {{name: '{n}', kind: file}}\n" for n in ("f.py", "a/f.py:3", "*.md", ".env", "https://x.invalid/a.md"))
        + "  - Architecture/Overview\n  - wiki/page.md\n",
        "a/f.py": "",
        ".gitignore": ".env\n",
    },
    "a root cue about two subtrees": {".": cues("Why do a/f.py and b/f.py differ?"), "a/f.py": "", "b/f.py": ""},
    "roles that are other words": {".": cues(*(f"{{query: q{n}, when: {{roles: [{r}]}}}}" for n, r in enumerate(["reviewer", "reviewer", "reviewee", "tier1", "tier1", "tier2"])))},
    "two numbers cut off by a hash": {".": cues("In PR #12?", "In PR #13?"), "a": cues("In PR #14?")},
    "a root cue that names another folder": {".": cues("How do a/f.py and the web app meet?"), "a/f.py": "", "web/f.py": ""},
    "a long question": {".": cues("Why " + "very " * 60 + "long?")},
}  # fmt: skip


@pytest.mark.parametrize("files", QUIET.values(), ids=QUIET)
def test_no_false_alarm(repo, findings, files):
    lay_out(repo, files)
    assert findings() == []


def test_a_repeat_that_restores_a_value_is_not_idle(repo, findings):
    repo.hook(".", cues("q", "{query: q, priority: 1}", "q"))
    assert [finding.code for finding in findings()] == ["MX215"]


def test_a_copy_of_an_ignored_hooks_cue_is_needed_in_other_clones(repo, findings):
    lay_out(repo, {".": "", "a": cues("q"), "a/b": cues("q"), ".gitignore": "/a/MEMHOOKS.md\n"})
    assert [finding.code for finding in findings()] == ["MX210"]


def test_below_a_broken_hook_only_local_fixes_are_offered(repo, findings):
    lay_out(repo, {".": cues("q"), "a": "tags: oops\n", "a/b": cues("q", "r", "r")})
    assert [finding.code for finding in findings()] == ["MX104"]


@pytest.mark.parametrize("committed", [True, False])
def test_an_anchor_follows_the_renames_that_git_shows(repo, findings, committed):
    repo.hook(".", cues(generated_cue(".", "one.py")))
    repo.write("one.py", "print('some content')\n")
    repo.commit()
    repo.git("mv", "one.py", "two.py")
    repo.commit()
    repo.git("mv", "two.py", "thrée.py")
    if committed:
        repo.commit()
    writer.commit(fix_chosen(repo.tree(), findings()), "person")
    assert repo.text() == hook_text(cues(generated_cue(".", "thrée.py")))


def test_the_budget_finding_names_what_falls_off_and_what_costs_most(repo, findings):
    many = cues("Lowest?", *(f"{{query: Q{n}, priority: 0.5}}" for n in range(60)))
    repo.hook(".", many + f"entities: [{'Long' * 100}]\n")
    repo.hook("a", cues("More?"))
    assert findings("MX209") == []  # The compact text says the entity once.
    (finding,) = (f for f in repo.json("audit", "--agent", "hermes") if f["code"] == "MX209")
    assert "cues: `Lowest?`" in finding["message"]
    assert "Longest: `entity LongLong" in finding["message"]
    assert "(62 copies)" in finding["message"]
