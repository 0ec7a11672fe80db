"""MX213: find mentions of files and names in code that commits took away."""

from collections.abc import Iterator

from memhooks_engine.core.audit.findings import Finding, Fix
from memhooks_engine.core.audit.past.commits import Loss
from memhooks_engine.core.audit.past.mentions import mentions
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.frontmatter.editing.operations import Remove, Rewrite
from memhooks_engine.hooks.audit.examples import cues
from memhooks_engine.hooks.audit.hook_context import HookContext, HookRule, renaming
from memhooks_engine.hooks.audit.rules.dead_resource import missing_file
from memhooks_engine.hooks.edits.moves import moving
from memhooks_engine.hooks.plans.resolver import Placed
from memhooks_engine.hooks.reading.model import NOUNS, QUERIES, Item, name_of

_LISTS = "entities", "resources"


def find(context: HookContext) -> Iterator[Finding]:
    if context.hook.folder != context.base and (
        loss := context.past.loss_of_contents(context.scope)
    ):
        yield _left_alone(context, loss)
    for cue in context.written_cues:
        # MX205 reports the file of a dead resource, and mends the cue's text with it.
        dead = [name for entry in cue.resources if (name := missing_file(context, entry))]
        entries = {(k, n): name_of(entry) for k in _LISTS for n, entry in enumerate(cue.listed(k))}
        if gone := _gone(context, [cue.text, *entries.values()], dead):
            removals = [
                Remove((QUERIES, cue.position, *place), keep_comments=True)
                for place, name in entries.items()
                if name in gone and not gone[name].new_name
            ]
            fixes = [context.deletion(cue), context.rewording(cue, *removals)]
            yield _finding(context, QUERIES, cue, gone, fixes)
    for key in _LISTS:
        for item in context.hook.items(key):
            is_dead = key == "resources" and missing_file(context, item.value)
            if not is_dead and (gone := _gone(context, [item.text], [])):
                removal = context.removal(f"Delete the {NOUNS[key]}", key, item)
                yield _finding(context, key, item, gone, [removal])


def _gone(context: HookContext, texts: list[str], reported: list[str]) -> dict[str, Loss]:
    """What `texts` mention that is gone, but for parts of the names already `reported`."""
    gone: dict[str, Loss] = {}
    for name, is_path in dict.fromkeys(found for text in texts for found in mentions(text)):
        if not any(name in other for other in (*reported, *gone)):
            ask = context.past.loss_of_path if is_path else context.past.loss_of_identifier
            if loss := ask(name, context.scope):
                gone[name] = loss
    return gone


def _finding(
    context: HookContext, key: str, item: Item, gone: dict[str, Loss], fixes: list[Fix]
) -> Finding:
    if new_names := {name: loss.new_name for name, loss in gone.items() if loss.new_name}:
        title = f"Use the new name {', '.join(new_names.values())}"
        if edits := renaming(context, key, item, new_names):
            fixes = [context.fix(title, *edits), *fixes]
    message = "; ".join(loss.describe(name) for name, loss in gone.items())
    subject = item.text if key == QUERIES else f"{NOUNS[key]} {item.text}"
    return context.finding(RULE, item, subject, message, fixes[0], alternatives=fixes[1:])


def _left_alone(context: HookContext, loss: Loss) -> Finding:
    """The finding for a hook that is all that is left of its folder."""
    hook = context.hook
    fixes = [context.fix("Delete the hook", Rewrite(None))]
    message = "only the hook is left in this folder; its last file "
    if loss.new_name:
        home = folders.child(context.base, loss.new_name)
        message += f"moved to {quoted(home)} in {loss.commit}"
        there = context.source.hook(home)
        name = folders.hook_name(home)
        if there is None:
            edits = (home, Rewrite(hook.text)), (hook.folder, Rewrite(None))
            fixes.insert(0, Fix(f"Move the hook to {name}", edits))
        elif context.written_cues and not there.errors and home not in context.source.ignored:
            moves = (moving(context.source, Placed(hook, c), home) for c in context.written_cues)
            fixes.insert(0, Fix(f"Move its cues to {name}", tuple(e for m in moves for e in m)))
    else:
        message += f"went in {loss.commit or 'a change that is not committed yet'}"
    placed = [Placed(hook, cue) for cue in context.written_cues]
    return context.finding(RULE, (0, 3), "", message, fixes[0], alternatives=fixes[1:], cues=placed)


RULE = HookRule(
    "MX213",
    "Mentions what no longer exists",
    grade="hint",
    why=(
        "A cue, an entity or a resource names a path, or a name that the code defined, which Git's "
        "history had and the repository no longer has; or a hook is all that is left of a folder. "
        "Use the new name, reword the cue or delete it. If the past still matters, dismiss it."
    ),
    before={".": cues("Why does charge_card retry?"), "pay.py": "def charge(card): ...\n"},
    after={".": cues("Why does charge retry?")},
    find=find,
    reads=("files", "history"),
    earlier={"pay.py": "def charge_card(card): ...\n"},
    json_name="Names what is gone",
)
