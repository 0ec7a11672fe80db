import subprocess

from tests.support.repository import BIN, cues


def test_a_diagnostic_quotes_its_line_with_a_caret(repo):
    repo.hook("api", cues("{query: 東京, priority: 7}"))
    done = repo.run("validate")
    assert done.returncode == 1
    assert done.stdout.split("\n") == [
        "error[MH004]: priority 7 is not between 0 and 1",
        " --> api/MEMHOOKS.md:4:17",
        "  |",
        "4 |   - {query: 東京, priority: 7}",
        "  |                   ^^^^^^^^^^^",
        "  = help: use a number from 0 to 1, or leave it out",
        "",
        "1 error(s), 0 warning(s) in 1 hook",
        "",
    ]


def test_explain_shows_omitted_cues_and_why(repo):
    repo.hook(".", cues("Same?", "{query: Only?, when: {roles: [qa]}}"))
    repo.hook("a", cues("{query: Same?, priority: 0.5}"))
    shown = repo.run("explain", "a", "--role", "ops").stdout
    assert "MEMHOOKS.md:4  overridden by a/MEMHOOKS.md:4" in shown
    assert "MEMHOOKS.md:5  only for qa" in shown


def test_explain_names_every_error_on_stderr_only(repo):
    repo.hook(".", "bank: b\n")
    repo.hook("a", cues('""'))
    done = repo.run("explain", "a")
    assert (done.returncode, done.stdout) == (1, "")
    assert "error[MH016]" in done.stderr and "error[MH003]" in done.stderr


def test_control_characters_never_reach_the_terminal(repo):
    repo.hook("\x1b[2J", cues('"\\e[2J\\x9b\\u202e"') + '"\\e[31m": 1\n', "\x1b]0;x\x07\n")
    for command in (["validate"], ["explain", "\x1b[2J"]):
        for form in ("human", "json"):
            done = repo.run(*command, "--format", form)
            assert "[2J" in done.stdout
            assert not set(done.stdout + done.stderr) & set("\x1b\x07\x9b\u202e")


def test_a_large_scan_reports_in_tree_order(repo):
    names = sorted(f"d{number}" for number in range(900))
    for name in names:
        repo.hook(name, "odd: 1\n")
    assert [item["path"].split("/")[-2] for item in repo.json("validate")] == names


def test_validation_works_from_a_folder_that_is_gone(repo):
    hook = repo.hook(".", "odd: 1\n")
    script = f'mkdir gone && cd gone && rmdir ../gone && exec "{BIN}/memhooks" validate "{hook}"'
    said = subprocess.check_output(["sh", "-c", script], cwd=repo.path, text=True)
    assert f"--> {hook}:3:1" in said
