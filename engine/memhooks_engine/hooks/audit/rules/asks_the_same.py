"""MX211: report groups of cues that ask one thing, and offer to merge each group."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding, Fix
from memhooks_engine.core.display import listed, quoted
from memhooks_engine.core.files import folders
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.groups import SAME, subject_of
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule
from memhooks_engine.hooks.edits.moves import common_hook, merging_into
from memhooks_engine.hooks.plans import wording
from memhooks_engine.hooks.plans.resolver import Placed

_MOST_NAMED = 3


def find(context: HookContext) -> Iterator[Finding]:
    for code, members, shown in context.facts.groups.get(context.hook.folder, ()):
        if code == SAME:
            others = [member for member in members if member != shown]
            named = ", ".join(_named(other, shown) for other in others[:_MOST_NAMED])
            more = f" and {len(others) - _MOST_NAMED:,} more" if others[_MOST_NAMED:] else ""
            message = f"{quoted(shown.item.text)} asks the same as {named}{more}"
            subject = subject_of(member.item.text for member in members)
            fix, *lifted = _merges(context, members)
            yield context.finding(
                RULE, shown.item, subject, message, fix, alternatives=lifted, cues=members
            )


def _named(cue: Placed, shown: Placed) -> str:
    what = "its copy" if cue.item.text == shown.item.text else quoted(cue.item.text)
    return f"{what} at {wording.place(cue.hook, cue.item.start)}"


def _merges(context: HookContext, members: tuple[Placed, ...]) -> Iterator[Fix]:
    """Offer to merge a group where its best cue is and, if folders would lose it, further up.

    The first is the default, since moving a cue up puts it into many more plans.
    """
    best, *others = members
    own = best.hook.folder
    homes = [member.hook.folder for member in members]

    def into(folder: str, effect: str) -> Fix:
        title = f"Merge them into {quoted(best.item.text)} in {folders.hook_name(folder)}{effect}"
        return Fix(title, tuple(merging_into(context.source, best, others, folder)))

    losing = tuple(home for home in dict.fromkeys(homes) if not folders.contains(own, home))
    if losing:
        effect = f", no longer asked in {listed(losing, limit=_MOST_NAMED)}"
        yield into(own, effect)._replace(losing=losing)
        yield into(common_hook(context.source, homes), ", asked in all their folders")
    else:
        yield into(own, "")


RULE = HookRule(
    SAME,
    "Asks the same as another cue",
    grade="hint",
    why=(
        "Cues anywhere in the repository are copies, or ask one thing in different words. "
        "A sentence model finds the rewordings; numbers, file names and names in code must match."
    ),
    before={
        ".": cues("Why do we rotate refresh tokens in two steps?"),
        "auth": "scope: auth\n"
        + cues(
            "query: What is the reason for two-phase refresh token rotation?\n    priority: 0.8"
        ),
    },
    after={
        ".": cues("query: Why do we rotate refresh tokens in two steps?\n    priority: 0.8"),
        "auth": "scope: auth\n",
    },
    find=find,
    reads=("chain", "comparison", "meaning"),
    json_name="Asks the same",
)
