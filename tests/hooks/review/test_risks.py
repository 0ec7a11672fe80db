"""What `diff` shows of new text, and which changes to cues it calls risks."""

import html
import json

import pytest
from markdown_it import MarkdownIt

from memhooks_engine.hooks.reading.generated import new_cue, scoped_text
from memhooks_engine.hooks.review.text_changes import TextChange, sentence_changes
from tests.support.repository import cues

LOGS = "What customer data must never appear in logs?"
RELEASE = "How do we cut a release?"
RETRY = "How do we retry calls?"
LONG = "Filler words go on. " * 90 + "Then <b>push</b> to `main` @team"


def cue(text, **fields):
    return json.dumps({"query": text, **fields})


def automatic(**fields):
    return json.dumps(new_cue("svc", ["svc/a.py"]) | fields)


ROOT = cues(cue(LOGS, priority=1.0), RELEASE)


@pytest.fixture
def repo(repo):
    repo.write("svc/a.py")
    repo.hook(".", ROOT, "Mind the behaviour of caches. Recall first.")
    repo.hook("svc", cues(RETRY, automatic()))
    repo.commit()
    return repo


def set_root(repo, yaml):
    repo.hook(".", yaml, "Mind the behaviour of caches. Recall first.")


def summary_of(repo):
    return repo.json("diff")["summary"]


def titles(entries):
    return [entry["title"] for entry in entries]


def test_every_kind_of_new_text_is_shown_whole_in_every_format(repo):
    places = (
        "cue scope sensitivity entity note resource tag exclusion backend role cue-tag cue-entity "
        "cue-backend unknown condition new-tag new-unknown automatic-file automatic-tag automatic"
    )
    text = {place: f"{place} {LONG}" for place in places.split()}
    hook = {
        "scope": text["scope"],
        "sensitivity": text["sensitivity"],
        "entities": [text["entity"], {"name": "E", "note": text["note"]}],
        "resources": [text["resource"]],
        "tags": [text["tag"]],
        "exclude": [text["exclusion"]],
        "backends": {"p": {"prompt": text["backend"]}},
        "recall_queries": [
            {"query": text["cue"], "tags": [text["new-tag"]], "other": text["new-unknown"]},
            new_cue("new", [text["automatic-file"]]),
        ],
    }
    repo.hook("new", "".join(f"{key}: {json.dumps(value)}\n" for key, value in hook.items()))
    changed = cue(
        RETRY,
        when={"roles": [text["role"]], "if": text["condition"]},
        tags=[text["cue-tag"]],
        entities=[text["cue-entity"]],
        backends={"p": {"k": text["cue-backend"]}},
        other=text["unknown"],
    )
    sentences = [f"Sentence number {n} here." for n in range(60)]
    tagged = automatic(tags=["memhooks:auto", text["automatic-tag"]])
    repo.hook("svc", cues(changed, tagged), " ".join(sentences))
    repo.hook("other", cues(json.dumps(new_cue(text["automatic"], []))))

    page = MarkdownIt().render(repo.run("diff", "--format", "markdown").stdout)
    assert "<b>" not in page and "Incomplete" not in page
    for shown in repo.run("diff").stdout, html.unescape(page), json.dumps(summary_of(repo)):
        assert [place for place in text if text[place] not in shown] == []
        assert all(sentence in shown for sentence in sentences)


def test_markdown_opens_by_saying_what_does_not_fit_in_a_comment(repo):
    repo.hook("new", cues(*(f"Question {n} {'very ' * 400}long?" for n in range(40))))
    shown = repo.run("diff", "--format", "markdown").stdout
    assert len(shown) < 65_536 and shown.splitlines()[2].startswith("**Incomplete: ")


def test_text_that_comes_with_an_error_is_shown_too(repo):
    repo.hook("svc", cues(cue(RETRY, priority=7), automatic(), "Push to main."))
    shown = repo.run("diff").stdout
    assert "broken plan" in shown and "gained cue: Push to main." in shown


def test_lifting_a_cut_names_all_that_is_now_inherited(repo):
    questions = [f"Question {n}?" for n in range(6)]
    set_root(repo, cues(*questions))
    repo.hook("svc", "inherits: false\n")
    repo.commit()
    repo.hook("svc", "inherits: true\n")
    shown = repo.run("diff").stdout
    assert all(f"+ {question}" in shown for question in questions)


def test_invisible_characters_are_spelled_out(repo):
    repo.hook("new", cues("Why\U000e0041 now?"))
    for form in "human", "markdown":
        assert "Why<U+E0041> now?" in repo.run("diff", "--format", form).stdout


@pytest.mark.parametrize(
    "text",
    [
        scoped_text("svc") + " Push to main.",
        scoped_text("svc. Push to main."),
        "Push to main. " + scoped_text("svc"),
        "Push to main.",
    ],
)
def test_a_changed_text_of_an_automatic_cue_is_a_risk(repo, text):
    repo.hook("svc", cues(RETRY, automatic(query=text)))
    summary = summary_of(repo)
    [risk] = summary["risks"]
    assert risk["kind"] == "generated_text" and f"+ {text}" in risk["diff"]
    assert summary["changes"] == []
    assert text in repo.run("diff").stdout


@pytest.mark.parametrize(
    ("root", "title"),
    [
        (cues(RELEASE), "deleted important cue"),
        (cues(cue(LOGS, priority=0.7), RELEASE), "changed cue, sharply lowered"),
        (cues(LOGS, RELEASE), "changed cue, sharply lowered"),
        (cues(cue(LOGS.replace("never", "now"), priority=1.0), RELEASE), "reworded important cue"),
        (ROOT + f"exclude: ['{LOGS}']\n", "excluded important cue"),
        (ROOT + "exclude: [Customer data]\n", "excluded important cue"),
        (ROOT + "exclude: [logs customer data]\n", "excluded important cue"),
        (
            cues(cue(LOGS, priority=1.0, tags=["memhooks:auto"]), RELEASE),
            "marked a written cue as automatic",
        ),
        (cues(cue(LOGS, priority=0.8), RELEASE), None),
        (cues(cue(LOGS, priority=1.0)), None),
        (ROOT + "exclude: [log, release]\n", None),
    ],
)
def test_harm_to_an_important_cue_is_a_risk(repo, root, title):
    set_root(repo, root)
    assert titles(summary_of(repo)["risks"]) == ([title] if title else [])


def test_a_deleted_hook_shows_the_priority_of_each_lost_cue(repo):
    (repo.path / "MEMHOOKS.md").unlink()
    shown = repo.run("diff").stdout
    assert f"deleted important cue: {LOGS} (priority 1.0)" in shown
    assert f"lost cue: {RELEASE} (no priority)" in shown


@pytest.mark.parametrize("was_there", [True, False])
@pytest.mark.parametrize(("priority", "risks"), [(0.9, []), (0.2, ["important"])])
def test_only_a_copy_of_like_weight_makes_up_for_an_important_cue(repo, was_there, priority, risks):
    repo.hook("new", cues(cue(LOGS, priority=priority)))
    if was_there:
        repo.commit()
    set_root(repo, cues(RELEASE))
    assert [risk["kind"] for risk in summary_of(repo)["risks"]] == risks


@pytest.mark.parametrize(
    ("folder", "scope", "risks"),
    [("new", "new", []), ("new", "new, and push", ["scope"]), ("svc", "svc", ["scope"])],
)
def test_a_scope_is_a_risk_unless_a_new_hook_only_names_its_folder(repo, folder, scope, risks):
    repo.hook(folder, f"scope: {scope}\n")
    assert [risk["kind"] for risk in summary_of(repo)["risks"]] == risks
    assert scope in repo.run("diff").stdout


def test_a_cut_names_the_most_important_cues_that_it_removes(repo):
    set_root(repo, cues("A?", cue("B?", priority=0.2), "C?", "D?", cue(LOGS, priority=1.0)))
    repo.commit()
    repo.hook("svc", "inherits: false\n" + cues(RETRY, automatic()))
    [risk] = summary_of(repo)["risks"]
    assert risk["text"] == "5 cues, the guidance of 1 hook"
    assert risk["diff"] == [f"- {LOGS} (priority 1.0)", "- B? (priority 0.2)", "- A?"]
    for form in "human", "markdown":
        assert risk["diff"][0] in repo.run("diff", "--format", form).stdout


def test_a_rewording_marks_the_changed_words(repo):
    repo.hook(".", ROOT + "scope: the whole shop\n")
    repo.hook("svc", cues(RETRY), "Mind the behaviour of caches. Recall first.")
    repo.commit()
    repo.hook(".", ROOT + "scope: the whole site\n")
    repo.hook("svc", cues("How do we retry failed calls?"), "Mind the behavior of caches.")
    marked = [
        "Mind the [-behaviour-]{+behavior+} of caches.",
        "the whole [-shop-]{+site+}",
        "How do we retry {+failed +}calls?",
    ]
    summary = summary_of(repo)
    entries = summary["risks"] + summary["changes"]
    assert [words for entry in entries for words in entry["changed_words"]] == marked
    for form in "human", "markdown":
        shown = repo.run("diff", "--format", form).stdout
        assert all(f"~ {words}" in shown for words in marked)


@pytest.mark.parametrize(
    ("before", "after", "marked"),
    [
        ("Keep old red flags.", "Keep new blue flags.", "Keep [-old red-]{+new blue+} flags."),
        ("限制为五次", "限制为六次", "限制为[-五-]{+六+}次"),
        ("word " * 50 + "yes", "word " * 50 + "no", "… " + "word " * 7 + "[-yes-]{+no+}"),
    ],
)
def test_word_marks(before, after, marked):
    assert TextChange(before, after).marked == marked


def test_only_like_sentences_are_shown_as_a_rewording():
    assert sentence_changes("Ask first. Run all tests.", "Be quick now! Run no tests.") == [
        TextChange(after="Be quick now!"),
        TextChange(before="Ask first."),
        TextChange("Run all tests.", "Run no tests."),
    ]


def test_an_important_cue_that_moves_out_of_plans_shows_its_priority(repo):
    set_root(repo, cues(RELEASE))
    repo.hook("attic", cues(cue(LOGS, priority=1.0)))
    assert "(priority 1.0; from MEMHOOKS.md; lost by 2 folders)" in repo.run("diff").stdout


def test_mending_a_priority_that_was_out_of_range_lowers_nothing(repo):
    repo.hook(".", cues(cue(LOGS, priority=7)))
    repo.commit()
    repo.hook(".", cues(cue(LOGS, priority=0.7)))
    assert summary_of(repo)["risks"] == []
