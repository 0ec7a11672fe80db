"""What the plans of some folders add to what a conversation already has."""

import os
from collections.abc import Iterator
from itertools import takewhile

from memhooks_engine.agents import shelf
from memhooks_engine.agents.counts import add_counts, digest
from memhooks_engine.agents.event import Event
from memhooks_engine.agents.record import Record
from memhooks_engine.core.display import shorten
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import MissingPath, locate
from memhooks_engine.core.settings import MAX_CHARS, MAX_GUIDANCE_CHARS
from memhooks_engine.hooks.plans.compact_lines import (
    Line,
    Lineup,
    Section,
    cue_position,
    inert,
    line,
    without_override_mark,
)
from memhooks_engine.hooks.plans.compact_text import Fitting
from memhooks_engine.hooks.plans.resolver import Plan, Resolver
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import QUERIES, Hook
from memhooks_engine.hooks.reading.sources import WorkingTree

MAX_INSTALMENTS = 3  # A hook of any size must not fill a conversation.
_BROKEN = "broken"
_LIFTED = {
    "inherits": "inherits: true (the folders above hold here again)",
    "scope": "scope: no longer set here",
    "sensitivity": "sensitivity: no longer set here",
    _BROKEN: "repaired: this folder's hook works again",
}
_OWN_REPOSITORY = "repository: a separate one (nothing from other repositories holds here)"


class _Chain:
    """The hooks that lead to a folder, as far as they work."""

    def __init__(self, tree: WorkingTree, folder: str, roles: list[str]) -> None:
        self.root, hooks = tree.root, tree.chain(folder)
        working = list(takewhile(lambda hook: not hook.errors, hooks))
        self.plan = Resolver(tree).of_chain(working).for_roles(roles)
        self.broken = hooks[len(working)] if len(working) < len(hooks) else None


def deliver(event: Event, path: str, due: dict[str, str], repeats: bool) -> tuple[str, list[str]]:
    """The text, and notices for the person. `due` has the stamp of each folder to look at."""
    trees, roles = dict[str, WorkingTree](), event.strings("active_roles")
    chains = [
        _Chain(trees.setdefault(place.root, WorkingTree(place)), place.folder, roles)
        for place in map(locate, due)
    ]
    cap = MAX_CHARS.read(event.contract.cap)
    try:
        home = locate(event.cwd).root
    except MissingPath:  # The agent has removed its own folder.
        home = chains[0].root
    if path:
        try:
            with shelf.locked():
                record = Record.read(path)
                delivery = _Delivery(record, record.home or home, chains, cap, repeats)
                if delivery.note_as_sent():
                    record.settled |= due
                record.write(path)
                delivery.count()
            return delivery.told()
        except OSError:
            if not (event.opens or repeats):
                return "", []  # What cannot be remembered would be sent at every call.
    return _Delivery(Record(), home, chains, cap, repeats).told()


class _Delivery:
    def __init__(
        self, record: Record, home: str, chains: list[_Chain], cap: int, repeats: bool
    ) -> None:
        self._record, self._repeats = record, repeats
        self._lineup = Lineup(MAX_GUIDANCE_CHARS.read())
        record.home = home
        news: dict[Hook, dict[str, Line]] = {}
        self._roots: dict[Hook, str] = {}
        for chain in chains:
            for hook, lines in self._news(chain):
                self._roots[hook] = chain.root
                news.setdefault(hook, {}).update({_slot(each): each for each in lines})
        self._sections = {
            hook: Section(hook.folder, self._told_path(hook), list(news[hook].values()))
            for hook in sorted(news, key=lambda hook: hook.path.split(os.sep)[:-1])
        }
        self._fitting = Fitting(list(self._sections.values()), cap)

    def _told_path(self, hook: Hook) -> str:
        return os.path.relpath(os.path.dirname(hook.path), self._record.home).replace(os.sep, "/")

    def _sent(self, hook: Hook) -> dict[str, str]:
        return self._record.sent.get(digest(hook.path), {})

    def _news(self, chain: _Chain) -> Iterator[tuple[Hook, list[Line]]]:
        plan = chain.plan
        for hook, section in zip(plan.hooks, self._lineup.sections(plan), strict=True):
            replaced: dict[int | None, Hook] = {
                item.position: cue.hook for cue, _, by, item in plan.omitted if item and by is hook
            }
            sent, lines = self._sent(hook), [*self._lifted(hook), *section.lines]
            if hook is plan.hooks[0] and chain.root != self._record.home:
                lines.insert(0, line("repository", "", _OWN_REPOSITORY))
            lines += self._withheld(plan, hook, replaced)
            if self._repeats:
                yield hook, lines
            elif self._record.instalments.get(_version(hook), 0) < MAX_INSTALMENTS:
                # An override that changes nothing is no news.
                above = {key: self._sent(other) for key, other in replaced.items()}
                yield hook, [n for n in lines if _is_new(n, sent, above.get(cue_position(n), {}))]
        if hook_in_error := chain.broken:
            notice = line(_BROKEN, "", f"{_BROKEN}: {self._fault(hook_in_error)}")
            yield hook_in_error, [notice] if _is_new(notice, self._sent(hook_in_error), {}) else []

    def _lifted(self, hook: Hook) -> Iterator[Line]:
        """The limits that were sent, and that the hook no longer has."""
        sent, present = self._sent(hook), {each.key for each in self._lineup.of_hook(hook)}
        for each in (line(key, "", text) for key, text in _LIFTED.items() if key not in present):
            if sent.get(_slot(each)) not in (None, _content(each)):
                yield each

    def _withheld(self, plan: Plan, hook: Hook, replaced: dict[int | None, Hook]) -> Iterator[Line]:
        """The cues that were sent from above, and that `hook` keeps for other roles."""
        for (holder, cue), reason, *_ in plan.omitted:
            if holder is hook and reason == "role_mismatch" and cue.position in replaced:
                each = line("withheld", cue.text, f"not for your roles here: {inert(cue.text)}")
                if digest(QUERIES, cue.text) in self._sent(replaced[cue.position]):
                    yield each

    def _fault(self, hook: Hook) -> str:
        error, name = hook.errors[0], folders.hook_name(self._told_path(hook))
        fault = f"{name}:{error.line or 1}: {shorten(error.message, 200)} ({error.code})"
        return f"{inert(fault)}; nothing is sent from this hook or below it until it is repaired"

    def told(self) -> tuple[str, list[str]]:
        faults = (n for s in self._sections.values() for n in s.lines if n.text.startswith(_BROKEN))
        notices = [f"MemHooks: {n.text.strip()}" for n in faults if self._fitting.is_sent(n)]
        return self._fitting.text(), notices

    def note_as_sent(self) -> bool:
        """Returns whether nothing is left for a later touch."""
        record, fitting, is_complete = self._record, self._fitting, True
        for hook, section in self._sections.items():
            done = [
                each
                for each in section.lines
                if fitting.is_sent(each) or fitting.can_never_fit(section, each)
            ]
            if done:
                sent = record.sent.pop(digest(hook.path), {})
                record.sent[digest(hook.path)] = sent | {_slot(n): _content(n) for n in done}
            if len(done) < len(section.lines):
                is_complete = False
                if done and not self._repeats:
                    version = _version(hook)
                    record.instalments[version] = record.instalments.get(version, 0) + 1
        return is_complete

    def count(self) -> None:
        by_root: dict[str, list[tuple[str, str, bool]]] = {}
        for hook, section in self._sections.items():
            for cue in (each for each in section.lines if each.key == QUERIES):
                fate = hook.folder, cue.name, self._fitting.is_sent(cue)
                by_root.setdefault(self._roots[hook], []).append(fate)
        for root, cues in by_root.items():
            add_counts(root, cues)


def _version(hook: Hook) -> str:
    return digest(hook.path, hook.text or "")


def _slot(each: Line) -> str:
    return digest(each.key, *(each.mark if isinstance(each.mark, tuple) else [each.name]))


def _content(each: Line) -> str:
    """An agent's own edits add anchors to a generated cue, which must not send it again."""
    cue = each.item if each.key == QUERIES else None
    if cue and generated.is_generated(cue) and not generated.has_added_fields(cue):
        return digest(cue.text)
    return digest(without_override_mark(each.text))


def _is_new(each: Line, sent: dict[str, str], overridden: dict[str, str]) -> bool:
    slot = _slot(each)
    return sent.get(slot, overridden.get(slot)) != _content(each)
