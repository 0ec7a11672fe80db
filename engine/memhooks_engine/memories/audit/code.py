"""Rules for code references whose file or name is gone from the repository."""

import contextlib
import functools
import os
import re
from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.audit.past.commits import Loss
from memhooks_engine.core.audit.past.lookup import Past, incomplete_history
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import Unreadable, read_text
from memhooks_engine.core.git import GitError
from memhooks_engine.core.scanning.ignore import IgnoreLookup
from memhooks_engine.core.scanning.tracking import Tracked
from memhooks_engine.memories.audit.context import StoreContext, StoreRule
from memhooks_engine.memories.operations import steps
from memhooks_engine.memories.reading.model import CodeRef, Memory

_PLACE_IN_FILE = re.compile(r"(?:#.*|:\d+(?:[-:]\d+)?)$")
_NOT_A_FILE = re.compile(r"^$|^[~$]|://|[*<\0]")
_LAST_NAME = re.compile(r"(?:\w+(?:\.|::|#|->))*(\w+)(?:\(.*\))?")


def stale_code(context: StoreContext) -> Iterator[Finding]:
    """Report code references that no longer match the repository's files."""
    store = context.store
    root = store.repository
    if not root or not any(memory.code_refs for memory in context.live):
        return
    own = store.projects.own
    tracked = Tracked()
    ignore = IgnoreLookup(root, tracked)
    words_in = functools.lru_cache(256)(_words_in)
    missing = []  # with the symbol that a file lacks, or none if the file itself is gone
    for memory in context.live:
        if store.project_of(memory) not in own:
            continue
        for ref in memory.code_refs:
            written = _PLACE_IN_FILE.sub("", ref.file).replace("\\", "/")
            path = os.path.normpath(os.path.join(root, written))
            if _NOT_A_FILE.search(written) or not (file := folders.relative(root, path)):
                continue
            if not os.path.lexists(path):
                with contextlib.suppress(GitError):  # A clone lacks these, but not people's disks.
                    is_elsewhere = ignore.ignores(path) or tracked.is_left_out(path)
                    if not is_elsewhere:
                        missing.append((memory, ref, file, ""))
            elif name := _LAST_NAME.fullmatch(ref.symbol):
                words = words_in(path)
                names_the_file = name[1] in re.findall(r"\w+", file)
                if words is not None and name[1] not in words and not names_the_file:
                    missing.append((memory, ref, file, name[1]))
    past = Past(root, tracked, ignore, lambda: [symbol for *_, symbol in missing if symbol])
    for memory, ref, file, symbol in missing:
        if symbol:
            loss = past.loss_of_identifier(symbol, folders.ROOT)
        else:
            loss = past.loss_of_path(file, folders.ROOT)
        yield _finding(context, memory, ref, file, symbol, loss)
    context.unchecked += [incomplete_history(CODE_RENAMED.code, gap) for gap in past.take_gaps()]


def _words_in(path: str) -> set[str] | None:
    """The words in a file; None for a folder, or a file that cannot be read."""
    try:
        return set(re.findall(r"\w+", read_text(path) or ""))
    except Unreadable:
        return None


def _finding(
    context: StoreContext, memory: Memory, ref: CodeRef, file: str, symbol: str, loss: Loss | None
) -> Finding:
    lack = f"has no {quoted(symbol)}" if symbol else "does not exist"
    message = loss.describe(symbol or file) if loss else f"{quoted(file)} {lack}"
    removal = context.fix("Remove the reference", steps.remove_code_ref, memory, ref)
    rule = CODE_GONE
    fixes = [removal, context.archiving(memory)]
    if loss and loss.new_name:
        key = "file"
        value = loss.new_name
        if symbol:
            key = "symbol"
            value = re.sub(rf"\b{symbol}\b", loss.new_name, ref.symbol)
        following = context.fix(f"Point it at {value}", steps.set_code_ref, memory, ref, key, value)
        rule = CODE_RENAMED
        fixes = [following, removal]
    subject = f"{ref.file}: {ref.symbol}" if ref.symbol else ref.file
    return context.finding(rule, memory, ref.line, subject, message, *fixes)


CODE_GONE = StoreRule(
    "MM207",
    "Code that is gone",
    grade="review",
    why=(
        "A code reference names a file that the working folder's repository lacks, or a symbol "
        "that its file lacks. Only the memories of that repository's project are checked."
    ),
    find=stale_code,
    reads=("files",),
)

CODE_RENAMED = StoreRule(
    "MM208",
    "Code that was renamed",
    grade="review",
    why=(
        "Git shows the new name of a code reference's file or symbol. A store serves every "
        "branch, so a person decides whether to follow."
    ),
    find=stale_code,
    reads=("files", "history"),
)
