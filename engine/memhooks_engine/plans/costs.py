"""What a plan and each of its parts cost an agent, worked out without writing the plan down.

Plans share nearly all their parts, so each is measured once.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from memhooks_engine.hooks.model import GUIDANCE, NOUNS, QUERIES, Hook, Item
from memhooks_engine.hooks.sources import HookSource
from memhooks_engine.plans import wording
from memhooks_engine.plans.json_text import (
    REPEATED,
    Sizes,
    Trimming,
    guidance_marks,
    length,
    short_guidance,
)
from memhooks_engine.plans.plan_json import PLAN_VERSION, finite, query_text
from memhooks_engine.plans.resolver import Placed, Plan, Resolver, merge_backends
from memhooks_engine.settings import MAX_GUIDANCE_CHARS
from memhooks_engine.storage import folders
from memhooks_engine.values import Fields, identity

_EMPTY_CUE = length(dict.fromkeys(("source", "query", "priority", "roles", *REPEATED), 0)) - 8
_EMPTY_PAIR = length({"source": 0, "value": 0}) - 2
_EMPTY_OMISSION = length({"source": 0, "query": 0, "reason": ""}) - 2
_MAX_REMEMBERED = 20_000

# A part is named by its list, its hook's folder, and its position or setting.
Part = tuple[str, str, int | tuple[str, ...]]


class Cost(NamedTuple):
    characters: int
    copies: int  # how often it is sent: what the scope sets is repeated in every cue
    dropped: bool
    label: str


class _Measured(NamedTuple):
    item: Item  # keeps its id from being reused
    source: int
    value: int  # of a cue, its text
    own: int = 0  # the rest of a cue, without what it repeats
    priority: float | None = None
    added: Sequence[tuple[str, Hashable, int]] = ()  # a cue's own entities, resources and tags
    backends: Fields | None = None


class Meter:
    def __init__(self) -> None:
        self._guidance_cap = MAX_GUIDANCE_CHARS.read()
        self._known: dict[int, _Measured] = {}

    def sizes(self, source: HookSource, folder: str, plan: Plan) -> Sizes:
        """`plan` is that of `folder`, already filtered for any roles."""
        if len(self._known) > _MAX_REMEMBERED + 2 * len(plan.queries):
            self._known.clear()
        values = {
            key: [self._entry(placed) for placed in plan.unions[key].values()]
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
            "backends": finite(plan.backends),
            **{
                key: [p.item.value for p in plan.unions[key].values()]
                for key in ("tags", "exclude")
            },
            **dict.fromkeys(
                (GUIDANCE, "omitted_queries", "sources", QUERIES, "resources", "entities"), ()
            ),
        }
        cues = [self._cue(cue) for cue in plan.queries.values()]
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
        return Sizes(length(skeleton | marks), lists, [cue.priority for cue in cues], bool(marks))

    def _cue_sizes(
        self, plan: Plan, cues: list[_Measured], scope: dict[str, list[_Measured]]
    ) -> list[int]:
        backends = length(finite(plan.backends))
        shared = backends + sum(
            max(sum([m.value + 1 for m in each]) + 1, 2) for each in scope.values()
        )
        sizes = [cue.own + shared for cue in cues]
        for number, cue in enumerate(cues):
            if cue.added:
                new = [(key, size) for key, mark, size in cue.added if mark not in plan.unions[key]]
                first_items = {key for key, _ in new if not scope[key]}  # They need no comma.
                sizes[number] += sum([size + 1 for _, size in new]) - len(first_items)
            if cue.backends:
                merged = merge_backends(plan.backends, cue.backends)
                sizes[number] += length(finite(merged)) - backends
        return sizes

    def _entry(self, placed: Placed) -> _Measured:
        hook, item = placed
        if id(item) not in self._known:
            self._known[id(item)] = _Measured(item, length(hook.path), length(finite(item.value)))
        return self._known[id(item)]

    def _cue(self, cue: Placed) -> _Measured:
        hook, item = cue
        if (known := self._known.get(id(item))) is None:
            source, text, priority = (
                length(hook.path),
                length(query_text(cue)),
                item.priority,
            )
            own = _EMPTY_CUE + source + text + length([priority, item.roles]) - len("[,]")
            added = {(key, identity(v)): v for key in REPEATED[:3] for v in item.listed(key)}
            sizes = [(key, mark, length(finite(value))) for (key, mark), value in added.items()]
            known = self._known[id(item)] = _Measured(
                item, source, text, own, priority, sizes, item.backends or None
            )
        return known

    def _guidance(self, hook: Hook) -> int:
        return (
            _EMPTY_PAIR
            + length(hook.path)
            + length(short_guidance(hook.guidance, self._guidance_cap))
        )


def cues_that_fall_off(plan: Plan, trimming: Trimming) -> list[str]:
    texts = list(plan.queries)
    return texts if trimming.hopeless else [texts[n] for n in trimming.dropped.get(QUERIES, ())]


def costs(plan: Plan, sizes: Sizes, trimming: Trimming) -> dict[Part, Cost]:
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


def length_in(source: HookSource, folder: str) -> int:
    """The characters that the whole plan of `folder` would take."""
    return Meter().sizes(source, folder, Resolver(source).plan(folder)).total
