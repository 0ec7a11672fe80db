"""Gather the cues of a whole repository that ask the same, or the opposite, into groups."""

import functools
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from itertools import chain
from typing import NamedTuple

from memhooks_engine.core.audit.findings import FindingKey
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.groups import OPPOSITE, SAME, Distinctions, Group, Groups, by_place
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.audit.repository_facts import RepositoryFacts
from memhooks_engine.hooks.audit.rules import shared_by_siblings
from memhooks_engine.hooks.audit.rules.too_vague import is_too_vague
from memhooks_engine.hooks.plans.resolver import EMPTY, Placed
from memhooks_engine.hooks.reading.generated import is_written, written_cue_texts
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.sources import HookSource
from memhooks_engine.similarity.links import Links
from memhooks_engine.similarity.rewording import is_reworded
from memhooks_engine.similarity.vagueness import points_at_its_place
from memhooks_engine.similarity.words import Wording


class _Scope(NamedTuple):
    """The part of the tree within which cues may be grouped.

    That is all below one root, or below one hook with `inherits: false`. A cue about "this module"
    has a local scope, since it asks something else in another folder.
    """

    folder: str
    is_local: bool


class _Candidate(NamedTuple):
    cue: Placed
    scope: _Scope
    is_local: bool  # It is about "this module", whatever its scope.


_Key = tuple[_Scope, str]  # with a cue's text


def needs_groups(rules: Iterable[HookRule]) -> bool:
    """Whether any of these rules reports groups of cues."""
    return any("comparison" in rule.reads for rule in rules)


def needs_model(rules: Iterable[HookRule]) -> bool:
    """Whether any of these rules uses the sentence model."""
    return any("meaning" in rule.reads for rule in rules)


def written_texts(source: HookSource) -> Set[str]:
    """The texts of all cues that are not generated."""
    return {text for hook in source.hooks() for text in written_cue_texts(hook)}


def group_cues(
    source: HookSource, links: Links, dismissed: Iterable[FindingKey], top: str = folders.ROOT
) -> Groups:
    """The groups that have a member at or below the folder `top`."""
    distinctions = Distinctions(dismissed)
    candidates = [c for c in _candidates(source, links) if not distinctions.is_own_copy(c.cue)]
    candidates.sort(key=_rank)
    cues_by_key: dict[_Key, list[Placed]] = {}
    for cue, scope, _ in candidates:
        cues_by_key.setdefault((scope, cue.item.text), []).append(cue)
    found = [
        *_opposites(cues_by_key, links),
        *_groups_around_best(cues_by_key, links, distinctions),
    ]
    groups = []
    for code, members in found:
        inside = [cue for cue in members if folders.contains(top, cue.hook.folder)]
        if inside:
            groups.append(Group(code, members, shown_at=inside[0]))
    return by_place(groups)


def _rank(candidate: _Candidate) -> tuple[bool, int, float, int]:
    """Sort the best cue first: the one that most folders inherit, then by priority and fields."""
    hook, item = candidate.cue
    depth = len(folders.lineage(hook.folder))
    return candidate.is_local, depth, -(item.priority or 0), -len(item.fields)


def _groups_around_best(
    cues_by_key: dict[_Key, list[Placed]],
    links: Links,
    distinctions: Distinctions,
) -> Iterator[tuple[str, tuple[Placed, ...]]]:
    """Group each cue, best first, with the remaining cues that ask the same as it does.

    Every member matches the group's best cue, so that no chain of small likenesses forms a group.
    """
    order = {key: place for place, key in enumerate(cues_by_key)}
    taken: set[_Key] = set()
    for scope, best in cues_by_key:
        if (scope, best) in taken:
            continue
        texts = [best]
        partners = (t for t in links.same.get(best, ()) if (scope, t) in order)
        for text in sorted(partners, key=lambda text: order[scope, text]):
            opposites = links.opposite.get(text, ())
            if (scope, text) not in taken and not any(
                other in opposites or distinctions.part(text, other) for other in texts
            ):
                texts.append(text)
        taken.update((scope, text) for text in texts)
        members: list[Placed] = []
        for text in texts:
            copies = cues_by_key[scope, text]
            # If a person said that the copies of a text are not the same, only the best one joins.
            members += copies[:1] if distinctions.part(text, text) else copies
        if len(members) > 1:
            yield SAME, tuple(members)


def _opposites(
    cues_by_key: dict[_Key, list[Placed]], links: Links
) -> Iterator[tuple[str, tuple[Placed, ...]]]:
    """Each pair of cues in one scope that ask the opposite."""
    seen = set()
    for (scope, text), cues in cues_by_key.items():
        seen.add((scope, text))
        for other in sorted(links.opposite.get(text, ())):
            if (scope, other) in seen:
                yield OPPOSITE, (cues[0], cues_by_key[scope, other][0])


def _candidates(source: HookSource, links: Links) -> Iterator[_Candidate]:
    """The cues that could be in a group, less the repeats that other rules report."""
    facts = RepositoryFacts(source)
    written = {hook: written_cue_texts(hook) for hook in source.hooks()}
    counts = Counter(chain.from_iterable(written.values()))
    linked = {text for text, count in counts.items() if count > 1}.union(links.same, links.opposite)

    @functools.cache
    def shared_below(parent: Hook) -> set[str]:
        if parent.folder in source.ignored:
            return set()
        return {finding.subject for finding in shared_by_siblings.find(HookContext(facts, parent))}

    for hook, texts in written.items():
        own = linked.intersection(texts)
        if not own or hook.folder in source.ignored:
            continue
        parents = source.chain(hook.folder)[:-1]
        above = facts.resolver.of_chain(parents)
        inherited = above if hook.inherits else EMPTY
        own = {text for text in own if text not in inherited.queries}
        if above.errors or hook.errors or not own:
            continue
        first = inherited.hooks[0] if inherited.hooks else hook
        top = source.base(hook.folder) if first.inherits else first.folder
        last_copies = {cue.text: cue for cue in hook.queries if cue.text in own}
        for text, cue in last_copies.items():
            is_shared = counts[text] > 1 and parents and text in shared_below(parents[-1])
            if is_shared or not is_written(cue):
                continue
            if hook.diagnostics and hook.lines.number(cue.end) in hook.lines_cut_short:
                continue  # Its text is not all that was written.
            near = [t for t in links.same.get(text, ()) if t in texts or t in inherited.queries]
            plan = facts.resolver.plan(hook.folder).queries if near else {}
            rivals = [plan[other] for other in sorted(near)]
            if not (is_too_vague(cue) or _is_near_duplicate(Placed(hook, cue), rivals)):
                is_local = points_at_its_place(text)
                scope = _local_scope(hook.folder, top, rivals) if is_local else _Scope(top, False)
                yield _Candidate(Placed(hook, cue), scope, is_local)


def _is_near_duplicate(cue: Placed, rivals: list[Placed]) -> bool:
    """Whether `cue` rewords an inherited or earlier cue, which another rule reports."""
    return any(
        (rival.hook is not cue.hook or rival.item.position < cue.item.position)
        and is_reworded(Wording.of(cue.item.text), Wording.of(rival.item.text))
        for rival in rivals
    )


def _local_scope(folder: str, top: str, rivals: list[Placed]) -> _Scope:
    """The scope of a cue about "this module". `rivals` are the similar cues in its plan."""
    if not all(points_at_its_place(rival.item.text) for rival in rivals):
        return _Scope(top, False)
    return _Scope(folders.common([folder, *(rival.hook.folder for rival in rivals)]), True)
