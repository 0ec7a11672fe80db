"""`memhooks migrate`: show or make the change that brings old hooks to v2."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from memhooks_engine.agents.budgets import budget_for_root
from memhooks_engine.cli.history import undo_command
from memhooks_engine.cli.options import add_format, add_path
from memhooks_engine.cli.progress import Meter
from memhooks_engine.cli.runtime import UsageError, complain, say, say_diff, say_json
from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.changes import Change
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.edits.commands.writing import apply
from memhooks_engine.hooks.migration import report
from memhooks_engine.hooks.migration.decisions import QUESTIONS, Choices, Decisions
from memhooks_engine.hooks.migration.migrator import Migrator, Outcome, change_for, with_chains
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.sources import WorkingTree


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser, "migrate at and below this folder, and the old hooks above it")
    parser.add_argument("--apply", action="store_true", help="write, as one undoable change")
    parser.add_argument("--diff", action="store_true", help="show the new text")
    add_format(parser)
    choices = parser.add_argument_group("old settings that have more than one new form")
    for name, (_, prompt, answers) in QUESTIONS.items():
        default = getattr(Decisions(), name)
        meanings = "; ".join(f"{answer} ({meaning})" for answer, meaning in answers.items())
        option = f"--{name.replace('_', '-')}"
        summary = f"{prompt}: {meanings or 'any name'}. Default: {default}"
        choices.add_argument(option, default=default, choices=answers or None, help=summary)


def run(arguments: Namespace) -> int:
    if not arguments.backend.strip():
        raise UsageError("--backend needs a name")
    choices = Choices(Decisions(*(getattr(arguments, name) for name in Decisions._fields)))
    outcomes: list[Outcome] = []
    advice: list[str] = []

    def prepare(tree: WorkingTree) -> Change:
        tree.discover(tree.location.folder)
        names = with_chains(tree, [tree.location.folder]) | set(tree.hook_folders())
        migrator = Migrator(tree, choices, budget_for_root(tree.root))
        outcomes[:] = Meter().counting("preparing", migrator.outcomes(names), len(names))
        for folder, fault in tree.unscanned.items():
            outcomes.append(Outcome(folder, problem=fault.message))
        advice[:] = report.root_advice(tree)
        return change_for(tree, outcomes)

    change, _ = apply(arguments.path, prepare, dry_run=not arguments.apply, actor="person")
    worth_telling = list(filter(_is_worth_telling, outcomes))
    if arguments.format == "json":
        diffs = {file.name: "".join(file.diff()) for file in change.files if arguments.diff}
        hooks = [_as_json(change.root, outcome, diffs) for outcome in worth_telling]
        say_json(
            {
                "applied": arguments.apply,
                **_counts(change, outcomes),
                "advice": advice,
                "hooks": hooks,
            }
        )
    else:
        _tell(worth_telling, budget_for_root(change.root))
        if arguments.diff:
            say_diff(change.diff())
        complain(*(f"warning: {text}" for text in advice))
        say(*_summary(change, outcomes, arguments.apply))
    return 1 if any(outcome.problem or outcome.errors for outcome in outcomes) else 0


def _is_worth_telling(outcome: Outcome) -> bool:
    return bool(outcome.generation or outcome.problem or outcome.differences or outcome.over_budget)


def _tell(outcomes: list[Outcome], budget: Budget) -> None:
    for outcome in outcomes:
        lines = [
            *report.verdict(outcome, budget),
            *report.remark_lines(outcome),
            *report.anchor_lines(outcome),
        ]
        title = folders.hook_name(outcome.folder) + (f":{outcome.line}" if outcome.line else "")
        say(title + (f" (old format: {outcome.generation})" if outcome.generation else ""))
        say(*(f"  {report.MARKS[tone]} {text}" for tone, text in lines), "")


def _counts(change: Change, outcomes: list[Outcome]) -> dict[str, int]:
    return {
        "hooks_changed": len(change.files),
        "hooks_left": sum(bool(outcome.problem) for outcome in outcomes),
        "plans_same": sum(outcome.compared and not outcome.differences for outcome in outcomes),
        "plans_different": sum(bool(outcome.differences) for outcome in outcomes),
        "plans_over_budget": sum(bool(outcome.over_budget) for outcome in outcomes),
    }


def _summary(change: Change, outcomes: list[Outcome], applied: bool) -> Iterator[str]:
    changed, left, same, different, over_budget = _counts(change, outcomes).values()
    if not changed and not left:
        yield "Nothing to migrate."
        return
    verb = "Migrated" if applied else "Would migrate"
    rest = f"; {left:,} left as found" if left else ""
    yield f"{verb} {counted(changed, 'hook')}{rest}."
    if same or different:
        others = f", and differs in {different:,}" if different else ""
        yield f"The plan means the same in {counted(same, 'folder')}{others}."
    if over_budget:
        yield f"In {counted(over_budget, 'folder')} it no longer fits the agent's size limit."
    if changed and applied:
        yield f"`{undo_command(change.root)}` takes it back."
    elif changed:
        yield "Nothing was written; `--apply` writes it."


def _as_json(root: str, outcome: Outcome, diffs: dict[str, str]) -> Fields:
    name = folders.hook_name(outcome.folder)
    return {
        "path": folders.absolute(root, name),
        "generation": outcome.generation,
        "changed": outcome.text is not None,
        "problem": {"line": outcome.line, "cause": outcome.problem} if outcome.problem else None,
        "errors": outcome.errors,
        "remarks": outcome.remarks,
        "anchors": [anchor._asdict() for anchor in outcome.anchors],
        "skipped_cues": [{"query": text, "key": key} for text, key in outcome.skipped_cues],
        "compared": outcome.compared,
        "differences": [difference._asdict() for difference in outcome.differences],
        "over_budget": outcome.over_budget or None,
    } | ({"diff": diffs[name]} if name in diffs else {})
