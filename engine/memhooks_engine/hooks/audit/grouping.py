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

_Key = tuple[tuple[str, bool], str]  # a reach and a text


class _Candidate(NamedTuple):
    cue: Placed
    # Only cues of one reach are grouped: those below the same cut or root, or, for a cue about
    # "this module", those of the one hook.
    reach: tuple[str, bool]
    is_local: bool


def needs_groups(rules: Iterable[HookRule]) -> bool:
    return any("comparison" in rule.reads for rule in rules)


def needs_model(rules: Iterable[HookRule]) -> bool:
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
    filed: dict[_Key, list[Placed]] = {}
    for cue, reach, _ in candidates:
        filed.setdefault((reach, cue.item.text), []).append(cue)
    found = [*_opposites(filed, links), *_groups_around_best(filed, links, distinctions)]
    return by_place(
        Group(code, members, inside[0])
        for code, members in found
        if (inside := [cue for cue in members if folders.contains(top, cue.hook.folder)])
    )


def _rank(candidate: _Candidate) -> tuple[bool, int, float, int]:
    """The best cue reaches furthest, and has had the most care. Ties stay in the tree's order."""
    hook, item = candidate.cue
    depth = len(folders.lineage(hook.folder))
    return candidate.is_local, depth, -(item.priority or 0), -len(item.fields)


def _groups_around_best(
    filed: dict[_Key, list[Placed]],
    links: Links,
    distinctions: Distinctions,
) -> Iterator[tuple[str, tuple[Placed, ...]]]:
    """Each member matches its group's best cue, so that no chain of likenesses grows."""
    order = {key: place for place, key in enumerate(filed)}
    taken: set[_Key] = set()
    for reach, best in filed:
        if (reach, best) in taken:
            continue
        texts = [best]
        partners = (t for t in links.same.get(best, ()) if (reach, t) in order)
        for text in sorted(partners, key=lambda text: order[reach, text]):
            opposites = links.opposite.get(text, ())
            if (reach, text) not in taken and not any(
                other in opposites or distinctions.part(text, other) for other in texts
            ):
                texts.append(text)
        taken.update((reach, text) for text in texts)
        members = tuple(
            cue
            for text in texts
            for cue in filed[reach, text][: 1 if distinctions.part(text, text) else None]
        )
        if len(members) > 1:
            yield SAME, members


def _opposites(
    filed: dict[_Key, list[Placed]], links: Links
) -> Iterator[tuple[str, tuple[Placed, ...]]]:
    seen = set()
    for (reach, text), cues in filed.items():
        seen.add((reach, text))
        for other in sorted(links.opposite.get(text, ())):
            if (reach, other) in seen:
                yield OPPOSITE, (cues[0], filed[reach, other][0])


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
        if not (own := linked.intersection(texts)) or hook.folder in source.ignored:
            continue
        parents = source.chain(hook.folder)[:-1]
        above = facts.resolver.of_chain(parents)
        inherited = above if hook.inherits else EMPTY
        own = {text for text in own if text not in inherited.queries}
        if above.errors or hook.errors or not own:
            continue
        first = inherited.hooks[0] if inherited.hooks else hook
        top = source.base(hook.folder) if first.inherits else first.folder
        for text, cue in {cue.text: cue for cue in hook.queries if cue.text in own}.items():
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
                reach = _local_reach(hook.folder, top, rivals) if is_local else (top, False)
                yield _Candidate(Placed(hook, cue), reach, is_local)


def _is_near_duplicate(cue: Placed, rivals: list[Placed]) -> bool:
    return any(
        (rival.hook is not cue.hook or rival.item.position < cue.item.position)
        and is_reworded(Wording.of(cue.item.text), Wording.of(rival.item.text))
        for rival in rivals
    )


def _local_reach(folder: str, top: str, rivals: list[Placed]) -> tuple[str, bool]:
    """A cue about its own place goes only with `rivals`, which its folder is asked too."""
    if not all(points_at_its_place(rival.item.text) for rival in rivals):
        return top, False
    return folders.common([folder, *(rival.hook.folder for rival in rivals)]), True
