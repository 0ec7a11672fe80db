"""The JSON that an agent is sent: the plans of the folders that it works in, within a budget."""

import json
import os
from collections.abc import Hashable, Iterator, Sequence

from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.settings import MAX_GUIDANCE_CHARS
from memhooks_engine.core.values import Fields, identity, list_or_empty, text_or_empty, trim, union
from memhooks_engine.hooks.plans.json_text import LABEL, fit, payload, payload_in, records
from memhooks_engine.hooks.plans.plan_json import PLAN_VERSION
from memhooks_engine.hooks.plans.resolver import Plan, Resolver
from memhooks_engine.hooks.reading.diagnostics import InvalidHooks
from memhooks_engine.hooks.reading.model import GUIDANCE, QUERIES
from memhooks_engine.hooks.reading.sources import HookSource, WorkingTree

MAX_ACTIVE_FILES = 64
MAX_ACTIVE_ROLES = 32
MAX_TARGETS = 8

_CONTEXT_KEYS = (
    "target",
    "scope",
    "sensitivity",
    "exclude",
    "entities",
    "resources",
    "tags",
    "backends",
)
_POLICY_KEYS = ("scope", "sensitivity", "exclude", "backends")


class Bundle:
    """The plans that are sent together: those of the folders that hold `files`, or else of `cwd`.

    Raises if the plan of `cwd` has errors. Those of the other plans are kept in `faults`.
    """

    def __init__(
        self, cwd: str, files: Sequence[str], roles: Sequence[str], source: HookSource | None = None
    ) -> None:
        """`source` stands in for the hooks on disk at the root of `cwd`."""
        tree = WorkingTree(locate(cwd))
        resolver = Resolver(source or tree)
        here = tree.location
        roles = roles[:MAX_ACTIVE_ROLES]
        plan = resolver.plan(here.folder).require_valid()
        self.root = tree.root
        self.faults: list[InvalidHooks] = []
        self.plans: list[Plan] = []  # for these roles
        self._payloads: list[Fields] = []
        for folder in _active_folders(tree, files[:MAX_ACTIVE_FILES]):
            active = resolver.plan(folder)
            if active.errors:
                self.faults.append(InvalidHooks(active.errors))
            elif active.hooks and tree.base(folder) == folders.ROOT:
                self.plans.append(active.for_roles(roles))
                self._payloads.append(payload_in(tree, folder, active, roles))
        if not self._payloads and plan.hooks:
            self.plans = [plan.for_roles(roles)]
            self._payloads = [payload(plan, here.root, here.target, roles)]

    def text(self, cap: int) -> str:
        """The text to send, in at most `cap` characters. It is empty if no hook applies."""
        if not (sent := self._payloads):
            return ""
        return fit(sent[0] if len(sent) == 1 else _combined(sent), cap, MAX_GUIDANCE_CHARS.read())

    def fates(self, text: str) -> list[tuple[str, str, bool]]:
        """Each cue's folder and text, and whether it is in `text`."""
        sent = set(self._cues({QUERIES: [], **json.loads(text.removeprefix(LABEL))}))
        cues = dict.fromkeys(cue for each in self._payloads for cue in self._cues(each))
        return [(*cue, cue in sent) for cue in cues]

    def _cues(self, data: Fields) -> Iterator[tuple[str, str]]:
        for cue in records(data, QUERIES):
            hook = folders.relative(self.root, text_or_empty(cue["source"])) or ""
            yield folders.parent(hook), trim(text_or_empty(cue["query"]))


def _active_folders(tree: WorkingTree, files: Sequence[str]) -> list[str]:
    """The deepest folders that hold one of `files`."""
    paths = [os.path.join(tree.location.target, file) for file in files]
    names = [folders.relative(tree.root, os.path.realpath(p)) for p in paths if os.path.isfile(p)]
    holders = list(dict.fromkeys(folders.parent(name) for name in names if name))
    above = {ancestor for folder in holders for ancestor in folders.lineage(folder)[:-1]}
    return [folder for folder in holders if folder not in above][:MAX_TARGETS]


def _combined(plans: list[Fields]) -> Fields:
    """One payload for several. What they share is listed once, with the plans that have it."""

    def shared(key: str) -> list[Fields]:
        items: dict[Hashable, tuple[Fields, list[str]]] = {}
        for number, plan in enumerate(plans):
            policy = identity([plan[name] for name in _POLICY_KEYS])
            for item in records(plan, key):
                _, contexts = items.setdefault((policy, identity(item)), (item, []))
                contexts.append(str(number))
        return [item | {"contexts": contexts} for item, contexts in items.values()]

    return {
        "plan_version": PLAN_VERSION,
        "root": plans[0]["root"],
        "sources": union(*(list_or_empty(plan["sources"]) for plan in plans)),
        "targets": [plan["target"] for plan in plans],
        "contexts": {str(n): {key: p[key] for key in _CONTEXT_KEYS} for n, p in enumerate(plans)},
        QUERIES: shared(QUERIES),
        GUIDANCE: shared(GUIDANCE),
        "omitted_queries": [item for plan in plans for item in records(plan, "omitted_queries")],
    }
