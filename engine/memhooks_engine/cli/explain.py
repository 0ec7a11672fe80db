"""`memhooks explain`: print the plan of one path, or of every folder with a hook."""

import sys
from argparse import ArgumentParser, Namespace

from memhooks_engine.cli.options import add_path
from memhooks_engine.cli.runtime import complain
from memhooks_engine.cli.snippets import write_diagnostics
from memhooks_engine.core.display import printable, to_json
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.roots import MissingPath, locate
from memhooks_engine.hooks.plans.plan_json import plan_json
from memhooks_engine.hooks.plans.plan_text import as_text
from memhooks_engine.hooks.plans.resolver import Plan, Resolver
from memhooks_engine.hooks.reading.sources import WorkingTree
from memhooks_engine.hooks.reading.validation import missing_path


def add_arguments(parser: ArgumentParser) -> None:
    add_path(parser, "a folder or a file")
    parser.add_argument(
        "--role", action="append", default=[], help="as an agent with this role; repeatable"
    )
    parser.add_argument("--format", choices=["human", "json"], default="human")
    parser.add_argument(
        "--all", action="store_true", help="every folder with a hook; as JSON, one a line"
    )


def run(arguments: Namespace) -> int:
    try:
        tree = WorkingTree(locate(arguments.path))
    except MissingPath as error:
        write_diagnostics(sys.stderr, [missing_path(error)])
        return 1
    if arguments.all:
        return _explain_all(tree, arguments)
    plan = Resolver(tree).plan(tree.location.folder)
    if plan.errors:
        write_diagnostics(sys.stderr, plan.errors)
        return 1
    sys.stdout.write(_rendered(plan, tree.root, tree.location.target, arguments))
    return 0


def _explain_all(tree: WorkingTree, arguments: Namespace) -> int:
    resolver = Resolver(tree)

    def explain(folder: str) -> bytes | str:
        """The plan as bytes to print, or a line that says why there is none."""
        plan = resolver.plan(folder)
        root = tree.base_path(folder)
        target = folders.absolute(tree.root, folder)
        if plan.errors:
            first = plan.errors[0]
            return f"error[{first.code}]: no plan for {target}: {first.place()}: {first.message}"
        return _rendered(plan, root, target, arguments).encode()

    tree.list_hooks()
    failed = bool(tree.unscanned)
    write_diagnostics(sys.stderr, tree.unscanned.values())
    for answer in tree.map_hooks(explain, tree.hook_folders()):
        if isinstance(answer, bytes):
            sys.stdout.buffer.write(answer)
        else:
            failed = True
            complain(answer)
    return int(failed)


def _rendered(plan: Plan, root: str, target: str, arguments: Namespace) -> str:
    roles = arguments.role
    if arguments.format == "json":
        return to_json(plan_json(plan, root, target, roles), None if arguments.all else 2) + "\n"
    header = [f"root:   {root}", f"target: {target}", f"roles:  {', '.join(roles) or 'all'}"]
    lines = [*header, *as_text(plan.for_roles(roles))]
    if arguments.all:
        lines.append("")
    return "".join(printable(line) + "\n" for line in lines)
