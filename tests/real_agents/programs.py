"""How each agent's real program is started against the mock, with telemetry and updates off."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from tests.real_agents.mock_model import MAIN_TASK, SUBTASK, MockModel, Reply

INSTALLED = Path(__file__).parents[2] / ".venv" / "agents"
NPM_BIN = INSTALLED / "node_modules" / ".bin"
FULL = 950_000  # tokens: enough to make any of them compact


class Program:
    name: str
    summary_words: str  # in the last message of a request for a summary
    variables: dict[str, str] = {}
    subtask_ending = ()

    def __init__(self, repo, home, path):
        self.repo, self.home, self.turns = repo, home, 0
        self.folder = repo.path  # where it is started
        self.options = []  # further ones, for Codex
        self.output = ""  # all that it has printed
        self.model = MockModel(self.asks_for_summary)
        folders = [path, Path(shutil.which("node")).parent, *os.defpath.split(os.pathsep)]
        # Built from nothing, so that no key or address of the caller's can reach the program.
        self.environment = {
            "HOME": str(home),
            "PATH": os.pathsep.join(map(str, folders)),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/bash",
        } | {name: value.format(url=self.model.url) for name, value in self.variables.items()}

    def asks_for_summary(self, request):
        messages = request.get("messages") or request.get("input") or request["contents"]
        return self.summary_words in json.dumps(messages[-2:])

    def set_up(self, *options):
        done = self.repo.run("setup", self.name, "--apply", *options, env=self.environment)
        assert done.returncode == 0, done.stderr
        self.configure(done.stdout)

    def configure(self, printed):
        pass

    def write(self, name, text):
        (self.home / name).parent.mkdir(exist_ok=True)
        (self.home / name).write_text(text)

    def turn(self, *replies, prompt=MAIN_TASK):
        """One prompt of the conversation. Returns the requests that the model got."""
        self.model.scripts[MAIN_TASK] = list(replies)
        earlier = len(self.model.requests[MAIN_TASK])
        done = subprocess.run(
            self.command(prompt, resume=bool(self.turns)),
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=240,
        )
        self.turns += 1
        self.output += done.stdout + done.stderr
        assert done.returncode == 0, done.stdout + done.stderr
        assert not self.model.scripts[MAIN_TASK], done.stdout + done.stderr
        return self.model.requests[MAIN_TASK][earlier:]

    def compact(self):
        return self.turn(self.read("README")._replace(tokens=FULL))


class ClaudeCode(Program):
    name, summary_words = "claude-code", "summary of the conversation"
    variables = {
        "ANTHROPIC_BASE_URL": "{url}",
        "ANTHROPIC_API_KEY": "dummy",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_TELEMETRY": "1",
        "DISABLE_AUTOUPDATER": "1",
        "DISABLE_ERROR_REPORTING": "1",
    }

    def command(self, prompt, resume):
        # The package's own launcher is put in place by an install script, which is not run.
        program = next(INSTALLED.glob("node_modules/@anthropic-ai/claude-code-*/claude"))
        allowed = [
            "--permission-mode",
            "default",
            "--allowedTools",
            "Read,Write,Agent,EnterWorktree",
        ]
        allowed += ["--output-format", "stream-json", "--verbose", "--include-hook-events"]
        return [program, "-p", prompt, *["--continue"] * resume, *allowed]

    def read(self, name):
        return Reply("Read", {"file_path": f"{self.repo.root}/{name}"})

    def create(self, name):
        return Reply("Write", {"file_path": f"{self.repo.root}/{name}", "content": "new\n"})

    def shell(self, command):
        return Reply("Bash", {"command": command})

    def compact(self):
        self.turn(prompt="/compact")

    def delegate(self):
        task = {"description": "look", "prompt": SUBTASK, "subagent_type": "general-purpose"}
        return [Reply("Agent", task | {"run_in_background": False})]


class Codex(Program):
    name, summary_words = "codex", "COMPACTION"
    variables = {"MOCK_KEY": "dummy"}

    def configure(self, printed):
        provider = f'base_url = "{self.model.url}/v1", wire_api = "responses", env_key = "MOCK_KEY"'
        settings = f"""
            model = "gpt-5.5"
            model_provider = "mock"
            model_providers.mock = {{ name = "mock", {provider} }}
            check_for_update_on_startup = false
            approval_policy = "never"
            sandbox_mode = "danger-full-access" # the script is the only source of commands
            analytics.enabled = false
            feedback.enabled = false
            features = {{ plugins = false, apps = false }}
            projects."{self.repo.root}".trust_level = "trusted"
        """
        self.write(".codex/config.toml", settings)

    def command(self, prompt, resume):
        start = [NPM_BIN / "codex", "exec", *["resume", "--last"] * resume]
        return [*start, *self.options, "--dangerously-bypass-hook-trust", prompt]

    def read(self, name):
        return self.shell(f"cat {name}")

    def shell(self, command):
        return Reply("exec_command", {"cmd": command, "login": False})

    def create(self, name):
        return Reply("apply_patch", f"*** Begin Patch\n*** Add File: {name}\n+new\n*** End Patch\n")

    def delegate(self):
        def spawned(request):
            return {"targets": re.findall(r"agent_id\W+([\w-]{36})", json.dumps(request["input"]))}

        return [
            Reply("spawn_agent", {"message": SUBTASK}, namespace="multi_agent_v1"),
            Reply("wait_agent", spawned, namespace="multi_agent_v1"),
        ]


class Gemini(Program):
    name, summary_words = "gemini", "generate the <state_snapshot>"
    subtask_ending = (Reply("complete_task", {"result": {"response": "Done."}}),)
    variables = {
        "GOOGLE_GEMINI_BASE_URL": "{url}",
        "GEMINI_API_KEY": "dummy",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
        "GEMINI_CLI_NO_RELAUNCH": "true",
    }

    def configure(self, printed):
        settings = {
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
        }
        self.write(".gemini/settings.json", json.dumps(settings))

    def command(self, prompt, resume):
        options = ["-m", "gemini-2.5-pro", "--approval-mode", "auto_edit"]
        return [NPM_BIN / "gemini", *options, *["--resume", "latest"] * resume, "-p", prompt]

    def read(self, name):
        return Reply("read_file", {"file_path": name})

    def create(self, name):
        return Reply("write_file", {"file_path": name, "content": "new\n"})

    def shell(self, command):
        return Reply("run_shell_command", {"command": command})

    def delegate(self):
        return [Reply("invoke_agent", {"agent_name": "generalist", "prompt": SUBTASK})]


class Copilot(Program):
    name, summary_words = "copilot", "detailed summary"
    variables = {
        "COPILOT_PROVIDER_BASE_URL": "{url}/v1",
        "COPILOT_MODEL": "gpt-4.1",
        "COPILOT_OFFLINE": "true",
        "COPILOT_AUTO_UPDATE": "false",
    }

    def configure(self, printed):
        self.write(".copilot/config.json", json.dumps({"trustedFolders": [self.repo.root]}))

    def command(self, prompt, resume):
        options = ["--allow-all-tools", "--disable-client-telemetry"]
        return [NPM_BIN / "copilot", *options, *["--continue"] * resume, "-p", prompt]

    def read(self, name):
        return Reply("view", {"path": f"{self.repo.root}/{name}"})

    def create(self, name):
        return Reply("create", {"path": f"{self.repo.root}/{name}", "file_text": "new\n"})

    def compact(self):
        self.turn(prompt="/compact")  # By itself, it compacts in the background, at no set time.

    def delegate(self):
        task = {"name": "look", "description": "look", "agent_type": "general-purpose"}
        return [Reply("task", task | {"prompt": SUBTASK, "mode": "sync"})]


class Hermes(Program):
    name, summary_words = "hermes", "summarization agent"

    def configure(self, printed):
        model = {"provider": "custom", "default": "mock", "api_key": "dummy"}
        model |= {"base_url": f"{self.model.url}/v1", "context_length": 200_000}
        others = "security: {tirith_enabled: false, allow_lazy_installs: false}\n"
        others += "compression: {protect_first_n: 0, protect_last_n: 2}\n"
        self.write(".hermes/config.yaml", f"model: {json.dumps(model)}\n{others}{printed}")

    def command(self, prompt, resume):
        options = ["-Q", "--accept-hooks", "-t", "file,delegation,skills", *["--continue"] * resume]
        return [INSTALLED / "hermes" / "bin" / "hermes", "chat", *options, "-q", prompt]

    def read(self, name):
        return Reply("read_file", {"path": name})

    def create(self, name):
        return Reply("write_file", {"path": name, "content": "new\n"})

    def delegate(self):
        def once_it_has_read(request):  # It works in the background, and ends with the program.
            with self.model.asked:
                self.model.asked.wait_for(lambda: len(self.model.requests[SUBTASK]) > 1, 60)
            return {"path": "README"}

        return [Reply("delegate_task", {"goal": SUBTASK}), Reply("read_file", once_it_has_read)]


PROGRAMS = (ClaudeCode, Codex, Gemini, Copilot, Hermes)
