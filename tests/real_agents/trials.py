"""`make test-agents`: each real program, set up by `memhooks setup`, against the mock model."""

import json
import os
import re
import socket

import pytest

from memhooks_engine.hooks.pruning.ids import cue_id
from tests.real_agents.mock_model import MAIN_TASK, SUBTASK, Reply
from tests.real_agents.programs import PROGRAMS, ClaudeCode, Codex, Copilot, Gemini, Hermes
from tests.real_agents.recording import FOLDER_CUE, ROOT_CUE, Recorder, fill, turn_anchors_on

WITH_PROJECT_SETTINGS = [kind for kind in PROGRAMS if kind is not Hermes]


def each_of(*kinds):
    return pytest.mark.parametrize("kind", kinds, ids=lambda kind: kind.name)


@pytest.fixture
def recorder(tmp_path):
    return Recorder(tmp_path / "recorder")


@pytest.fixture
def start(repo, tmp_path, recorder):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run `make test-agents`"
    fill(repo)
    (tmp_path / "home").mkdir()
    started = []

    def start(kind, anchors=False):
        if anchors:
            turn_anchors_on(repo)
        started.append(program := kind(repo, tmp_path / "home", recorder.folder))
        program.set_up()
        repo.commit()
        return program

    yield start
    for program in started:
        program.model.shutdown()


def counts(requests, cue=FOLDER_CUE):
    return [request.count(cue) for request in requests]


def read_twice(program):
    return program.turn(program.read("billing/a.txt"), program.read("billing/b.txt"))


def delegate(program):
    program.model.scripts[SUBTASK] = [program.read("billing/c.txt"), *program.subtask_ending]
    program.turn(*program.delegate())
    return program.model.requests[SUBTASK]


def edit_and_record(program, recorder):
    assert program.repo.git("status", "--porcelain") == ""
    requests = program.turn(program.create("billing/new.txt"), program.read("billing/d.txt"))
    requests += program.turn()
    assert "memhooks:auto" not in "".join(requests)
    assert "billing/new.txt" in program.repo.text("billing")
    if os.environ.get("RECORD"):
        recorder.save(program.name, program.repo)


@each_of(*WITH_PROJECT_SETTINGS)
def test_a_cue_arrives_once_again_after_compaction_and_for_a_subagent(start, recorder, kind):
    program = start(kind, anchors=True)
    requests = read_twice(program)
    assert (counts(requests, ROOT_CUE), counts(requests)) == ([1, 1, 1], [0, 1, 1])

    requests = read_twice(program)  # resumed
    assert (counts(requests, ROOT_CUE), counts(requests)) == ([1, 1, 1], [1, 1, 1])

    requests = delegate(program)
    assert (counts(requests, ROOT_CUE)[-1], counts(requests)) == (1, [0, 1])

    program.compact()
    requests = read_twice(program)
    assert (counts(requests, ROOT_CUE)[-1], counts(requests)) == (1, [0, 1, 1])
    edit_and_record(program, recorder)


def test_hermes_gets_a_cue_with_the_next_prompt(start, recorder):
    """Its shell hooks add text only to prompts, of which a subagent has just one."""
    program = start(Hermes, anchors=True)
    requests = read_twice(program)
    assert (counts(requests, ROOT_CUE), counts(requests)) == ([1, 1, 1], [0, 0, 0])
    assert counts(program.turn()) == [1]
    read_twice(program)
    assert counts(program.turn()) == [1]
    requests = delegate(program)
    assert (counts(requests, ROOT_CUE)[0], counts(requests)[0]) == (1, 1)

    assert counts(program.compact())[-1] == 0
    read_twice(program)
    assert counts(program.turn()) == [1]
    edit_and_record(program, recorder)


def test_hermes_tells_its_model_of_a_broken_hook_once(start, repo):
    program = start(Hermes)
    repo.hook("billing", "inherits: perhaps\n")
    read_twice(program)
    for _ in range(2):
        assert counts(program.turn(), "billing/MEMHOOKS.md:3") == [1]


def test_copilot_gets_a_cue_once_where_claude_code_is_set_up_too(start):
    """It runs the hooks of `.claude/settings.json` as well as its own."""
    start(ClaudeCode)
    requests = read_twice(start(Copilot))
    assert (counts(requests, ROOT_CUE), counts(requests)) == ([1, 1, 1], [0, 1, 1])


@each_of(*(kind for kind in PROGRAMS if kind is not Gemini))
def test_a_start_in_a_subfolder_brings_its_plan(start, repo, kind):
    program = start(kind)
    program.folder = repo.path / "billing"
    requests = program.turn()
    assert (counts(requests, ROOT_CUE), counts(requests)) == ([1], [1])


def test_gemini_in_a_subfolder_needs_the_users_settings_that_setup_offers(start, repo):
    """It reads the project's settings only from the folder that it starts in."""
    program = start(Gemini)
    assert "setup gemini --user" in repo.run("setup", env=program.environment).stdout
    program.folder = repo.path / "billing"
    assert counts(program.turn()) == [0]

    repo.run("setup", "gemini", "--user", "--apply", env=program.environment)
    for folder, cue in (("billing", FOLDER_CUE), (".", ROOT_CUE)):
        program.folder, program.turns = repo.path / folder, 0
        assert counts(program.turn(), cue) == [1]


@each_of(*PROGRAMS)
def test_a_worktree_is_the_same_repository(start, repo, kind):
    program = start(kind)
    repo.git("worktree", "add", "-q", ".worktrees/fix")
    program.turn(program.read(".worktrees/fix/billing/a.txt"), program.read("billing/a.txt"))
    last = program.turn()[-1]
    assert last.count(FOLDER_CUE) == 1 and "a separate one" not in last
    assert last.count(ROOT_CUE) == (2 if kind is Hermes else 1)  # It gets a plan with each prompt.


def test_claude_code_enters_a_worktree_and_leaves_it_clean(start, repo):
    program = start(ClaudeCode)
    worktree = ".claude/worktrees/fix"
    requests = program.turn(
        program.read("billing/a.txt"),
        Reply("EnterWorktree", {"name": "fix"}),
        program.read(f"{worktree}/billing/a.txt"),
        program.create(f"{worktree}/docs/new.txt"),
    )
    assert (counts(requests, ROOT_CUE)[-1], counts(requests)[-1]) == (1, 1)
    assert repo.git("-C", worktree, "ls-files", "--others", "--", ":!.claude") == "docs/new.txt\n"


@each_of(*WITH_PROJECT_SETTINGS)
def test_a_teammate_without_memhooks_sees_no_error(start, repo, recorder, kind):
    program = start(kind, anchors=True)
    (recorder.folder / "memhooks").unlink()
    repo.write("billing/a.txt", "the content of a file")
    assert counts(read_twice(program), "the content of a file") == [0, 1, 1]
    logs = "".join(path.read_text() for path in program.home.glob(".copilot/logs/*.log"))
    errors = r'memhooks: (command )?not found|hook[^\n"]* failed|"outcome":"error"|code 127'
    assert not re.search(errors, program.output + logs, re.IGNORECASE)


@each_of(*PROGRAMS)
def test_twenty_edits_in_ten_folders_leave_only_the_edited_files(start, repo, kind):
    def status():
        return set(repo.git("status", "--porcelain", "--ignored", "-uall").splitlines())

    program = start(kind)
    names = [f"{folder}/{file}.md" for folder in ("billing", *"abcdefghi") for file in "xy"]
    for name in names:
        (repo.path / name).parent.mkdir(exist_ok=True)
    before = status()
    assert before <= {"!! .claude/settings.local.json"}
    program.turn(*map(program.create, names))
    assert status() - before == {f"?? {name}" for name in names}


@each_of(ClaudeCode, Gemini, Copilot, Hermes)
def test_a_file_attached_to_the_prompt_brings_its_folders_cues(start, kind):
    mention = "@file:billing/a.txt" if kind is Hermes else "@billing/a.txt"
    assert counts(start(kind).turn(prompt=f"{MAIN_TASK} {mention}")) == [1]


@each_of(*PROGRAMS)
def test_the_skill_is_listed(start, repo, kind):
    program = start(kind)
    if kind is not Gemini:  # It reads a project's skills only where it is started.
        program.folder = repo.path / "billing"
    entry = "memhooks/SKILL.md" if kind is Codex else "Work with MEMHOOKS.md files"
    assert counts(program.turn(), entry) == [1]


@each_of(ClaudeCode, Codex, Gemini)
def test_the_allow_rule_lets_a_note_through_and_nothing_else(start, repo, kind):
    """Nobody is there to approve a command, and Codex's sandbox lets none write."""
    program = start(kind)
    program.options = ["--sandbox", "read-only"] if kind is Codex else []
    note = program.shell('memhooks note "Why two ledgers?" --cwd billing')
    program.turn(note)
    assert "two ledgers" not in repo.text("billing")

    program.set_up("--allow-notes")
    program.turns = 0
    program.turn(note, program.shell(f'memhooks remove --query "{ROOT_CUE}"'))
    assert "two ledgers" in repo.text("billing") and ROOT_CUE in repo.text(".")


def test_codex_reviews_and_proposes_in_its_sandbox(start, repo):
    program = start(Codex)
    # The repository lies in the temporary folder, which the sandbox would leave open as a whole.
    no_tmp = "sandbox_workspace_write={exclude_slash_tmp=true,exclude_tmpdir_env_var=true}"
    program.options = ["--sandbox", "workspace-write", "-c", no_tmp]
    cue = cue_id("billing", FOLDER_CUE)
    actions = json.dumps([{"do": "delete", "cue": cue, "reason": "Refunds are gone."}])
    requests = program.turn(
        program.shell("touch ~/outside"),
        program.shell("memhooks cues --to-review"),
        program.shell(f"memhooks propose - <<'JSON'\n{actions}\nJSON"),
    )
    assert not (program.home / "outside").exists()
    assert cue in requests[2]
    assert f"{cue} `{FOLDER_CUE}`: Delete" in repo.run("propose").stdout
    assert repo.git("status", "--porcelain") == ""


@each_of(*PROGRAMS)
def test_a_memory_arrives_once(start, repo, tmp_path, kind):
    memory = "The bank takes queued refunds only at night."
    store = tmp_path / "store" / "default"
    store.mkdir(parents=True)
    (store / "refunds.memory.md").write_text(f"---\ntitle: Refunds\n---\n{memory}\n")
    program = start(kind)
    program.environment["MNEMONIC_ROOT"] = str(store.parent)
    options = ["--memories-for-agents", "--agent-timeout", "8"]  # The machine may be busy.
    repo.run("setup", "local", *options, "--apply", env=program.environment)
    assert counts(read_twice(program), memory) == ([0, 0, 0] if kind is Hermes else [0, 1, 1])
    assert counts(program.turn(), memory) == [1]
