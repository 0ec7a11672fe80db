"""Parse a hook's text into a `Hook`, with all its diagnostics."""

from collections.abc import Iterator

from memhooks_engine.core.diagnostics import RUN_MIGRATE, RUN_RESOLVE, Diagnostic
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.files.reading import NotRegular, Unreadable, read_text
from memhooks_engine.core.frontmatter.reading.conflicts import UnresolvedMerge
from memhooks_engine.core.frontmatter.reading.document import Document, parse_document
from memhooks_engine.core.frontmatter.reading.nodes import Mapping, Node, Scalar, Sequence
from memhooks_engine.core.frontmatter.reading.parser import YamlError, false_space
from memhooks_engine.core.lines import split_lines
from memhooks_engine.core.values import WHITESPACE, trim
from memhooks_engine.hooks.reading.checker import Checker, described, given_twice, opaque
from memhooks_engine.hooks.reading.diagnostics import diagnostic
from memhooks_engine.hooks.reading.entries import KINDS, read_backends, read_entries
from memhooks_engine.hooks.reading.model import (
    GUIDANCE,
    LEGACY_SCHEMA,
    LIST_KEYS,
    PROVIDER_KEYS,
    SCHEMA,
    TOP_KEYS,
    Hook,
    Item,
)
from memhooks_engine.hooks.reading.pitfalls import check_portability


def load_hook(root: str, folder: str, path: str = "", known: Hook | None = None) -> Hook | None:
    """Read a folder's hook from disk; None if it has none. `known` is reused if it is unchanged."""
    path = path or folders.absolute(root, folders.hook_name(folder))
    try:
        text = read_text(path)
    except Unreadable as error:
        return unreadable_hook(folder, path, error)
    if text is None:
        return None
    return known if known and known.text == text else read_hook(folder, path, text)


def unreadable_hook(folder: str, path: str, error: Unreadable) -> Hook:
    """A hook without text, whose one error says why its file cannot be read."""
    code = "MH029" if isinstance(error, NotRegular) else "MH000"
    return _finished(Hook(folder, path, None), [diagnostic(code, error.cause, path)])


def read_hook(folder: str, path: str, text: str, document: Document | None = None) -> Hook:
    """Parse and check a hook's text. Pass `document` if the text is parsed already."""
    check = Checker(Hook(folder, path, text))
    try:
        _read(check, document or parse_document(text))
    except YamlError as error:
        # What could be read stays listed, so that it can be repaired.
        check.found.clear()
        odd_space = false_space(text, error.offset)
        help = "" if odd_space in str(error) else odd_space
        if isinstance(error, UnresolvedMerge):
            help = RUN_RESOLVE
        check.report("MH000", str(error), error.offset, help=help)
    return _finished(check.hook, check.found)


def readable_part(hook: Hook) -> Hook:
    """For a hook whose YAML is broken, what the lines above the fault say."""
    if hook.spans or hook.text is None or not hook.errors:
        return hook
    above = split_lines(hook.text)[: (hook.errors[0].line or 1) - 1]
    return read_hook(hook.folder, hook.path, "".join(above) + "---\n")


def _finished(hook: Hook, found: list[Diagnostic]) -> Hook:
    if found:
        hook.diagnostics = sorted(found, key=lambda item: (item.line or 0, item.column or 0))
        hook.errors = [item for item in hook.diagnostics if item.severity == "error"]
    return hook


def _read(check: Checker, document: Document) -> None:
    check.document = document
    hook = check.hook
    first_error = None
    for key, node in document.root.pairs():
        try:
            _read_entry(check, key, node)
        except YamlError as error:
            first_error = first_error or error
    body = document.body
    hook.guidance = trim(body).replace("\r\n", "\n")
    if hook.guidance:
        start = len(document.text) - len(body.lstrip(WHITESPACE))
        hook.spans[GUIDANCE] = start, document.body_start + len(body.rstrip(WHITESPACE))
    if first_error:
        raise first_error
    hook.parsed = True
    if hook.schema != SCHEMA:
        _report_schema(check)
    _check_repeats(check)
    check_portability(check, document)


def _read_entry(check: Checker, key: Scalar, node: Node) -> None:
    """Read one top-level key into the hook. Raises YamlError for a value of the wrong type."""
    hook = check.hook
    name = key.text
    repeated = name in hook.spans
    if name not in TOP_KEYS:
        opaque(node)
        if name != GUIDANCE:
            hook.spans.setdefault(name, (key.start, node.end))
        if repeated:
            return
        if name in PROVIDER_KEYS:
            check.at(key, "MH016", f"`{name}` belongs to one provider, not to the hook itself")
        else:
            check.unknown_key(key, "MH002", TOP_KEYS)
        return
    if repeated:
        raise given_twice(key)
    hook.spans[name] = key.start, node.end
    if type(node) is Scalar and node.is_blank:
        return
    if name in LIST_KEYS:
        if type(node) is not Sequence:
            raise _wrong_type(name, node, "a list")
        if name in KINDS:
            hook.lists[name] = read_entries(check, node, KINDS[name])
        else:
            hook.lists[name] = [_text_item(check, name, *item) for item in enumerate(node.values)]
    elif name == "backends":
        if type(node) is not Mapping:
            raise _wrong_type(name, node, "a mapping")
        hook.backends = read_backends(check, key, node)
        hook.setting_spans = dict(_setting_spans(node, ()))
    elif name == "inherits":
        if type(node) is not Scalar or type(node.value) not in (bool, type(None)):
            raise _wrong_type(name, node, "true or false")
        hook.inherits = node.value is not False
    elif type(node) is not Scalar:
        raise _wrong_type(name, node, "text")
    elif node.value is not None:
        setattr(hook, name, node.text)
        check.check_text(node)


def _setting_spans(
    node: Mapping, path: tuple[str, ...]
) -> Iterator[tuple[tuple[str, ...], tuple[int, int]]]:
    for key, value in node.pairs():
        yield (*path, key.text), (key.start, value.end)
        if isinstance(value, Mapping):
            yield from _setting_spans(value, (*path, key.text))


def _text_item(check: Checker, name: str, position: int, node: Node) -> Item:
    if type(node) is not Scalar:
        raise YamlError(f"each item of `{name}` must be text, not {described(node)}", node.start)
    check.check_text(node)
    return Item(node.text, trim(node.text), position, node.start, node.end)


def _wrong_type(name: str, node: Node, expected: str) -> YamlError:
    return YamlError(f"`{name}` must be {expected}, not {described(node)}", node.start)


def _report_schema(check: Checker) -> None:
    hook = check.hook
    if "schema" not in hook.spans:
        check.found.append(diagnostic("MH001", "`schema` is missing", hook.path))
        return
    message = f"the schema {quoted(hook.schema or '')} is not supported"
    help = RUN_MIGRATE if hook.schema == LEGACY_SCHEMA else ""
    check.report("MH001", message, *hook.spans["schema"], help)


def _check_repeats(check: Checker) -> None:
    """Warn of entries that are listed twice, and of cues that are also excluded."""
    hook = check.hook
    for name, kind in KINDS.items():
        first: dict[str, Item] = {}
        for item in hook.lists.get(name, ()):
            earlier = first.setdefault(item.text, item)
            if earlier is not item and item.text:
                line = hook.lines.number(earlier.start)
                message = f"repeats the {kind.noun} on line {line}: {quoted(item.text)}"
                check.report(kind.repeated, message, item.start, item.end)
    if excluded := {item.text: item for item in hook.items("exclude")}:
        for item in hook.queries:
            if item.text in excluded:
                line = hook.lines.number(excluded[item.text].start)
                message = f"{quoted(item.text)} is recalled here and excluded on line {line}"
                check.report("MH012", message, item.start, item.end)
