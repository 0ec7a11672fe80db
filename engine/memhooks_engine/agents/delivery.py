"""Building the text that adds to a conversation what it lacks of some folders' plans."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from memhooks_engine.agents import state_files
from memhooks_engine.agents.checkouts import Checkout, repository_id, spelled_as_on_disk
from memhooks_engine.agents.counts import add_counts
from memhooks_engine.agents.event import Event
from memhooks_engine.agents.memory_delivery import SentCue, with_memories
from memhooks_engine.agents.record import ConversationRecord, hook_stamp
from memhooks_engine.agents.state_files import digest
from memhooks_engine.agents.withdrawals import BROKEN, changed_folders, line_id, watch, withdraw
from memhooks_engine.core.display import shorten
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import MissingPath, locate
from memhooks_engine.core.settings import MAX_CHARS, MAX_GUIDANCE_CHARS
from memhooks_engine.hooks.plans.compact_lines import (
    Line,
    LineRenderer,
    Section,
    cue_position,
    inert,
    make_line,
    without_override_mark,
)
from memhooks_engine.hooks.plans.compact_text import FittedText
from memhooks_engine.hooks.plans.resolver import Plan, Resolver
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import QUERIES, Hook

MAX_OVERFLOWS = 3  # A hook of any size must not fill a conversation.
_OTHER_REPOSITORY = "repository: a separate one (nothing from other repositories holds here)"


def deliver(
    event: Event, record_file: str, due: dict[str, str], resend: bool
) -> tuple[str, list[str]]:
    """The text for the agent and notices for the person. The record is updated.

    `due` has the stamp of each folder to look at. With `resend`, lines sent before are sent again.
    """
    delivery = _recorded_delivery(event, record_file, due, resend)
    if delivery is None:
        return "", []
    text, notices = with_memories(event, record_file, delivery.text, delivery.sent_cues())
    return text, [*delivery.notices(), *notices]


def _recorded_delivery(
    event: Event, record_file: str, due: dict[str, str], resend: bool
) -> "_Delivery | None":
    """Build the text under the records' lock, and record it. None if nothing is to be sent."""
    if record_file:
        try:
            with state_files.locked():
                record = ConversationRecord.read(record_file)
                delivery = _Delivery(event, record, due, resend)
                if delivery.note_as_sent():
                    record.delivered |= due
                record.write(record_file)
                delivery.count_cues()
            return delivery
        except OSError:
            if not (event.is_opening or resend):
                return None  # What cannot be remembered would be sent at every call.
    return _Delivery(event, ConversationRecord(), due, resend)


@dataclass
class _PendingLines:
    """The lines to send for one folder, by `line_id`."""

    checkout: Checkout
    folder: str
    path: str  # the folder as the agent is shown it
    stamp: str  # of its hook, taken before that was read
    lines: dict[str, Line] = field(default_factory=dict)
    plans: dict[str, Plan] = field(default_factory=dict)  # the plan that brought each line

    def add(self, line: Line) -> None:
        self.lines[line_id(line)] = line

    @property
    def section(self) -> Section:
        return Section(self.folder, self.path, list(self.lines.values()))

    @property
    def hook_id(self) -> str:
        return self.checkout.hook_id(self.folder)

    @property
    def version(self) -> str:
        """What names this state of the hook."""
        hook = self.checkout.hooks.hook(self.folder)
        text = hook.text if hook else None
        return digest(self.hook_id, text or "")


class _Delivery:
    """One text: the new lines of each folder, fitted into the agent's cap."""

    def __init__(
        self, event: Event, record: ConversationRecord, due: Iterable[str], resend: bool
    ) -> None:
        self._record = record
        self._resend = resend
        self._roles = event.strings("active_roles")
        self._renderer = LineRenderer(MAX_GUIDANCE_CHARS.read())
        self._pending: dict[str, _PendingLines] = {}

        folders_by_root = self._folders_by_root(due)
        if not record.start_root:
            record.start_root = _root_of(event.cwd) or next(iter(folders_by_root), "")
        self._start_repository = repository_id(record.start_root)
        for root, names in folders_by_root.items():
            self._add_checkout(Checkout(root, event.session), names)

        self._in_order = sorted(self._pending.values(), key=lambda p: folders.tree_order(p.path))
        cap = MAX_CHARS.read(event.contract.cap)
        self._fitted = FittedText([pending.section for pending in self._in_order], cap)
        self.text = self._fitted.text()

    def _folders_by_root(self, due: Iterable[str]) -> dict[str, list[str]]:
        """The folders that are due, and the roots in which a watched hook has changed."""
        by_root: dict[str, list[str]] = defaultdict(list)
        for path in due:
            place = locate(spelled_as_on_disk(path))
            by_root[place.root].append(place.folder)
        repositories = set(map(repository_id, by_root))
        for watched in self._record.changed_hooks():
            root = watched["root"]
            if not os.path.isdir(root):
                watched["stamp"] = ""  # Another worktree will tell what became of the hook.
            elif repository_id(root) not in repositories:
                by_root.setdefault(root, [])
        return by_root

    def _add_checkout(self, checkout: Checkout, names: list[str]) -> None:
        """Add what is new in the folders `names`, and in the watched hooks that have changed."""
        record = self._record
        if record.checkouts.get(checkout.repository, checkout.root) != checkout.root:
            record.delivered.clear()  # The lines of this worktree may replace those of the last.
        record.checkouts[checkout.repository] = checkout.root

        changed = changed_folders(record, checkout)
        targets = dict.fromkeys([*names, *changed])
        for folder in targets:
            for each in folders.lineage(folder):
                self._pending_in(checkout, each)  # Stamps are taken before any hook is read.
        for folder in changed:
            for line in withdraw(record, checkout, folder, self._renderer):
                self._pending_in(checkout, folder).add(line)
        for folder in targets:
            self._add_plan(checkout, folder)

    def _pending_in(self, checkout: Checkout, folder: str) -> _PendingLines:
        """The lines gathered for a folder. The first call takes the stamp of its hook."""
        hook_id = checkout.hook_id(folder)
        if hook_id not in self._pending:
            stamp = hook_stamp(folders.absolute(checkout.root, folder))
            path = self._shown_path(checkout, folder)
            self._pending[hook_id] = _PendingLines(checkout, folder, path, stamp)
        return self._pending[hook_id]

    def _add_plan(self, checkout: Checkout, folder: str) -> None:
        """Add what is new in a folder's plan, which ends above the first broken hook."""
        chain = checkout.hooks.chain(folder)
        working = list(takewhile(lambda hook: not hook.errors, chain))
        plan = Resolver(checkout.hooks).of_chain(working).for_roles(self._roles)
        for hook, section in zip(plan.hooks, self._renderer.sections(plan), strict=True):
            lines = section.lines
            if hook is plan.hooks[0] and checkout.repository != self._start_repository:
                lines = [make_line("repository", "", _OTHER_REPOSITORY), *lines]
            pending = self._pending_in(checkout, hook.folder)
            for line in self._new_among(lines, checkout, plan, hook):
                pending.add(line)
                pending.plans.setdefault(line_id(line), plan)
        if len(working) < len(chain):
            broken = chain[len(working)]
            notice = self._broken_line(checkout, broken)
            if _is_new(notice, self._sent(checkout, broken), {}):
                self._pending_in(checkout, broken.folder).add(notice)

    def _new_among(
        self, lines: list[Line], checkout: Checkout, plan: Plan, hook: Hook
    ) -> list[Line]:
        """Those of a hook's `lines` that the agent lacks."""
        # For each of the hook's cues that overrides another, what was sent from that one's hook.
        overridden: dict[int | None, dict[str, str]] = {
            omitted.replacement.position: self._sent(checkout, omitted.cue.hook)
            for omitted in plan.omitted
            if omitted.replacement and omitted.by is hook
        }
        lines = [*lines, *_withheld_cues(plan, hook, overridden)]
        if self._resend:
            return lines
        version = self._pending_in(checkout, hook.folder).version
        if self._record.overflows.get(version, 0) >= MAX_OVERFLOWS:
            return []
        sent = self._sent(checkout, hook)
        return [
            line for line in lines if _is_new(line, sent, overridden.get(cue_position(line), {}))
        ]

    def _sent(self, checkout: Checkout, hook: Hook) -> dict[str, str]:
        """What was sent from a hook so far: a digest of each line, by `line_id`."""
        return self._record.sent.get(checkout.hook_id(hook.folder), {})

    def _shown_path(self, checkout: Checkout, folder: str) -> str:
        """A folder as the agent is shown it, which is the same in every worktree."""
        if checkout.repository == self._start_repository:
            return folder
        path = folders.absolute(checkout.root, folder)
        return os.path.relpath(path, self._record.start_root).replace(os.sep, "/")

    def _broken_line(self, checkout: Checkout, hook: Hook) -> Line:
        """The line that reports a hook's first error."""
        error = hook.errors[0]
        name = folders.hook_name(self._shown_path(checkout, hook.folder))
        fault = inert(f"{name}:{error.line or 1}: {shorten(error.message, 200)} ({error.code})")
        outcome = "nothing is sent from this hook or below it until it is repaired"
        return make_line(BROKEN, "", f"{BROKEN}: {fault}; {outcome}")

    def notices(self) -> list[str]:
        """What the person should see as well: the hooks that are broken."""
        return [
            f"MemHooks: {line.text.strip()}"
            for pending in self._in_order
            for line in pending.lines.values()
            if line.key == BROKEN and self._fitted.is_sent(line)
        ]

    def sent_cues(self) -> list[SentCue]:
        """The cues that are in the text."""
        return [
            SentCue(pending.checkout.root, pending.folder, line.item, pending.plans[key])
            for pending in self._in_order
            for key, line in pending.lines.items()
            if self.text and line.key == QUERIES and line.item and self._fitted.is_sent(line)
        ]

    def note_as_sent(self) -> bool:
        """Enter the text in the record, and return whether nothing is left for a later touch."""
        record = self._record
        is_complete = True
        for pending in self._in_order:
            section = pending.section
            sent = [line for line in section.lines if self._fitted.is_sent(line)]
            watch(record, pending.checkout, pending.folder, sent, pending.stamp)
            done = [
                line
                for line in section.lines
                if self._fitted.is_sent(line) or self._fitted.can_never_fit(section, line)
            ]
            if done:
                digests = {line_id(line): _content_digest(line) for line in done}
                # It goes back in as the newest entry, which is the last to be pushed out.
                record.sent[pending.hook_id] = record.sent.pop(pending.hook_id, {}) | digests
            if len(done) < len(section.lines):
                is_complete = False
                if done and not self._resend:
                    record.overflows[pending.version] = record.overflows.get(pending.version, 0) + 1
        return is_complete

    def count_cues(self) -> None:
        """Add each cue to this machine's statistics, as sent or as dropped."""
        by_root: dict[str, list[tuple[str, str, bool]]] = defaultdict(list)
        for pending in self._in_order:
            for line in pending.lines.values():
                if line.key == QUERIES:
                    is_sent = self._fitted.is_sent(line)
                    by_root[pending.checkout.root].append((pending.folder, line.name, is_sent))
        for root, cues in by_root.items():
            add_counts(root, cues)


def _root_of(cwd: str) -> str:
    try:
        return spelled_as_on_disk(locate(cwd).root)
    except MissingPath:  # The agent has removed its own folder.
        return ""


def _withheld_cues(
    plan: Plan, hook: Hook, overridden: dict[int | None, dict[str, str]]
) -> Iterator[Line]:
    """A line for each cue that was sent from above, and that `hook` keeps for other roles."""
    for omitted in plan.omitted:
        holder, cue = omitted.cue
        was_sent = digest(QUERIES, cue.text) in overridden.get(cue.position, {})
        if holder is hook and omitted.reason == "role_mismatch" and was_sent:
            yield make_line("withheld", cue.text, f"not for your roles here: {inert(cue.text)}")


def _content_digest(line: Line) -> str:
    """A digest of what a line says. More anchors in a generated cue are no change."""
    cue = line.item if line.key == QUERIES else None
    if cue and generated.is_generated(cue) and not generated.has_added_fields(cue):
        return digest(cue.text)
    return digest(without_override_mark(line.text))


def _is_new(line: Line, sent: dict[str, str], overridden: dict[str, str]) -> bool:
    """Whether the agent lacks a line. An override that says the same is not new."""
    key = line_id(line)
    return sent.get(key, overridden.get(key)) != _content_digest(line)
