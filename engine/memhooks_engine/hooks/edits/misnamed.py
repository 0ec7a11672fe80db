"""Giving a misnamed hook its name."""

import os

from memhooks_engine.core.errors import EditError
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.change_builder import ChangeBuilder
from memhooks_engine.core.files.changes import Change, FileChange
from memhooks_engine.core.files.reading import read_text
from memhooks_engine.core.frontmatter.editing.joining import join_blocks
from memhooks_engine.core.frontmatter.reading.document import parse_document
from memhooks_engine.core.frontmatter.reading.parser import YamlError
from memhooks_engine.core.lines import BOM, newline_of
from memhooks_engine.hooks.edits.builder import Rewrite, edited
from memhooks_engine.hooks.edits.documents import document_of
from memhooks_engine.hooks.reading.model import Hook
from memhooks_engine.hooks.reading.sources import HookSource


def rename_title(source: HookSource, folder: str) -> str:
    return f"{'Join it to' if source.hook(folder) else 'Rename it to'} {folders.HOOK}"


def rename_to_hook(source: HookSource, folder: str, path: str) -> Change:
    """Rename the file at `path` to MEMHOOKS.md, or join it to the hook that its folder has."""
    name = folders.child(folder, os.path.basename(path))
    text = read_text(path)
    hook = source.hook(folder)
    wanted = folders.hook_name(folder)
    if text is None:
        raise EditError(f"{name} is no longer there")
    if hook and os.path.samefile(path, hook.path):
        raise EditError(f"this file system takes {name} for {wanted}; rename it with `git mv`")
    new = edited(source, folder, [Rewrite(_joined(hook, name, text) if hook else text)])
    builder = ChangeBuilder(source.root)
    builder.add(
        FileChange(
            wanted, hook.text if hook else None, new.text if new else None, takes_from=(name,)
        ),
        FileChange(name, text, None),
    )
    return builder.build(f"{'Join' if hook else 'Rename'} {name} to {wanted}")


def _joined(hook: Hook, name: str, text: str) -> str:
    first = document_of(hook)
    newline = newline_of(first.text)
    try:
        second = parse_document(text.removeprefix(BOM).replace(newline_of(text), newline))
    except YamlError as error:
        raise EditError(f"{name}: {error}; repair it first") from None
    blocks = (d.text[: d.body_start].rstrip() + newline for d in (first, second))
    joined = join_blocks(parse_document("".join(blocks)))
    if joined is None:
        raise EditError(f"{name} cannot be joined to the hook beside it; copy its cues by hand")
    if second.body.strip() in first.body:
        return joined + first.body
    gap = newline * 2 if first.body.strip() else newline
    return joined + first.body.rstrip() + gap + second.body.lstrip("\r\n")
