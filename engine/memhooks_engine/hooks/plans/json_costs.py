"""What a plan and each of its parts cost as JSON, worked out without writing the plan down.

Plans share nearly all their parts, so each is measured once.
"""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

from memhooks_engine.core.files import folders
from memhooks_engine.core.settings import MAX_GUIDANCE_CHARS
from memhooks_engine.core.values import Fields, identity
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.context import payload_in
from memhooks_engine.hooks.plans.json_text import (
    REPEATED,
    Sizes,
    Trimming,
    fit,
    guidance_marks,
    length,
    short_guidance,
)
from memhooks_engine.hooks.plans.measurement import Cost, Part, names_in
from memhooks_engine.hooks.plans.plan_json import PLAN_VERSION, finite, query_text
from memhooks_engine.hooks.plans.resolver import EMPTY, Placed, Plan, merge_backends
from memhooks_engine.hooks.reading.model import CUE_LISTS, GUIDANCE, NOUNS, QUERIES, Hook, Item
from memhooks_engine.hooks.reading.sources import HookSource

_EMPTY_CUE = length(dict.fromkeys(("source", "query", "priority", "roles", *REPEATED), 0)) - 8
_EMPTY_PAIR = length({"source": 0, "value": 0}) - 2
_EMPTY_OMISSION = length({"source": 0, "query": 0, "reason": ""}) - 2
_MAX_REMEMBERED = 20_000


class _Measured(NamedTuple):
    item: Item  # keeps its id from being reused
    source: int
    value: int  # of a cue, its text
    own: int = 0  # the rest of a cue, without what it repeats
    priority: float | None = None
    added: Sequence[tuple[str, Hashable, int]] = ()  # a cue's own entities, resources and tags
    backends: Fields | None = None


class JsonFormat:
    unit = "characters"

    def __init__(self) -> None:
        self._guidance_cap = MAX_GUIDANCE_CHARS.read()
        self._known: dict[int, _Measured] = {}
        self._merged: dict[tuple[int, int], tuple[int, Fields, Fields]] = {}

    def size(self, text: str) -> int:
        return len(text)

    def text(self, source: HookSource, folder: str, plan: Plan, cap: int) -> str:
        return fit(payload_in(source, folder, plan), cap, self._guidance_cap)

    def measure(self, source: HookSource, folder: str, plan: Plan, cap: int) -> "JsonMeasurement":
        return JsonMeasurement(plan, self._sizes(source, folder, plan), cap)

    def _sizes(self, source: HookSource, folder: str, plan: Plan) -> Sizes:
        if len(self._known) + len(self._merged) > _MAX_REMEMBERED + 4 * len(plan.queries):
            self._known.clear()
            self._merged.clear()
        known = self._known.get
        values = {
            key: [known(id(p.item)) or self._entry(p) for p in plan.unions[key].values()]
            for key in REPEATED[:3]
        }
        guided = [hook for hook in plan.hooks if hook.guidance]
        marks = guidance_marks([hook.guidance for hook in guided], self._guidance_cap)
        skeleton = {
            "plan_version": PLAN_VERSION,
            "root": source.base_path(folder),
            "target": folders.absolute(source.root, folder),
            "scope": plan.scope,
            "sensitivity": plan.sensitivity,
            "backends": 0,
            **{
                key: [p.item.value for p in plan.unions[key].values()]
                for key in ("tags", "exclude")
            },
            **dict.fromkeys(
                (GUIDANCE, "omitted_queries", "sources", QUERIES, "resources", "entities"), ()
            ),
        }
        cues = [known(id(cue.item)) or self._cue(cue) for cue in plan.queries.values()]
        omitted = ((self._cue(omission.cue), omission.reason) for omission in plan.omitted)
        lists = {
            GUIDANCE: [self._guidance(hook) for hook in guided],
            "omitted_queries": [
                _EMPTY_OMISSION + m.source + m.value + len(why) for m, why in omitted
            ],
            "sources": [length(hook.path) for hook in plan.hooks],
            QUERIES: self._cue_sizes(plan, cues, values),
            **{
                key: [_EMPTY_PAIR + m.source + m.value for m in values[key]] for key in REPEATED[:2]
            },
        }
        fixed = length(skeleton | marks) - 1 + self._backends(plan.backends, EMPTY.backends)
        return Sizes(fixed, lists, [cue.priority for cue in cues], bool(marks))

    def _cue_sizes(
        self, plan: Plan, cues: list[_Measured], scope: dict[str, list[_Measured]]
    ) -> list[int]:
        backends = self._backends(plan.backends, EMPTY.backends)
        shared = backends + sum(
            max(sum([m.value + 1 for m in each]) + 1, 2) for each in scope.values()
        )
        sizes = [cue.own + shared for cue in cues]
        for number, cue in enumerate(cues):
            filled = ""  # The first item of a list needs no comma.
            for key, mark, size in cue.added:
                if mark not in plan.unions[key]:
                    sizes[number] += size + (key == filled or bool(scope[key]))
                    filled = key
            if cue.backends:
                sizes[number] += self._backends(plan.backends, cue.backends) - backends
        return sizes

    def _backends(self, inherited: Fields, own: Fields) -> int:
        key = id(inherited), id(own)
        if (known := self._merged.get(key)) is None:  # Holding the two keeps their ids from reuse.
            size = length(finite(merge_backends(inherited, own)))
            known = self._merged[key] = size, inherited, own
        return known[0]

    def _entry(self, placed: Placed) -> _Measured:
        hook, item = placed
        known = _Measured(item, length(hook.path), length(finite(item.value)))
        self._known[id(item)] = known
        return known

    def _cue(self, cue: Placed) -> _Measured:
        hook, item = cue
        if (known := self._known.get(id(item))) is None:
            source, text = length(hook.path), length(query_text(cue))
            priority, roles = item.priority, item.roles
            rank = len("null" if priority is None else repr(priority))
            own = _EMPTY_CUE + source + text + rank + (length(roles) if roles else len("[]"))
            added = {
                (k, identity(v)): v for k in item.fields if k in CUE_LISTS for v in item.listed(k)
            }
            sizes = [(key, mark, length(finite(value))) for (key, mark), value in added.items()]
            known = _Measured(item, source, text, own, priority, sizes, item.backends or None)
            self._known[id(item)] = known
        return known

    def _guidance(self, hook: Hook) -> int:
        return (
            _EMPTY_PAIR
            + length(hook.path)
            + length(short_guidance(hook.guidance, self._guidance_cap))
        )


class JsonMeasurement:
    def __init__(self, plan: Plan, sizes: Sizes, cap: int) -> None:
        self.total = sizes.total
        self._plan, self._sizes, self._cap = plan, sizes, cap

    @cached_property
    def _trimming(self) -> Trimming:
        return self._sizes.trimmed(self._cap)

    def fallen(self, key: str) -> list[str]:
        dropped, hopeless = self._trimming
        names = names_in(self._plan, key) if hopeless or key in dropped else []
        return names if hopeless else [names[n] for n in dropped.get(key, ())]

    def costs(self) -> dict[Part, Cost]:
        return _costs(self._plan, self._sizes, self._trimming)


def _costs(plan: Plan, sizes: Sizes, trimming: Trimming) -> dict[Part, Cost]:
    gone = {name: set(positions) for name, positions in trimming.dropped.items()}
    cues, found = len(plan.queries), dict[Part, Cost]()

    def add(part: Part, name: str, position: int, label: str, repeated: int = 0) -> None:
        listed = sizes.lists[name][position] + 1 if name in sizes.lists else 0
        copies = 1 + cues * bool(repeated)
        dropped = trimming.hopeless or position in gone.get(name, ())
        found[part] = Cost((listed or repeated) + cues * repeated, copies, dropped, label)

    for n, (hook, item) in enumerate(plan.queries.values()):
        add((QUERIES, hook.folder, item.position), QUERIES, n, wording.brief(item.text))
    for n, ((hook, item), *_) in enumerate(plan.omitted):
        add((QUERIES, hook.folder, item.position), "omitted_queries", n, f"omitted {item.text}")
    for key, entries in plan.unions.items():
        for n, (hook, item) in enumerate(entries.values()):
            part, size, label = (
                (key, hook.folder, item.position),
                length(item.value) + 1,
                f"{NOUNS[key]} {item.text}",
            )
            if key in REPEATED:
                add(part, key, n, label, size)
            else:
                found[part] = Cost(size, 1, trimming.hopeless, label)
    for path, value, hook in plan.settings():
        label = f"setting {'.'.join(path)}"
        add(("backends", hook.folder, path), "backends", 0, label, length({path[-1]: value}) - 1)
    for n, hook in enumerate(hook for hook in plan.hooks if hook.guidance):
        add(
            (GUIDANCE, hook.folder, ()),
            GUIDANCE,
            n,
            f"guidance of {folders.hook_name(hook.folder)}",
        )
    return found
