"""Setting up Git's merge driver: `.gitattributes` names it, and each clone defines it."""

from memhooks_engine.agents.setup.targets import (
    Setup,
    SetupStatus,
    SetupStep,
    SetupTarget,
    missing_programs,
)
from memhooks_engine.core import git
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import FileChange
from memhooks_engine.core.files.reading import decode, read_text
from memhooks_engine.core.lines import newline_of

_FILE = ".gitattributes"
_DRIVER = "memhooks"
_NAMES = folders.HOOK, folders.DISMISSALS
_SETTING = f"merge.{_DRIVER}.driver"
# After a failure Git would keep our side without markers, so its own merge steps in.
# That exits with 255 on a binary file, which Git would take for a crash.
_COMMAND = (
    "memhooks merge-driver -- %O %A %B %L %P || "
    "{ ! grep -q '^<\\{%L\\} ours' %A && "
    "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B; } || exit 1"
)


def _is_defined(root: str) -> bool:
    return decode(git.run(root, "config", _SETTING, highest_status=1)).strip() == _COMMAND


def _unassigned(root: str) -> list[str]:
    """The names for which Git, going by all of its attribute files, would not run the driver."""
    values = git.records(root, "check-attr", "-z", "merge", "--", *_NAMES)[2::3]
    return [name for name, value in zip(_NAMES, values, strict=True) if value != _DRIVER]


def _status(root: str) -> SetupStatus:
    if not git.in_repository(root):
        return SetupStatus("absent")
    unassigned = _unassigned(root)
    if len(unassigned) == len(_NAMES):  # A driver that is only defined, as after undo, never runs.
        return SetupStatus("absent")
    defined = _is_defined(root)
    problems = (
        *(f"Git's attributes do not give {name} to the driver" for name in unassigned),
        *(() if defined else ("this clone does not define the driver, so Git merges by lines",)),
        *missing_programs(["memhooks"]),
    )
    return SetupStatus.present(problems)


def _prepare(root: str) -> Setup:
    if not git.in_repository(root):
        raise EngineError(f"{root} is not in a Git repository")
    before = read_text(folders.absolute(root, _FILE))
    text = before or ""
    builder = ChangeBuilder(root)
    unassigned = _unassigned(root)
    lines = {name: f"{name} merge={_DRIVER}" for name in _NAMES}
    present = text.splitlines()
    # The last line that matches counts, so one that is overruled is written again.
    due = [line for name, line in lines.items() if line not in present or name in unassigned]
    if due and present[-len(due) :] != due:
        ended = [""] if text and not text.endswith("\n") else []
        added = "".join(line + newline_of(text) for line in (*ended, *due))
        builder.add(FileChange(_FILE, before, text + added))

    def define() -> None:
        git.run(root, "config", "--local", "--replace-all", _SETTING, _COMMAND)

    steps = (
        ()
        if _is_defined(root)
        else (
            SetupStep(
                f"define the merge driver in this clone's Git configuration, as {_SETTING}", define
            ),
        )
    )
    advice = f"Commit {_FILE}, and run `memhooks setup git --apply` once in every other clone."
    change = builder.build("Set up Git's merge driver", missing_programs(["memhooks"]))
    return Setup(change, steps, (advice,), purposes={_FILE: "has Git merge hooks cue by cue"})


TARGET = SetupTarget("git", "Git's merge driver", _FILE, _status, _prepare)
