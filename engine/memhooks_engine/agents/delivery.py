"""Building the text that adds to a conversation what it lacks of some folders' plans."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from memhooks_engine.agents import state_files
from memhooks_engine.agents.checkouts import Checkout, repository_id, spelled_as_on_disk
from memhooks_engine.agents.counts import add_counts, digest
from memhooks_engine.agents.event import Event
from memhooks_engine.agents.memory_delivery import SentCue, with_memories
from memhooks_engine.agents.record import Record, hook_stamp
from memhooks_engine.agents.withdrawals import BROKEN, folders_to_review, slot_of, watch, withdraw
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


def deliver(event: Event, path: str, due: dict[str, str], resend: bool) -> tuple[str, list[str]]:
    """The text for the agent and notices for the person; the record at `path` is updated.

    `due` has the stamp of each folder to look at. With `resend`, lines sent before are sent again.
    """
    delivery = _recorded_delivery(event, path, due, resend)
    if delivery is None:
        return "", []
    text, notices = with_memories(event, path, delivery.text, delivery.sent_cues())
    return text, [*delivery.notices(), *notices]


def _recorded_delivery(
    event: Event, path: str, due: dict[str, str], resend: bool
) -> "_Delivery | None":
    if path:
        try:
            with state_files.locked():
                record = Record.read(path)
                delivery = _Delivery(event, record, due, resend)
                if delivery.note_as_sent():
                    record.settled |= due
                record.write(path)
                delivery.count_cues()
            return delivery
        except OSError:
            if not (event.is_opening or resend):
                return None  # What cannot be remembered would be sent at every call.
    return _Delivery(event, Record(), due, resend)


@dataclass
class _News:
    """The lines to send for one folder, by their slots."""

    checkout: Checkout
    folder: str
    stamp: str  # of its hook, taken before that was read
    lines: dict[str, Line] = field(default_factory=dict)
    plans: dict[str, Plan] = field(default_factory=dict)  # by slot, the plan that brought a line

    @property
    def hook_id(self) -> str:
        return self.checkout.hook_id(self.folder)

    @property
    def version(self) -> str:
        """What names this state of the hook."""
        hook = self.checkout.hooks.hook(self.folder)
        return digest(self.hook_id, (hook and hook.text) or "")


class _Delivery:
    """One text: the new lines of each folder, fitted into the agent's cap."""

    def __init__(self, event: Event, record: Record, due: Iterable[str], resend: bool) -> None:
        self._record = record
        self._resend = resend
        self._roles = event.strings("active_roles")
        self._renderer = LineRenderer(MAX_GUIDANCE_CHARS.read())
        self._news: dict[str, _News] = {}

        at_work = self._folders_by_root(due)
        record.home = record.home or _root_of(event.cwd) or next(iter(at_work), "")
        self._home_repository = repository_id(record.home)
        for root, names in at_work.items():
            self._add_checkout(Checkout(root, event.session), names)

        sections = [
            (news, Section(news.folder, self._told_path(news), list(news.lines.values())))
            for news in self._news.values()
        ]
        self._sections = sorted(sections, key=lambda pair: folders.tree_order(pair[1].path))
        cap = MAX_CHARS.read(event.contract.cap)
        self._fitted = FittedText([section for _, section in self._sections], cap)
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
        record = self._record
        if record.checkouts.get(checkout.repository, checkout.root) != checkout.root:
            record.settled.clear()  # The lines of this worktree may replace those of the last.
        record.checkouts[checkout.repository] = checkout.root

        stale = folders_to_review(record, checkout)
        for folder in dict.fromkeys([*names, *stale]):
            for each in folders.lineage(folder):
                stamp = hook_stamp(folders.absolute(checkout.root, each))
                self._news.setdefault(checkout.hook_id(each), _News(checkout, each, stamp))
        for folder in stale:
            self._add(checkout, folder, withdraw(record, checkout, folder, self._renderer))
        for folder in dict.fromkeys([*names, *stale]):
            self._add_plan(checkout, folder)

    def _add(self, checkout: Checkout, folder: str, lines: Iterable[Line]) -> None:
        self._news[checkout.hook_id(folder)].lines |= {slot_of(line): line for line in lines}

    def _add_plan(self, checkout: Checkout, folder: str) -> None:
        """Add what is new in a folder's plan, which ends above the first broken hook."""
        chain = checkout.hooks.chain(folder)
        working = list(takewhile(lambda hook: not hook.errors, chain))
        plan = Resolver(checkout.hooks).of_chain(working).for_roles(self._roles)
        for hook, section in zip(plan.hooks, self._renderer.sections(plan), strict=True):
            lines = section.lines
            if hook is plan.hooks[0] and checkout.repository != self._home_repository:
                lines = [make_line("repository", "", _OTHER_REPOSITORY), *lines]
            lines = self._new_among(lines, checkout, plan, hook)
            self._add(checkout, hook.folder, lines)
            plans = self._news[checkout.hook_id(hook.folder)].plans
            for line in lines:
                plans.setdefault(slot_of(line), plan)
        if len(working) < len(chain):
            broken = chain[len(working)]
            notice = self._broken_line(checkout, broken)
            if _is_new(notice, self._sent(checkout, broken), {}):
                self._add(checkout, broken.folder, [notice])

    def _new_among(
        self, lines: list[Line], checkout: Checkout, plan: Plan, hook: Hook
    ) -> list[Line]:
        # For each of the hook's cues that overrides another, what was sent from that one's hook.
        overridden: dict[int | None, dict[str, str]] = {
            omitted.replacement.position: self._sent(checkout, omitted.cue.hook)
            for omitted in plan.omitted
            if omitted.replacement and omitted.by is hook
        }
        lines = [*lines, *_withheld_cues(plan, hook, overridden)]
        if self._resend:
            return lines
        version = self._news[checkout.hook_id(hook.folder)].version
        if self._record.overflows.get(version, 0) >= MAX_OVERFLOWS:
            return []
        sent = self._sent(checkout, hook)
        return [
            line for line in lines if _is_new(line, sent, overridden.get(cue_position(line), {}))
        ]

    def _sent(self, checkout: Checkout, hook: Hook) -> dict[str, str]:
        return self._record.sent.get(checkout.hook_id(hook.folder), {})

    def _told_path(self, news: _News) -> str:
        """A folder as the agent is told it, which is the same in every worktree."""
        if news.checkout.repository == self._home_repository:
            return news.folder
        path = folders.absolute(news.checkout.root, news.folder)
        return os.path.relpath(path, self._record.home).replace(os.sep, "/")

    def _broken_line(self, checkout: Checkout, hook: Hook) -> Line:
        error = hook.errors[0]
        name = folders.hook_name(self._told_path(self._news[checkout.hook_id(hook.folder)]))
        fault = inert(f"{name}:{error.line or 1}: {shorten(error.message, 200)} ({error.code})")
        outcome = "nothing is sent from this hook or below it until it is repaired"
        return make_line(BROKEN, "", f"{BROKEN}: {fault}; {outcome}")

    def notices(self) -> list[str]:
        """What the person should see as well: the hooks that are broken."""
        return [
            f"MemHooks: {line.text.strip()}"
            for _, section in self._sections
            for line in section.lines
            if line.key == BROKEN and self._fitted.is_sent(line)
        ]

    def sent_cues(self) -> list[SentCue]:
        """The cues that are in the text."""
        return [
            SentCue(news.checkout.root, news.folder, line.item, news.plans[slot])
            for news, _ in self._sections
            for slot, line in news.lines.items()
            if self.text and line.key == QUERIES and line.item and self._fitted.is_sent(line)
        ]

    def note_as_sent(self) -> bool:
        """Enter the text in the record, and return whether nothing is left for a later touch."""
        record = self._record
        is_complete = True
        for news, section in self._sections:
            sent = [line for line in section.lines if self._fitted.is_sent(line)]
            watch(record, news.checkout, news.folder, sent, news.stamp)
            done = [
                line
                for line in section.lines
                if self._fitted.is_sent(line) or self._fitted.can_never_fit(section, line)
            ]
            if done:
                earlier = record.sent.pop(news.hook_id, {})
                record.sent[news.hook_id] = earlier | {slot_of(n): _content(n) for n in done}
            if len(done) < len(section.lines):
                is_complete = False
                if done and not self._resend:
                    record.overflows[news.version] = record.overflows.get(news.version, 0) + 1
        return is_complete

    def count_cues(self) -> None:
        """Add each cue to this machine's statistics, as sent or as dropped."""
        by_root: dict[str, list[tuple[str, str, bool]]] = defaultdict(list)
        for news, section in self._sections:
            for line in section.lines:
                if line.key == QUERIES:
                    fate = (news.folder, line.name, self._fitted.is_sent(line))
                    by_root[news.checkout.root].append(fate)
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


def _content(line: Line) -> str:
    """A digest of what a line says. More anchors in a generated cue are no change."""
    cue = line.item if line.key == QUERIES else None
    if cue and generated.is_generated(cue) and not generated.has_added_fields(cue):
        return digest(cue.text)
    return digest(without_override_mark(line.text))


def _is_new(line: Line, sent: dict[str, str], overridden: dict[str, str]) -> bool:
    """Whether the agent lacks a line. An override that changes nothing is no news."""
    slot = slot_of(line)
    return sent.get(slot, overridden.get(slot)) != _content(line)
