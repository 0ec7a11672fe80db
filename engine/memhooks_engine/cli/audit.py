"""`memhooks audit`: report what is bloated or stale in hooks, and apply the safe fixes."""

import threading
from argparse import ArgumentParser, Namespace

from memhooks_engine.agents.budgets import budget_for_root
from memhooks_engine.cli import auditing
from memhooks_engine.cli.options import add_agent, add_path
from memhooks_engine.cli.progress import Meter, download_model
from memhooks_engine.core import git
from memhooks_engine.core.audit.dismissals import dismissed
from memhooks_engine.core.audit.findings import Finding
from memhooks_engine.core.audit.past.mentions import mentions
from memhooks_engine.core.audit.rules import AuditReport
from memhooks_engine.core.display import counted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import locate
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.audit.fixing import fix_all_safe
from memhooks_engine.hooks.audit.grouping import (
    group_cues,
    needs_groups,
    needs_model,
    written_texts,
)
from memhooks_engine.hooks.audit.groups import SAME, Groups
from memhooks_engine.hooks.audit.hook_context import HookRule
from memhooks_engine.hooks.audit.registry import RULES
from memhooks_engine.hooks.audit.repository_facts import RepositoryFacts
from memhooks_engine.hooks.audit.run import audit, audit_hook, unchecked_in
from memhooks_engine.hooks.edits.commands.writing import apply
from memhooks_engine.hooks.plans.budget import Budget
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.similarity.links import Linker


def _as_json(finding: Finding) -> Fields:
    cues: list[Fields] = [
        {"path": path, "line": line, "query": text} for path, line, text in finding.citations
    ]
    return auditing.finding_json(
        finding,
        RULES[finding.code],
        "folder",
        {"cues": cues},
        characters_saved=finding.characters_saved,
    )


_COMMAND = auditing.AuditCommand(
    tool="memhooks",
    rules=RULES,
    counted=lambda number: counted(number, "hook"),
    where_to_review="in memhooks-tui",
    as_json=_as_json,
)


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser, "audit the hooks at and below this folder")
    auditing.add_audit_options(parser, "MX1,MX205")
    add_agent(parser)


def run(arguments: Namespace) -> int:
    location = locate(arguments.path)
    rules = [RULES[code] for code in auditing.chosen_codes(arguments, location.root, RULES)]
    if arguments.fix or arguments.diff:
        change, _ = apply(
            arguments.path,
            lambda tree: fix_all_safe(tree, _read_hooks(tree), rules),
            dry_run=not arguments.fix,
            actor="person",
        )
        auditing.report_fixes(_COMMAND, arguments, change)
    tree = WorkingTree(locate(arguments.path))
    names = _read_hooks(tree)
    budget = budget_for_root(tree.root, arguments.agent)
    report = audit_tree(tree, names, rules, budget, auditing.may_download(arguments))
    return auditing.report_audit(_COMMAND, arguments, tree.root, report, len(names))


def _read_hooks(tree: WorkingTree) -> list[str]:
    """Read every hook, as rules need them all, and return the folders that were asked for."""
    tree.discover()
    tree.read_all()
    return [name for name in tree.hook_folders() if folders.contains(tree.location.folder, name)]


def audit_tree(
    tree: WorkingTree, names: list[str], rules: list[HookRule], budget: Budget, may_download: bool
) -> AuditReport:
    """Audit the hooks of the folders `names`. Every hook of `tree` must have been read."""
    # Git reads the history while the sentence model loads. Each takes seconds the first time.
    facts = RepositoryFacts(tree)
    history = threading.Thread(target=_read_history, args=(facts, names, rules), daemon=True)
    history.start()
    groups, unchecked = (
        _compare_cues(tree, rules, may_download) if needs_groups(rules) else ({}, [])
    )
    history.join()

    results = list(audit(tree, names, rules, budget=budget, groups=groups, earlier=facts))
    findings = [finding for result in results for finding in result.findings]
    findings.sort(key=lambda finding: (folders.tree_order(finding.owner), finding.diagnostic.line))
    skipped = [f"{tree.path(each.folder)}: {each.skipped}" for each in results if each.skipped]
    skipped += [f"{item.path}: {item.message}" for item in tree.unscanned.values()]
    unchecked += unchecked_in(results)
    if trouble := git.trouble_with(tree.root):
        unchecked = [line for line in unchecked if trouble not in line]
        unchecked.append(
            f"{trouble}; its history was not read, and no fix that needs its answer counts as safe"
        )
    return AuditReport(findings, skipped, unchecked)


def _read_history(facts: RepositoryFacts, names: list[str], rules: list[HookRule]) -> None:
    """Try the rules that read history on the hooks that mention code; `facts` keeps the answers."""
    rules = [rule for rule in rules if "history" in rule.reads]
    for name in names if rules else ():
        hook = facts.source.hook(name)
        texts = [cue.text for cue in hook.queries] if hook else []
        if any(not mention.is_path for text in texts for mention in mentions(text)):
            audit_hook(facts, name, rules, dismissals=(), measure=False)


def _compare_cues(
    tree: WorkingTree, rules: list[HookRule], may_download: bool
) -> tuple[Groups, list[str]]:
    """Group the cues that are alike. Also returns what was not checked."""
    texts = written_texts(tree)
    by_meaning = len(texts) > 1 and needs_model(rules)
    meter = Meter()
    try:
        failure = download_model(meter) if by_meaning and may_download else ""
        links = Linker(tree.root, by_meaning).links(texts, meter.show)
    finally:
        meter.clear()
    unchecked = []
    if links.unchecked:
        unchecked.append(
            f"cues were not compared by meaning ({SAME}): {failure or links.unchecked}"
        )
    return group_cues(tree, links, dismissed(tree.root), tree.location.folder), unchecked
