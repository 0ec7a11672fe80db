"""Group a comparison's effects into summary entries, one for each thing that someone did.

An effect is one difference between an old plan and a new one, such as a lost tag. Each is given a
topic, and the effects of one topic and one hook become one entry, or a few. Cues are left to
`cue_entries`. A list of removed things may be abridged; all that agents gain is shown whole.
"""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import Enum, auto

from memhooks_engine.core.display import counted, listed
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.comparison import Cause, Comparison, Effect
from memhooks_engine.hooks.plans.differences import SIGNS, Difference, guidance_name
from memhooks_engine.hooks.reading.model import GENERATED_QUESTION, GUIDANCE, NOUNS, QUERIES
from memhooks_engine.hooks.review.cue_entries import (
    CueEntries,
    all_fields,
    is_important,
    rank,
    with_priority,
)
from memhooks_engine.hooks.review.cue_matching import cues_of
from memhooks_engine.hooks.review.summary_entry import Kind, SummaryEntry
from memhooks_engine.hooks.review.text_changes import TextChange, sentence_changes

_CUE = NOUNS[QUERIES]
_EXCLUSION = NOUNS["exclude"]
_NOUN_FORMS = {"entity": ("entity", "entities"), "backend": ("backend setting", "backend settings")}
_MAX_NAMES_ON_A_LINE = 3  # A longer list is counted on the entry's own line.


class Topic(Enum):
    """What an effect is about. The effects of one topic are summarised together."""

    CUES = auto()  # a hook's own cues
    GUIDANCE = auto()
    BACKENDS = auto()
    SEPARATE = auto()  # each an entry of its own: broken plans, settings, lost exclusions
    GAINED = auto()  # entities, resources, tags and exclusions
    LOST = auto()
    NOW_INHERITED = auto()
    NO_LONGER_INHERITED = auto()
    CUT = auto()
    PUSHED_OFF = auto()  # It was sent, and no longer fits the budget.
    DOES_NOT_FIT = auto()  # It is new, or of little weight, and does not fit.
    FITS_AGAIN = auto()


# These are gathered over all hooks: a cue may move between two, and budget news is repetitive.
_ACROSS_HOOKS = {Topic.CUES, Topic.DOES_NOT_FIT, Topic.FITS_AGAIN}
_HEADINGS: dict[Topic, tuple[Kind, str]] = {
    Topic.GAINED: ("other", "gained"),
    Topic.LOST: ("other", "lost"),
    Topic.NOW_INHERITED: ("gained", "now inherits"),
    Topic.NO_LONGER_INHERITED: ("lost", "no longer inherits"),
    Topic.CUT: ("cut", "`inherits: false` cuts off"),
    Topic.PUSHED_OFF: ("budget", "pushed off the budget"),
    Topic.DOES_NOT_FIT: ("other", "does not fit the budget"),
    Topic.FITS_AGAIN: ("other", "fits the budget again"),
}


def entries_of(diff: Comparison) -> Iterator[SummaryEntry]:
    """The entries that together stand for every effect of `diff`, in no particular order."""
    cues = CueEntries(diff)
    groups: dict[tuple[Topic, str], list[Effect]] = defaultdict(list)
    for cause in diff.causes:
        for topic, effect in _topics(diff, cause, cues):
            folder = folders.ROOT if topic in _ACROSS_HOOKS else cause.folder
            groups[topic, folder].append(effect)
            if effect.difference.noun == _EXCLUSION and effect.difference.verb == "gained":
                yield from cues.excluded_by(effect)

    for (topic, _folder), effects in groups.items():
        if topic is Topic.CUES:
            yield from cues.entries(effects)
        elif topic is Topic.GUIDANCE:
            yield from _guidance_entries(diff, effects)
        elif topic is Topic.BACKENDS:
            yield _backends_entry(effects)
        elif topic is Topic.SEPARATE:
            yield from (_separate_entry(diff, effect) for effect in effects)
        elif topic in (Topic.GAINED, Topic.NOW_INHERITED):
            yield _additions_entry(topic, effects, cues)
        else:
            yield _abridged_entry(topic, effects, cues)
    yield from _rename_entries(diff)


def _topics(diff: Comparison, cause: Cause, cues: CueEntries) -> Iterator[tuple[Topic, Effect]]:
    """Each effect of one changed hook, with its topic."""
    old, new = diff.hooks_of(cause.folder)
    own_cues = cues_of(old).keys() | cues_of(new).keys()
    starts_cutting = new is not None and not new.inherits and (old is None or old.inherits)
    for effect in _merge_equal(cause.effects):
        difference = effect.difference
        verb = difference.verb
        noun = difference.noun
        is_lost_setting = verb == "lost" and noun in ("setting", "backend")
        if difference.is_of_budget:
            topic = _budget_topic(effect, cues)
        elif difference.reason == "inheritance_cut" or (starts_cutting and is_lost_setting):
            topic = Topic.CUT
        elif noun == _CUE:
            topic = _cue_topic(difference, is_own=difference.text in own_cues)
        elif noun == GUIDANCE:
            topic = Topic.GUIDANCE
        elif noun == "backend":
            topic = Topic.BACKENDS
        elif noun in ("plan", "setting") or (noun == _EXCLUSION and verb == "lost"):
            topic = Topic.SEPARATE
        else:
            topic = Topic.GAINED if verb == "gained" else Topic.LOST
        yield topic, effect


def _merge_equal(effects: list[Effect]) -> list[Effect]:
    """Join the effects of one hook that are the same difference, in separate subtrees."""
    merged: dict[Difference, Effect] = {}
    for cause, difference, reach in effects:
        merged.setdefault(difference, Effect(cause, difference, [])).folders.extend(reach)
    return list(merged.values())


def _budget_topic(effect: Effect, cues: CueEntries) -> Topic:
    """Being dropped for size is a risk only for something that was sent, and that people wrote."""
    difference = effect.difference
    if difference.verb == "restored":
        return Topic.FITS_AGAIN
    was_sent = difference.reason != "new" or difference.text in cues.moved_or_reworded
    if difference.noun == _CUE:
        is_automatic = difference.text.startswith(GENERATED_QUESTION)
        matters = not is_automatic or is_important(cues.old_cue(effect))
    else:
        matters = difference.noun in (GUIDANCE, _EXCLUSION)
    return Topic.PUSHED_OFF if was_sent and matters else Topic.DOES_NOT_FIT


def _cue_topic(difference: Difference, is_own: bool) -> Topic:
    """Tell an edit of a cue from a change in what is inherited. `is_own`: the hook lists it."""
    if is_own or difference.reason or difference.verb == "changed":
        return Topic.CUES
    return Topic.NOW_INHERITED if difference.verb == "gained" else Topic.NO_LONGER_INHERITED


def _separate_entry(diff: Comparison, effect: Effect) -> SummaryEntry:
    """The entry for a changed setting, a lost exclusion, or a plan that breaks or works again."""
    difference = effect.difference
    if difference.noun == "setting":
        return _setting_entry(diff, effect)
    kind: Kind
    if difference.noun == _EXCLUSION:
        kind = "exclusion"
        title = "lost exclusion"
        text = difference.text
    elif difference.verb == "mended":
        kind = "mended"
        title = "the plan works again"
        text = ""
    elif difference.detail:  # It names the new error.
        kind = "broken"
        title = f"broken plan: {difference.text}"
        text = ""
    else:
        kind = "other"
        title = "was broken already"
        text = listed(effect.folders, limit=_MAX_NAMES_ON_A_LINE)
    sign = SIGNS[difference.verb]
    return SummaryEntry(kind, sign, effect.cause, title, text, difference.detail, [effect])


def _setting_entry(diff: Comparison, effect: Effect) -> SummaryEntry:
    """A changed `scope` or `sensitivity`."""
    [field] = effect.difference.fields
    before = "".join(field.before)
    after = "".join(field.after)
    text = f"{before or 'unset'} → {after or 'unset'}"
    changes = []
    if before and after and " " in before + after:  # One word needs no marks.
        text = after
        changes = [TextChange(before, after)]
    kind: Kind = "scope" if field.name == "scope" else "sensitivity"
    if kind == "scope" and _is_named_for_new_place(diff, effect.cause):
        kind = "other"
    return SummaryEntry(
        kind,
        SIGNS[effect.difference.verb],
        effect.cause,
        field.name,
        text,
        effects=[effect],
        changes=changes,
        new_texts=len(field.after),
    )


def _is_named_for_new_place(diff: Comparison, folder: str) -> bool:
    """Whether a new or moved hook has its folder's path as its scope, which tells nothing more."""
    hook = diff.after.hook(folder)
    return hook is not None and hook.scope == folder and diff.before.text(folder) is None


def _backends_entry(effects: list[Effect]) -> SummaryEntry:
    fields = [field for effect in effects for field in effect.difference.fields]
    rewordings = [TextChange("".join(field.before), "".join(field.after)) for field in fields]
    return SummaryEntry(
        "backends",
        "~",
        effects[0].cause,
        "backends",
        "; ".join(field.words for field in fields),
        effects=effects,
        changes=[change for change in rewordings if change.is_rewording and " " in change.before],
        new_texts=sum(len(field.after) for field in fields),
    )


def _guidance_entries(diff: Comparison, effects: list[Effect]) -> Iterator[SummaryEntry]:
    """One for each hook whose guidance differs in the plans that one cause reaches."""
    folder = effects[0].cause
    # A renamed folder's guidance is lost under one name, and gained under the other.
    new_names = {guidance_name(old): guidance_name(new) for new, old in diff.renamed.items()}
    by_name: dict[str, list[Effect]] = defaultdict(list)
    for effect in effects:
        name = effect.difference.text
        by_name[new_names.get(name, name)].append(effect)

    for name, its_effects in by_name.items():
        fields = [effect.difference.fields[0] for effect in its_effects]
        before = next((field.before[0] for field in fields if field.before), "")
        after = next((field.after[0] for field in fields if field.after), "")
        whose = "" if name == guidance_name(folder) else name
        if changes := sentence_changes(before, after):
            verb = "changed" if before else "gained"
            yield SummaryEntry(
                "guidance",
                "~",
                folder,
                f"{verb if after else 'lost'} guidance",
                whose,
                effects=its_effects,
                changes=changes,
                new_texts=sum(bool(change.after) for change in changes),
            )
        elif before != after:
            yield SummaryEntry(
                "other", "~", folder, "reformatted the guidance", whose, effects=its_effects
            )


def _additions_entry(topic: Topic, effects: list[Effect], cues: CueEntries) -> SummaryEntry:
    """Name everything that is gained: on the entry's line if it is little, or else below."""
    names = []
    for effect in effects:
        name = _name(effect.difference)
        cue = cues.new_cue(effect) if effect.difference.noun == _CUE else None
        if cue and (fields := all_fields(cue)):
            name += f" ({'; '.join(fields)})"
        names.append(name)
    text = ", ".join(names)
    changes = []
    if len(names) > _MAX_NAMES_ON_A_LINE:
        text = _tally([effect.difference for effect in effects])
        changes = [TextChange(after=name) for name in names]
    kind, title = _HEADINGS[topic]
    folder = effects[0].cause
    return SummaryEntry(
        kind, "+", folder, title, text, effects=effects, changes=changes, new_texts=len(names)
    )


def _abridged_entry(topic: Topic, effects: list[Effect], cues: CueEntries) -> SummaryEntry:
    """Count what is lost or meets the budget, and name the cues that matter most."""
    distinct = {effect.difference: effect for effect in effects}
    differences = sorted(distinct, key=lambda difference: difference.noun != _CUE)
    kind, title = _HEADINGS[topic]
    names = list(dict.fromkeys(map(_name, differences)))
    text = _tally(differences)
    detail = ""
    changes = []
    if topic in (Topic.CUT, Topic.PUSHED_OFF, Topic.NO_LONGER_INHERITED):
        changes = _most_important(list(distinct.values()), cues)
        lost_cues = {difference.text for difference in differences if difference.noun == _CUE}
        if changes and len(lost_cues) > len(changes):
            detail = f"{counted(len(lost_cues) - len(changes), 'cue')} not listed"
    if not changes and topic is not Topic.CUT:
        if len(names) > _MAX_NAMES_ON_A_LINE:
            detail = listed(names, limit=1)
        else:
            text = ", ".join(names)
    folder = folders.common(list({effect.cause for effect in effects}))
    return SummaryEntry(
        kind, SIGNS[differences[0].verb], folder, title, text, detail, effects, changes
    )


def _most_important(effects: list[Effect], cues: CueEntries) -> list[TextChange]:
    """Every important cue among those removed, and at least the first few by priority."""
    removed = {}
    for effect in effects:
        if effect.difference.noun == _CUE and (cue := cues.old_cue(effect) or cues.new_cue(effect)):
            removed[cue.text] = cue
    ranked = sorted(removed.values(), key=rank, reverse=True)
    count = max(_MAX_NAMES_ON_A_LINE, sum(map(is_important, ranked)))
    return [TextChange(before=with_priority(cue)) for cue in ranked[:count]]


def _name(difference: Difference) -> str:
    if difference.noun == _CUE:
        return wording.brief(difference.text)
    return f"{difference.noun} {difference.text}"


def _tally(differences: list[Difference]) -> str:
    """Such as `2 cues, 1 tag, sensitivity: private, the guidance of 1 hook`."""
    counts = Counter(difference.noun for difference in differences)
    parts = [
        counted(count, *_NOUN_FORMS.get(noun, (noun,)))
        for noun, count in counts.items()
        if noun not in ("setting", GUIDANCE)
    ]
    parts += [difference.text for difference in differences if difference.noun == "setting"]
    if counts[GUIDANCE]:
        parts.append(f"the guidance of {counted(counts[GUIDANCE], 'hook')}")
    return ", ".join(parts)


def _rename_entries(diff: Comparison) -> Iterator[SummaryEntry]:
    """One for each renamed tree, however many hooks it holds."""
    trees: dict[tuple[str, str], list[str]] = defaultdict(list)
    for new, old in sorted(diff.renamed.items()):
        trees[_renamed_tree(diff, old, new)].append(new)
    for (old, new), names in trees.items():
        detail = counted(len(names), "hook") if len(names) > 1 else ""
        yield SummaryEntry("renamed", "=", names[0], "renamed folder", f"{old} → {new}", detail)


def _renamed_tree(diff: Comparison, old: str, new: str) -> tuple[str, str]:
    """The highest folder whose rename took `old` along to `new`, under both of its names."""
    while "/" in old and "/" in new and posixpath.basename(old) == posixpath.basename(new):
        old_parent = folders.parent(old)
        new_parent = folders.parent(new)
        if diff.after.has_folder(old_parent) or diff.before.has_folder(new_parent):
            break
        old, new = old_parent, new_parent
    return old, new
