"""What each coding agent sends to a hook and takes from it, and where it is set up.

Every tool call of an agent imports this, so it imports nothing.
"""

# The moments of a conversation.
START = "start"  # also after a compaction, if the event's `source` says so
PROMPT = "prompt"
TOOL = "tool"
COMPACTION = "compaction"  # it takes no text
REQUEST = "request"  # it takes no text, and shows the conversation
HANDOVER = "handover"  # it takes no text, and names a new subagent's conversation


class Tool:
    """The keys of a tool's arguments that hold paths or globs, a patch, or a shell command."""

    def __init__(
        self, *paths: str, patch: tuple[str, ...] = (), shell: str = "", edits: bool = False
    ) -> None:
        self.paths, self.patch, self.shell, self.edits = paths, patch, shell, edits


class Contract:
    name: str
    title: str
    project_file: str | None
    events: dict[str, str]  # those that `context` is set up for, each with its moment
    other_events: dict[str, str] = {}  # answered too, where someone has set them up
    edit_event: str  # the one that `event` is set up for
    fault_event = ""  # where the text cannot name a broken hook, `event` does, in reply to this
    tools: dict[str, Tool]

    session_fields: tuple[str, ...] = ("session_id",)  # the first present counts
    tool_field = "tool_name"
    arguments_field = "tool_input"
    telling_fields: dict[str, str] = {}  # without an event name, the first present tells the event
    alien_fields: tuple[str, ...] = ()  # they show that another agent sent the event
    summary_mark = ""  # without an event for it, a new message with this shows a compaction
    main_mark = ""  # without a field for it, a request that begins otherwise is a subagent's
    resume_drops_start = False  # the reply to a resume replaces that to the start

    reply: tuple[str, ...] = ("hookSpecificOutput", "additionalContext")  # the keys above the text
    notice_field = "systemMessage"  # what the person is shown
    compact = True  # else the reference's JSON, whole at each prompt
    cap = 10_000  # in UTF-8 bytes; for JSON, in characters

    def moment(self, event: str) -> str:
        """Empty for an event that is not answered."""
        return self.events.get(event) or self.other_events.get(event, "")

    def matcher(self, edits_only: bool = False) -> str:
        return "|".join(name for name, tool in self.tools.items() if tool.edits or not edits_only)


class ClaudeCode(Contract):
    name, title, project_file = "claude-code", "Claude Code", ".claude/settings.json"
    events = {
        "SessionStart": START,
        "SubagentStart": START,
        "PostToolUse": TOOL,
        "PostToolUseFailure": TOOL,
    }
    other_events = {"UserPromptSubmit": PROMPT, "PreToolUse": TOOL, "PostToolBatch": TOOL}
    edit_event = "PostToolUse"
    tools = {
        "Read": Tool("file_path"),
        "Write": Tool("file_path", edits=True),
        "Edit": Tool("file_path", edits=True),
        "NotebookEdit": Tool("notebook_path", edits=True),
        "Grep": Tool("path", "glob"),
        "Glob": Tool("path", "pattern"),
        "Bash": Tool(shell="command"),
    }
    alien_fields = ("tool_result", "initial_prompt")  # from Copilot, which drops the reply


class Codex(Contract):
    name, title, project_file = "codex", "Codex CLI", ".codex/hooks.json"
    events = {"SessionStart": START, "SubagentStart": START, "PostToolUse": TOOL}
    other_events = {"UserPromptSubmit": PROMPT, "PreToolUse": TOOL}
    edit_event = "PostToolUse"
    tools = {"apply_patch": Tool(patch=("command",), edits=True), "Bash": Tool(shell="command")}


class Gemini(Contract):
    name, title, project_file = "gemini", "Gemini CLI", ".gemini/settings.json"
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
        "run_shell_command": Tool(shell="command"),
    }
    summary_mark = "<state_snapshot>"  # `PreCompress` fires whether or not anything is compacted
    main_mark = "<session_context>"


class Copilot(Contract):
    name, title, project_file = "copilot", "Copilot CLI", ".github/hooks/memhooks.json"
    events = {
        "sessionStart": START,
        "subagentStart": START,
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
        "powershell": Tool(shell="command"),
    }
    session_fields, tool_field, arguments_field = ("agentId", "sessionId"), "toolName", "toolArgs"
    telling_fields = {
        "toolName": "postToolUse",
        "agentName": "subagentStart",
        "trigger": "preCompact",
        "source": "sessionStart",
    }
    resume_drops_start = True
    reply, notice_field = ("additionalContext",), ""


class Hermes(Contract):
    name, title, project_file = "hermes", "Hermes Agent", None
    events = {"pre_llm_call": PROMPT, "post_tool_call": TOOL, "subagent_start": HANDOVER}
    edit_event, fault_event = "post_tool_call", "pre_llm_call"
    tools = {
        "read_file": Tool("path"),
        "search_files": Tool("path"),
        "write_file": Tool("path", edits=True),
        "patch": Tool("path", patch=("patch",), edits=True),
        "terminal": Tool(shell="command"),
    }
    reply, notice_field = ("context",), ""
    compact, cap = False, 24_000  # Its set-up raises `output_spill.max_chars` to this.


_TIGHTEST_FIRST: list[Contract] = [ClaudeCode(), Codex(), Gemini(), Copilot(), Hermes()]
CONTRACTS = {contract.name: contract for contract in _TIGHTEST_FIRST}
