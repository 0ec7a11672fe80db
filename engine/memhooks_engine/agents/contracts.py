"""All that differs between coding agents: their events, tools, replies and settings files.

Supporting another agent takes one subclass of `Contract`, listed at the end of this module.
Every tool call of an agent imports the module, so it uses plain classes.
"""

import os

# The moments of a conversation. Each agent has its own event names for them.
START = "start"  # also after a compaction, if the event's `source` says so
PROMPT = "prompt"
TOOL = "tool"
COMPACTION = "compaction"  # it takes no text
REQUEST = "request"  # a request to the model; it takes no text, and shows the conversation
HANDOVER = "handover"  # it takes no text, and names a new subagent's conversation

TIMEOUT_SECONDS = 10  # how long agents are set up to wait for a reply
_ON_WINDOWS = os.name == "nt"


class Tool:
    """Which of a tool's arguments hold paths or globs, a patch, or a shell command."""

    def __init__(
        self,
        *paths: str,
        patch: tuple[str, ...] = (),
        shell: str = "",
        powershell: bool = False,
        edits: bool = False,
    ) -> None:
        self.paths = paths
        self.patch = patch
        self.shell = shell
        self.powershell = powershell
        self.edits = edits


class AllowRule:
    """A rule that lets an agent run `memhooks note`, and nothing else, without asking.

    It is an entry of the JSON list `section.key`, or without those a line of the file.
    """

    def __init__(
        self, file: str, text: str, section: str = "", key: str = "", caution: str = ""
    ) -> None:
        self.file = file
        self.text = text
        self.section = section
        self.key = key
        self.caution = caution  # what else it brings about


class Contract:
    """How one agent talks to a hook command, and where that command is set up."""

    name: str  # for `--agent` and `setup`
    title: str

    # What it sends.
    events: dict[str, str]  # those that `context` is set up for, each with its moment
    other_events: dict[str, str] = {}  # answered too, where someone has set them up
    edit_event: str  # the one that `event` is set up for, where anchors are on
    tools: dict[str, Tool]
    session_fields: tuple[str, ...] = ("session_id",)  # the first that is present counts
    tool_field = "tool_name"
    arguments_field = "tool_input"
    event_by_field: dict[str, str] = {}  # for payloads without a name: the first field present
    foreign_fields: tuple[str, ...] = ()  # they show that another agent ran this one's settings
    summary_mark = ""  # without an event for it, a new message with this shows a compaction
    main_mark = ""  # without a field for it, a request that begins otherwise is a subagent's
    resume_drops_start = False  # the reply to a resume replaces that to the start

    # What it takes.
    reply_wrapper = "hookSpecificOutput"  # the object that holds the text, if there is one
    text_field = "additionalContext"
    notice_field = "systemMessage"  # what the person is shown
    compact = True  # if not, it gets the reference's JSON, whole at each prompt
    cap = 10_000  # in UTF-8 bytes; for JSON, in characters

    # How it is set up.
    project_file = ""  # empty if its settings are only the user's
    other_files = ""  # a glob of further project files that it runs hooks from
    subfolder_file = ""  # each clone's own file, if only that is read on a start in a subfolder
    timeout = ("timeout", TIMEOUT_SECONDS)
    groups_handlers = True  # handlers stand in groups that hold the matcher
    allows_comments = False
    reads_bom = False
    skills_folder = ".agents/skills"  # in the project
    allow_rule: AllowRule | None = None
    advice = ""  # what is left to the person after `setup`
    # Set if no project file is read on a start in a subfolder. The user's own settings are then
    # `project_file` below the folder in this variable, or else below the home folder.
    home_variable = ""

    def moment(self, event: str) -> str:
        """The moment that an event stands for; empty for one that is not answered."""
        return self.events.get(event) or self.other_events.get(event, "")

    def matcher(self, edits_only: bool = False) -> str:
        """The pattern of tool names that a handler is set up with."""
        return "|".join(name for name, tool in self.tools.items() if tool.edits or not edits_only)


class ClaudeCode(Contract):
    name = "claude-code"
    title = "Claude Code"
    events = {
        "SessionStart": START,
        "SubagentStart": START,
        "UserPromptSubmit": PROMPT,  # A file attached with `@` fires no tool event.
        "PostToolUse": TOOL,
        "PostToolUseFailure": TOOL,
    }
    other_events = {"PreToolUse": TOOL, "PostToolBatch": TOOL}
    edit_event = "PostToolUse"
    tools = {
        "Read": Tool("file_path"),
        "Write": Tool("file_path", edits=True),
        "Edit": Tool("file_path", edits=True),
        "NotebookEdit": Tool("notebook_path", edits=True),
        "Grep": Tool("path", "glob"),
        "Glob": Tool("path", "pattern"),
        "Bash": Tool(shell="command"),
        "PowerShell": Tool(shell="command", powershell=True),
    }
    foreign_fields = ("tool_result", "initial_prompt")  # from Copilot, which drops the reply
    project_file = ".claude/settings.json"
    other_files = ".claude/settings.local.json"
    subfolder_file = ".claude/settings.local.json"
    reads_bom = True
    skills_folder = ".claude/skills"
    allow_rule = AllowRule(subfolder_file, "Bash(memhooks note *)", "permissions", "allow")
    advice = "Start a new session of Claude Code for this to take effect."


class Codex(Contract):
    name = "codex"
    title = "Codex CLI"
    events = {"SessionStart": START, "SubagentStart": START, "PostToolUse": TOOL}
    other_events = {"UserPromptSubmit": PROMPT, "PreToolUse": TOOL}
    edit_event = "PostToolUse"
    tools = {
        "apply_patch": Tool(patch=("command",), edits=True),
        "Bash": Tool(shell="command", powershell=_ON_WINDOWS),
    }
    project_file = ".codex/hooks.json"
    allow_rule = AllowRule(
        ".codex/rules/memhooks.rules",
        'prefix_rule(pattern = ["memhooks", "note"], decision = "allow")',
        caution="Codex then runs `memhooks note` outside its sandbox.",
    )
    advice = "Codex skips hooks that you have not approved: review them in `/hooks`."


class Gemini(Contract):
    name = "gemini"
    title = "Gemini CLI"
    events = {
        "BeforeAgent": PROMPT,
        "AfterTool": TOOL,
        "PreCompress": COMPACTION,
        "BeforeModel": REQUEST,
    }
    # Resuming drops a first message that begins with its text, and the prompt in it.
    other_events = {"SessionStart": START}
    edit_event = "AfterTool"
    tools = {
        "read_file": Tool("file_path"),
        "read_many_files": Tool("include"),
        "list_directory": Tool("dir_path"),
        "glob": Tool("dir_path", "pattern"),
        "grep_search": Tool("dir_path", "include_pattern"),
        "write_file": Tool("file_path", edits=True),
        "replace": Tool("file_path", edits=True),
        "run_shell_command": Tool(shell="command", powershell=_ON_WINDOWS),
    }
    summary_mark = "<state_snapshot>"  # `PreCompress` fires whether or not anything is compacted
    main_mark = "<session_context>"
    project_file = ".gemini/settings.json"
    timeout = ("timeout", TIMEOUT_SECONDS * 1000)
    allows_comments = True
    allow_rule = AllowRule(project_file, "run_shell_command(memhooks note)", "tools", "allowed")
    advice = "Gemini CLI runs a project's hooks only in a folder that you trust."
    home_variable = "GEMINI_CLI_HOME"


class Copilot(Contract):
    name = "copilot"
    title = "Copilot CLI"
    events = {
        "sessionStart": START,
        "subagentStart": START,
        "userPromptSubmitted": PROMPT,
        "postToolUse": TOOL,
        "postToolUseFailure": TOOL,
        "preCompact": COMPACTION,
    }
    edit_event = "postToolUse"
    tools = {
        "view": Tool("path"),
        "grep": Tool("path", "paths", "glob"),
        "rg": Tool("path", "paths", "glob"),
        "glob": Tool("path", "paths", "pattern"),
        "create": Tool("path", edits=True),
        "edit": Tool("path", edits=True),
        "apply_patch": Tool(patch=("input", "patch"), edits=True),
        "bash": Tool(shell="command"),
        "powershell": Tool(shell="command", powershell=True),
    }
    session_fields = ("agentId", "sessionId")
    tool_field = "toolName"
    arguments_field = "toolArgs"
    event_by_field = {
        "toolName": "postToolUse",
        "agentName": "subagentStart",
        "trigger": "preCompact",
        "source": "sessionStart",
        "prompt": "userPromptSubmitted",
    }
    resume_drops_start = True
    reply_wrapper = ""
    notice_field = ""
    project_file = ".github/hooks/memhooks.json"
    other_files = ".github/hooks/*.json"
    timeout = ("timeoutSec", TIMEOUT_SECONDS)
    groups_handlers = False
    advice = "Copilot CLI runs a project's hooks only in a folder that you trust."


class Hermes(Contract):
    name = "hermes"
    title = "Hermes Agent"
    events = {"pre_llm_call": PROMPT, "post_tool_call": TOOL, "subagent_start": HANDOVER}
    edit_event = "post_tool_call"
    tools = {
        "read_file": Tool("path"),
        "search_files": Tool("path"),
        "write_file": Tool("path", edits=True),
        "patch": Tool("path", patch=("patch",), edits=True),
        "terminal": Tool(shell="command"),
    }
    reply_wrapper = ""
    text_field = "context"
    notice_field = ""
    compact = False
    cap = 24_000  # Its set-up raises `output_spill.max_chars` to this.
    advice = "Hermes asks once to approve each command; `hermes hooks doctor` checks them."


_TIGHTEST_FIRST: list[Contract] = [ClaudeCode(), Codex(), Gemini(), Copilot(), Hermes()]
CONTRACTS = {contract.name: contract for contract in _TIGHTEST_FIRST}
