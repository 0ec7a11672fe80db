"""Summary entries for cues that were gained, lost, changed, moved or reworded, and their risks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from memhooks_engine.core.display import counted, listed
from memhooks_engine.core.files import folders
from memhooks_engine.core.values import same
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.comparison import Comparison, Effect
from memhooks_engine.hooks.plans.differences import FieldChange, cue_changes, unknown_fields
from memhooks_engine.hooks.plans.resolver import Resolver
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, Item
from memhooks_engine.hooks.review.cue_matching import (
    CueMatch,
    cues_of,
    match_cues,
    traces_of_deleted,
)
from memhooks_engine.hooks.review.summary_entry import SummaryEntry
from memhooks_engine.hooks.review.text_changes import TextChange

IMPORTANT = 0.8  # A cue of this priority or more is important.
SHARP_DROP = 0.3  # An important cue that loses this much priority is sharply lowered.


def rank(cue: Item | None) -> float:
    """A cue's priority. Under the budget, a cue without one goes before even 0.0."""
    return -1 if cue is None or cue.priority is None else cue.priority


def is_important(cue: Item | None) -> bool:
    return rank(cue) >= IMPORTANT


def with_priority(cue: Item) -> str:
    """A cue's text, followed by its priority if it has one."""
    text = wording.brief(cue.text)
    return text if cue.priority is None else f"{text} (priority {cue.priority})"


class CueEntries:
    """Makes the entries about the cues of one comparison."""

    def __init__(self, diff: Comparison) -> None:
        self._diff = diff
        self._before = Resolver(diff.before)
        self._after = Resolver(diff.after)
        self._matches = [*match_cues(diff), *self._rewritten_automatic_cues()]
        self._traces = traces_of_deleted(diff, self._matches)
        self.moved_or_reworded = {match.new.text for match in self._matches}

    def old_cue(self, effect: Effect) -> Item | None:
        """The cue that `effect` is about, as the first folder that it reaches had it before."""
        folder = self._diff.renamed.get(effect.folders[0], effect.folders[0])
        placed = self._before.plan(folder).queries.get(effect.difference.text)
        return placed.item if placed else None

    def new_cue(self, effect: Effect) -> Item | None:
        """The cue that an effect is about, as it is after the change."""
        placed = self._after.plan(effect.folders[0]).queries.get(effect.difference.text)
        return placed.item if placed else None

    def entries(self, effects: Iterable[Effect]) -> Iterator[SummaryEntry]:
        """One for each effect, but only one for a move, a rewording, or all automatic updates."""
        match_at = {
            place: number for number, match in enumerate(self._matches) for place in match.places
        }
        by_match: dict[int, list[Effect]] = defaultdict(list)
        updates = []
        for effect in effects:
            place = effect.cause, effect.difference.text
            if place in match_at:
                by_match[match_at[place]].append(effect)
            elif self._is_routine_update(effect):
                updates.append(effect)
            else:
                yield self._single(effect)
        for number, its_effects in by_match.items():
            yield _moved_or_reworded(self._matches[number], its_effects)
        if updates:
            yield self._routine_updates(updates)

    def excluded_by(self, exclusion: Effect) -> Iterator[SummaryEntry]:
        """A risk for each important cue whose text holds the words of a new exclusion."""
        excluded = _plain_words(exclusion.difference.text)
        cues: dict[str, Item] = {}
        reach: dict[str, list[str]] = defaultdict(list)
        for folder in exclusion.folders:
            for text, placed in self._after.plan(folder).queries.items():
                if is_important(placed.item) and excluded and excluded <= _plain_words(text):
                    cues.setdefault(text, placed.item)
                    reach[text].append(folder)
        for text, cue in cues.items():
            yield SummaryEntry(
                "important",
                "-",
                exclusion.cause,
                "excluded important cue",
                text,
                detail=f"priority {cue.priority}; by the exclusion {exclusion.difference.text}",
                effects=[exclusion._replace(folders=reach[text])],
                priority=cue.priority,
            )

    def _rewritten_automatic_cues(self) -> Iterator[CueMatch]:
        """A hook has one automatic cue, so a new one with an unusual text replaces the old."""
        for folder in sorted(self._diff.changed):
            old, new = map(cues_of, self._diff.hooks_of(folder))
            lost = [old[text] for text in old if text not in new]
            gained = [new[text] for text in new if text not in old]
            for was, now in zip(
                filter(generated.has_stock_text, lost), filter(_is_automatic, gained), strict=False
            ):
                if not self._has_standard_text(now, folder):
                    yield CueMatch([folder], was, folder, now)

    def _single(self, effect: Effect) -> SummaryEntry:
        old = self.old_cue(effect)
        new = self.new_cue(effect)
        if old and new:
            return _changed(old, new, effect)
        if old:
            return self._lost(old, effect)
        assert new
        return self._gained(new, effect)

    def _gained(self, cue: Item, effect: Effect) -> SummaryEntry:
        entry = SummaryEntry(
            "gained",
            "+",
            effect.cause,
            "gained cue",
            cue.text,
            detail="; ".join(all_fields(cue)),
            effects=[effect],
            new_texts=1,
            priority=cue.priority,
        )
        if _is_automatic(cue) and not self._has_standard_text(cue, effect.cause):
            return replace(
                entry,
                kind="generated_text",
                title="changed the text of an automatic cue",
                changes=[TextChange(self._standard_text(effect.cause), cue.text)],
            )
        return entry

    def _lost(self, cue: Item, effect: Effect) -> SummaryEntry:
        entry = SummaryEntry(
            "lost",
            "-",
            effect.cause,
            "lost cue",
            wording.brief(cue.text),
            detail="no priority" if cue.priority is None else f"priority {cue.priority}",
            effects=[effect],
            priority=cue.priority,
        )
        if trace := self._traces.get((effect.cause, cue.text)):
            entry = replace(entry, detail=f"{entry.detail}; {trace}")
        if not is_important(cue):
            return entry
        for folder, copy in self._remaining_cues.get(cue.text, ()):
            if not (_is_sharply_lowered(cue, copy) or _has_narrower_roles(cue, copy)):
                left = f"a copy is left in {folders.hook_name(folder)}"
                return replace(entry, detail=f"{entry.detail}; {left}")
        return replace(entry, kind="important", title="deleted important cue")

    @cached_property
    def _remaining_cues(self) -> dict[str, list[tuple[str, Item]]]:
        """By text, the cues that agents get somewhere after the change, each with its folder."""
        remaining = defaultdict(list)
        for hook in self._diff.after.hooks():
            if not self._after.plan(hook.folder).errors:
                for text, cue in cues_of(hook).items():
                    remaining[text].append((hook.folder, cue))
        return remaining

    def _standard_text(self, folder: str) -> str:
        """What `memhooks event` writes as the text of the folder's automatic cue."""
        return generated.scoped_text(folders.below(self._diff.after.base(folder), folder))

    def _has_standard_text(self, cue: Item, folder: str) -> bool:
        return cue.text in (GENERATED_QUESTION, self._standard_text(folder))

    def _is_routine_update(self, effect: Effect) -> bool:
        """Whether `effect` only adds or removes an automatic cue, or its file references."""
        if not effect.difference.text.startswith(GENERATED_QUESTION):
            return False
        old = self.old_cue(effect)
        new = self.new_cue(effect)
        if new is None:
            return old is not None and generated.has_stock_text(old) and not is_important(old)
        if old is None and not self._has_standard_text(new, effect.cause):
            return False
        blank = new._replace(value=generated.new_cue(effect.cause, []))
        return all(field.name == "resources" for field in cue_changes(old or blank, new))

    def _routine_updates(self, effects: list[Effect]) -> SummaryEntry:
        """The file references are text that agents get too, so the new ones are all named."""
        before: list[str] = []
        after: list[str] = []
        for effect in effects:
            before += _references(self.old_cue(effect))
            after += _references(self.new_cue(effect))
        added = sorted(set(after) - set(before))
        removed = set(before) - set(after)
        causes = sorted({effect.cause for effect in effects})
        title = (
            f"automatic cues in {counted(len(causes), 'hook')}: "
            f"{counted(len(added), 'file reference')} added, {len(removed):,} removed"
        )
        return SummaryEntry(
            "generated",
            "·",
            folders.common(causes),
            title,
            effects=effects,
            changes=[TextChange(after=", ".join(added))] if added else [],
        )


def all_fields(cue: Item) -> list[str]:
    """Everything that a cue says besides its text."""
    parts = [] if cue.priority is None else [f"priority {cue.priority}"]
    parts += wording.details(cue)
    return parts + [wording.setting(path, value) for path, value in unknown_fields(cue).items()]


def _changed(old: Item, new: Item, effect: Effect) -> SummaryEntry:
    entry = SummaryEntry(
        "changed",
        "~",
        effect.cause,
        "changed cue",
        wording.brief(new.text),
        detail=effect.difference.detail,
        effects=[effect],
        new_texts=_new_values(effect.difference.fields),
        priority=new.priority,
    )
    if effect.difference.verb == "gained":  # by the role that is compared; others had it already
        fields = "; ".join(all_fields(new))
        entry = replace(entry, kind="gained", sign="+", title="gained cue", detail=fields)
    return _with_risks(entry, old, new)


def _moved_or_reworded(match: CueMatch, effects: list[Effect]) -> SummaryEntry:
    origins, old, folder, new = match
    fields = list(cue_changes(old, new))
    details = [field.words for field in fields]
    if origins != [folder]:
        details.insert(0, f"from {listed(origins, folders.hook_name, 3)}")
    if old.text == new.text:
        details += _reach_changes(effects)
    if is_important(old) and old.priority == new.priority:
        details.insert(0, f"priority {old.priority}")
    entry = SummaryEntry(
        "moved",
        "=",
        folder,
        "moved cue",
        new.text,
        detail="; ".join(details),
        effects=effects,
        new_texts=_new_values(fields),
        priority=new.priority,
    )
    if old.text != new.text:
        entry = replace(
            entry,
            kind="reworded",
            sign="~",
            title="reworded cue",
            changes=[TextChange(old.text, new.text)],
            new_texts=entry.new_texts + 1,
        )
    return _with_risks(entry, old, new)


def _reach_changes(effects: list[Effect]) -> Iterator[str]:
    for verb in ("lost", "gained"):
        reach = {name for e in effects if e.difference.verb == verb for name in e.folders}
        if reach:
            yield f"{verb} by {counted(len(reach), 'folder')}"


def _with_risks(entry: SummaryEntry, old: Item, new: Item) -> SummaryEntry:
    """Make `entry` a risk if the step from `old` to `new` is one."""
    if old.text != new.text and is_important(old):
        # That the new cue asks the same is only a guess, which must not clear the change.
        return replace(entry, kind="important", title="reworded important cue")
    if _is_sharply_lowered(old, new):
        return replace(entry, kind="important", title=f"{entry.title}, sharply lowered")
    if old.text != new.text and (_is_automatic(old) or _is_automatic(new)):
        return replace(entry, kind="generated_text", title="changed the text of an automatic cue")
    if _is_automatic(new) and not _is_automatic(old):
        return replace(entry, kind="generated_text", title="marked a written cue as automatic")
    if _has_narrower_roles(old, new):
        return replace(entry, kind="roles", title=f"{entry.title}, with narrowed roles")
    if not same(old.backends, new.backends):
        return replace(entry, kind="backends", title=f"{entry.title}, with other backends")
    return entry


def _is_sharply_lowered(old: Item, new: Item) -> bool:
    drop = round(rank(old) - rank(new), 6)  # 0.85 - 0.55 is a hair under 0.3
    was_valid = rank(old) <= 1  # Mending a priority of 7 lowers nothing.
    return was_valid and is_important(old) and drop >= SHARP_DROP


def _has_narrower_roles(old: Item, new: Item) -> bool:
    """A cue without roles goes to all."""
    return bool(new.roles) and not (old.roles and set(old.roles) <= set(new.roles))


def _is_automatic(cue: Item) -> bool:
    return not generated.is_written(cue) or cue.text.startswith(GENERATED_QUESTION)


def _new_values(fields: Sequence[FieldChange]) -> int:
    """How many names and settings a cue gains."""
    count = 0
    for field in fields:
        if field.name != "priority":
            count += len(set(field.after) - set(field.before))
    return count


def _references(cue: Item | None) -> list[str]:
    resources = cue.resources if cue else ()
    return [wording.named(resource).removesuffix(" (file)") for resource in resources]


def _plain_words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
