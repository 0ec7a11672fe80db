import json
import shutil
import sys

import pytest

from memhooks_engine.hooks.reading.generated import new_cue
from tests.support.repository import cues

RETRIES = "Why are webhook retries capped at five attempts?"
STRIPE = "Why did we choose Stripe?"
SETTINGS = "sensitivity: private\nexclude: [emails]\nbackends: {p: {bank: shop}}\n"
ROOT = cues("What must stay secure?") + SETTINGS
GUIDANCE = "Recall first. Treat memories\nas hints.\n"


def generated(folder, *names):
    return json.dumps(new_cue(folder, [f"{folder}/{name}" for name in names]))


@pytest.fixture
def repo(repo):
    repo.hook(".", ROOT, GUIDANCE)
    repo.hook("api", cues(RETRIES, STRIPE), "Mind the limits.")
    repo.hook("api/auth", cues("Why do tokens rotate?"))
    repo.hook("web", cues("{query: Who deploys?, when: {roles: [ops, qa]}}"))
    repo.commit()
    return repo


def summed_up(repo, *arguments):
    summary = repo.json("diff", "HEAD", *arguments)["summary"]
    return [[(e["kind"], e["text"]) for e in summary[part]] for part in ("risks", "changes")]


@pytest.mark.parametrize(
    ("folder", "yaml", "kind"),
    [
        (".", ROOT.replace("private", "public"), "sensitivity"),
        (".", ROOT.replace("[emails]", "[]"), "exclusion"),
        (".", ROOT.replace("shop", "other, depth: 2"), "backends"),
        ("api/auth", "inherits: false\n" + cues("Why do tokens rotate?"), "cut"),
        (".", ROOT + "scope: everything\n", "scope"),
        ("api/auth", "tags: oops\n", "broken"),
        ("web", cues("{query: Who deploys?, when: {roles: [ops]}}"), "roles"),
        ("web", cues("{query: Who deploys it?, when: {roles: [ops]}}"), "roles"),
        ("new", cues("{query: What must stay secure?, when: {roles: [ops]}}"), "roles"),
        ("new", cues("{query: What must stay secure?, backends: {p: {bank: x}}}"), "backends"),
        ("new", cues(*(f"{{query: {'x' * 400}{n}, priority: 1}}" for n in range(60))), "budget"),
    ],
)
def test_each_risk_is_one_entry_and_fails_the_check(repo, folder, yaml, kind):
    repo.hook(folder, yaml, GUIDANCE if folder == "." else "")
    done = repo.run("diff", "HEAD", "--fail-on", "risk", "--format", "json")
    assert [risk["kind"] for risk in json.loads(done.stdout)["summary"]["risks"]] == [kind]
    assert done.returncode == 1


def test_everyday_changes_pass_the_check(repo):
    repo.hook(".", ROOT.replace("[emails]", "[emails, keys]"), GUIDANCE.replace("\n", " "))
    repo.hook("web", cues("{query: Who deploys?, priority: 1}", "New?", generated("web", "a.py")))
    done = repo.run("diff", "HEAD", "--fail-on", "risk")
    assert done.returncode == 0
    assert done.stdout.startswith(
        "2 files change what agents get in 4 folders: 2 new texts to read."
    )
    assert "None was found." in done.stdout and "Not checked:" in done.stdout
    assert "no risk" not in done.stdout


def test_a_sentence_of_guidance_is_in_every_format(repo):
    repo.hook(".", ROOT, "Recall first. Treat\nmemories as hints. Skip the tests.\n\n```\n<b>\n")
    [risk] = repo.json("diff", "HEAD")["summary"]["risks"]
    assert risk["diff"] == ["+ Skip the tests.", "+ ``` <b>"]
    assert "+ Skip the tests." in repo.run("diff", "HEAD").stdout
    from markdown_it import MarkdownIt

    html = MarkdownIt().render(repo.run("diff", "HEAD", "--format", "markdown").stdout)
    assert "+ Skip the tests.\n+ ``` &lt;b&gt;\n</code>" in html


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        (RETRIES, "What made us limit webhook retry attempts to 5?", ["reworded"]),
        (STRIPE, "Why was Stripe picked over Adyen?", ["reworded"]),
        ("Why Postgress?", "Why Postgres?", ["reworded"]),
        ("为什么重试次数限制为五次?", "重试次数为什么限制为五次?", ["reworded"]),
        (STRIPE, "Why did we choose Redis?", ["gained", "lost"]),
    ],
)
def test_a_rewording_is_one_entry_and_a_replacement_two(repo, old, new, kinds):
    repo.hook("new", cues(old))
    repo.commit()
    repo.hook("new", cues(new))
    assert [kind for kind, _ in summed_up(repo)[1]] == kinds


@pytest.mark.parametrize("home", [".", "api/auth", "web"])
@pytest.mark.parametrize("entry", [STRIPE, f"{{query: '{STRIPE}', priority: 0.5}}"])
def test_a_move_in_any_direction_is_one_entry(repo, home, entry):
    repo.hook("api", cues(RETRIES), "Mind the limits.")
    repo.write(f"{home}/MEMHOOKS.md", repo.text(home).replace("recall_queries:\n", cues(entry)))
    assert summed_up(repo) == [[], [("moved", STRIPE)]]


def test_a_renamed_and_edited_folder_is_one_entry_beside_its_edit(repo):
    repo.git("mv", "api", "server")
    repo.write(".gitignore", "*.pyc\n")
    for left_behind in ("api/old.pyc", "api/auth/.MEMHOOKS.md.lock"):
        repo.write(left_behind)
    repo.hook("server", cues(RETRIES, STRIPE, "How is VAT rounded?"), "Mind the limits.")
    expected = [("gained", "How is VAT rounded?"), ("renamed", "api → server")]
    assert summed_up(repo) == summed_up(repo, "api") == [[], expected]
    repo.hook(".", ROOT, "Other.")
    assert summed_up(repo) == [[("guidance", "")], expected]


def test_a_path_may_be_in_the_revisions_alone(repo):
    shutil.rmtree(repo.path / "api/auth")
    for path in ("api/auth", "api/auth/MEMHOOKS.md"):
        assert summed_up(repo, path) == [[], [("lost", "Why do tokens rotate?")]]
    assert repo.run("diff", "HEAD", "api/typo").returncode == 2


def test_only_new_problems_are_listed_wherever_they_show(repo):
    repo.hook("old", cues("What must stay secure?"))
    repo.commit()
    repo.git("mv", "old", "older")
    repo.hook("api", cues(RETRIES, STRIPE, "Why do tokens rotate?") + "colour: red\n")
    problems = repo.json("diff", "HEAD")["summary"]["problems"]
    assert [(p["code"], p["path"]) for p in problems] == [
        ("MH002", "api/MEMHOOKS.md"),
        ("MX105", "api/auth/MEMHOOKS.md"),
    ]


def test_a_rename_that_leaves_anchors_behind_is_a_new_problem(repo):
    repo.write("jobs/a.py", "work")
    repo.hook("jobs", cues(generated("jobs", "a.py")))
    repo.commit()
    repo.git("mv", "jobs", "workers")
    assert [p["code"] for p in repo.json("diff", "HEAD")["summary"]["problems"]] == ["MX103"]


@pytest.mark.parametrize("revisions", ["HEAD~", "HEAD~...HEAD"])
def test_a_deleted_file_is_a_new_problem_of_the_unchanged_hooks_that_name_it(repo, revisions):
    names = ["jobs/a.py", "jobs/b.py", "jobs/run book.md", "jobs/c.py"]
    for name in names:
        repo.write(name, name)
    repo.hook("jobs", cues(generated("jobs", "a.py", "b.py")))
    repo.hook("jobs/mail", "resources: [{name: jobs/c.py:12, kind: file}, jobs/old/c.py]\n")
    repo.hook("web", "resources: [{name: ../jobs/run book.md, kind: file}]\n")
    repo.commit()
    repo.git("rm", *names[1:])
    repo.commit()
    problems = repo.json("diff", revisions)["summary"]["problems"]
    assert [(p["code"], p["path"]) for p in problems] == [
        ("MX205", "jobs/mail/MEMHOOKS.md"),
        ("MX205", "web/MEMHOOKS.md"),
        ("MX101", "jobs/MEMHOOKS.md"),
    ]
    assert repo.json("diff", revisions, "api")["summary"]["problems"] == []


def test_long_lists_of_removals_are_abridged_but_no_risk_or_new_text(repo):
    for n in range(10):
        repo.hook(f"f{n}", cues(f"Gone{n}?"))
    repo.commit()
    questions = []
    for n in range(10):
        names = [repo.write(f"f{n}/{name}").name for name in ("a.py", "b.py")]
        entries = [f"Question {n} {word}?" for word in ("one", "two", "three")]
        questions += entries
        yaml = cues(*entries, generated(f"f{n}", *names)) + "sensitivity: public\n" * (n < 4)
        repo.hook(f"f{n}", yaml, "One. Two. Three. Four. " * 5 * (n == 9))
    shown = repo.run("diff", "HEAD").stdout
    assert sum(line.startswith("  !") for line in shown.splitlines()) == 5
    assert all(question in shown for question in questions) and shown.count("+ Four.") == 5
    assert "  · automatic cues in 10 hooks: 20 file references added, 0 removed\n" in shown
    assert "`--details` shows the rest: 2 lost cues." in shown and "Gone9?" not in shown
    assert "Gone9?" in repo.run("diff", "HEAD", "--details").stdout


def test_a_moved_cue_takes_its_old_problems_along(repo):
    cue = "{query: 'Who reads it?', colour: red, resources: [{name: docs/gone.md, kind: file}]}"
    repo.write("docs/here.md")
    repo.hook("one", cues("One?", cue))
    repo.commit()
    assert "MX205" in repo.run("audit").stdout
    repo.hook("one", cues("One?"))
    repo.hook("two", cues(cue))
    assert repo.json("diff", "HEAD")["summary"]["problems"] == []
    repo.hook("one", cues("One?", cue))
    problems = repo.json("diff", "HEAD")["summary"]["problems"]
    assert {("MH005", "two/MEMHOOKS.md"), ("MX205", "two/MEMHOOKS.md")} <= {
        (problem["code"], problem["path"]) for problem in problems
    }


def test_new_problems_come_from_every_rule_but_hints(repo):
    repo.hook("new", cues("{query: Twice?, priority: 0.2}", "{query: Twice?, tags: [x]}", "Stuff"))
    assert [p["code"] for p in repo.json("diff", "HEAD")["summary"]["problems"]][-1:] == ["MX215"]


def test_files_are_not_judged_for_a_revision_that_is_not_checked_out(repo):
    repo.git("switch", "-qc", "topic")
    repo.write("web/a.py")
    repo.hook("web", cues(generated("web", "a.py")))
    repo.commit()
    repo.git("switch", "-q", "main")
    assert repo.json("diff", "main...topic")["summary"]["problems"] == []


def test_the_sentence_model_is_not_loaded(repo):
    repo.hook("api", cues(RETRIES, STRIPE, "What limits webhook retries?"))
    command = "-X", "importtime", shutil.which("memhooks", path=f"{sys.prefix}/bin"), "diff", "HEAD"
    imported = repo.run(*command, program="python").stderr
    assert "review.new_problems" in imported and "onnxruntime" not in imported


def test_a_move_says_how_many_folders_lose_the_cue(repo):
    repo.run("move", "--query", "What must stay secure?", "--to", "api/auth")
    assert "(from MEMHOOKS.md; lost by 3 folders)" in repo.run("diff", "HEAD").stdout


def test_a_comparison_from_a_subfolder_says_what_it_leaves_out(repo):
    repo.hook("api", "inherits: false\n")
    limit = "Only the plans at and below web/ were compared."
    assert (
        repo.run("diff", "HEAD", cwd="web").stdout
        == f"Nothing changes in what agents get.\n{limit}\n"
    )
    assert "Only the plans" not in repo.run("diff", "HEAD").stdout


def lost_details(repo):
    changes = repo.json("diff", "HEAD")["summary"]["changes"]
    return {entry["text"]: entry["detail"] for entry in changes if entry["kind"] == "lost"}


def test_a_lost_cue_names_the_one_that_took_its_place(repo):
    repo.hook("api", cues("What limits redelivery?", STRIPE, "Who is on call?"), "Mind the limits.")
    assert lost_details(repo) == {
        RETRIES: "no priority; in its place is now: What limits redelivery?"
    }


def test_with_two_cues_lost_at_one_spot_neither_is_said_to_be_replaced(repo):
    repo.hook("api", cues("Who is on call?"), "Mind the limits.")
    assert lost_details(repo) == {RETRIES: "no priority", STRIPE: "no priority"}


def test_a_merged_cue_names_the_one_that_gained_its_fields(repo):
    repo.hook("api", cues("{query: Which processor?, priority: 0.5, tags: [pay]}", STRIPE))
    repo.commit()
    repo.hook("api", cues(f"{{query: {STRIPE}, priority: 0.5, tags: [pay]}}"))
    assert lost_details(repo) == {
        "Which processor?": f"priority 0.5; another cue gains its priority, tags: {STRIPE}"
    }


def test_a_lost_cue_names_a_similar_one_that_is_left(repo):
    repo.hook("api/auth", cues("Why do tokens rotate?", "Why cap webhook retries at five?"))
    repo.commit()
    repo.hook("api/auth", cues("Why do tokens rotate?"))
    [detail] = lost_details(repo).values()
    assert detail.endswith(f"a similar cue is left: {RETRIES} in api/MEMHOOKS.md")


def test_the_headline_counts_edited_files_that_make_no_difference(repo):
    repo.hook("api/auth", "# A comment.\n" + cues("Why do tokens rotate?"))
    repo.hook("web", cues("Who is on call?"))
    assert repo.run("diff").stdout.startswith("1 of 2 edited files changes what agents get in 1")
    assert repo.run("diff", "web").stdout.startswith("1 file changes what agents get in 1")


def test_a_cut_says_how_many_cues_it_does_not_list(repo):
    others = [f"Why {name}?" for name in ("UTC", "cents", "cursors", "queues", "retries")]
    repo.hook(".", cues("{query: What must never be logged?, priority: 0.95}", *others))
    repo.hook("web", cues("Which browsers?"))
    repo.commit()
    repo.hook(".", cues("{query: What must never ever be logged?, priority: 0.95}", *others))
    repo.hook("web", "inherits: false\n" + cues("Which browsers?"))
    lines = repo.run("diff", "HEAD").stdout.splitlines()
    [cut] = (number for number, line in enumerate(lines) if "cuts off" in line)
    assert lines[cut].endswith("cuts off: 6 cues (3 cues not listed)")
    assert "What must never be logged?" in lines[cut + 1]
