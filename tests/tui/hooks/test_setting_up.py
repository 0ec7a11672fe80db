import os

from memhooks_engine.hooks.audit.examples import generated_cue
from tests.support.driver import workbench
from tests.support.repository import BIN, cues


async def test_an_agent_is_connected_and_undone(project, monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.defpath}")
    async with workbench(project.path) as ui:
        await ui.press("S", "j")
        await ui.sees("Codex CLI not set up", "memhooks context --agent codex")
        await ui.press("enter")
        await ui.sees("y writes", "have not approved")
        await ui.press("y")
        await ui.sees("Codex CLI connected", "All is in place")
        await ui.press("enter")
        await ui.sees("nothing to write")
        await ui.press("escape", "u")
        await ui.confirm()
    assert not (project.path / ".codex").exists()


async def test_the_allow_rule_is_written_only_by_its_own_key(project, monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.defpath}")
    rules = project.path / ".codex/rules/memhooks.rules"
    async with workbench(project.path) as ui:
        await ui.press("S", "j")
        await ui.sees("Codex CLI not set up", "Allow notes")
        await ui.press("a")
        await ui.sees("y writes")
        await ui.press("escape", "enter")
        await ui.sees("y writes")
        await ui.press("y")
        await ui.sees("Connections", "All is in place", "--allow-notes")
        assert (project.path / ".codex/hooks.json").exists() and not rules.exists()
        await ui.press("a")
        await ui.sees("y writes", "prefix_rule", "outside its sandbox")
        await ui.press("y")
        await ui.sees("Connections")
    assert rules.exists()


async def test_broken_settings_are_named_and_hermes_lines_are_copied(project):
    project.write(".claude/settings.json", '{"[/a]": 1,}')
    async with workbench(project.path) as ui:
        await ui.press("S")
        await ui.sees("Claude Code needs attention", "no comma before a closing bracket")
        await ui.press("j", "j", "j", "j", "enter")
        await ui.sees("Enter copies these lines")
        assert "context --agent hermes" in ui.app.clipboard


async def test_the_merge_driver_is_configured_in_a_fresh_clone(project):
    project.run("setup", "git", "--apply")
    project.git("config", "--remove-section", "merge.memhooks")
    async with workbench(project.path) as ui:
        await ui.press("S", "G", "enter")
        await ui.sees("y writes", "merge.memhooks.driver")
        await ui.press("y")
        await ui.sees("Connections")
    assert "merge-driver" in project.git("config", "merge.memhooks.driver")


async def test_generated_cues_are_removed_and_undone(project):
    hook = project.hook("made", cues(generated_cue("made", "made/x.py")))
    async with workbench(project.path) as ui:
        await ui.press("Z")
        await ui.sees("emptied hook", "y writes")
        await ui.confirm()
        assert list(hook.parent.iterdir()) == []
        await ui.press("u")
        await ui.confirm()
    assert hook.exists()
