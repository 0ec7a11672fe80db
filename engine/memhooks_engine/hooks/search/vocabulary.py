"""The values that are in use, to complete what is typed and to doubt what is unlike them."""

import contextlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from itertools import chain, islice

from memhooks_engine.core import git
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
from memhooks_engine.core.names import Names
from memhooks_engine.core.values import Fields, leaves, text_or_empty
from memhooks_engine.hooks.migration.decisions import PROVIDERS
from memhooks_engine.hooks.reading.generated import is_generated
from memhooks_engine.hooks.reading.model import EntryValue, Hook, name_of
from memhooks_engine.similarity.typos import close_matches

_CUSTOMARY = {
    "sensitivity": ("public", "internal", "private"),
    "kind": ("file",),
    "provider": PROVIDERS,
    "setting": (
        *("hindsight.bank", "hindsight.memory_types", "hindsight.connection_types"),
        *("honcho.peer", "honcho.session"),
        *("mem0.top_k", "mem0.threshold", "mem0.rerank", "mem0.filters"),
    ),
}
_MATCHED_EXACTLY = ("role", "provider", "sensitivity")  # so a new one is seldom meant
_PATH = re.compile(r"(?![/~$])[\w./@-]+(\.[A-Za-z]\w{0,5})")
_OFFERS = 20
_NONE = Names()


class Vocabulary:
    def __init__(
        self, used: Mapping[str, Counter[str]], root: str = "", files: Names = _NONE
    ) -> None:
        """`used` counts the values of each kind, such as "role". `files` lie below `root`."""
        self._root, self._files = root, files
        self._values = {"file": files}
        for kind, customary in (dict.fromkeys(used, ()) | _CUSTOMARY).items():
            counts = used.get(kind, Counter())
            commonest = sorted(filter(None, counts), key=counts.__getitem__, reverse=True)
            self._values[kind] = Names.of(commonest + [v for v in customary if v not in counts])
        self.complete = lru_cache(8)(partial(_complete, self._values))  # A key asks several times.

    def choices(self, kind: str, typed: str) -> list[str]:
        """For a picker: the completions, then what was typed."""
        typed = typed.strip()
        return list(dict.fromkeys(filter(None, [*self.complete(kind, typed), typed])))

    def doubt(self, kind: str, value: str, folder: str = folders.ROOT) -> str:
        """Why `value`, in the hook of `folder`, may be a slip; empty if nothing suggests so."""
        if kind == "file" or (kind == "resource" and self._reads_as_file(value)):
            return self._missing(value, folder)
        known = self._values.get(kind)
        if not known or value in known:
            return ""
        if kind == "setting" and (why := self.doubt("provider", value.partition(".")[0])):
            return why
        if (near := _nearest(value, known)) or kind in _MATCHED_EXACTLY:
            return f"the {kind} {quoted(value)} is in use nowhere{near}"
        return ""

    def _reads_as_file(self, name: str) -> bool:
        """`Node.js` is no file in a repository without JavaScript."""
        path = _PATH.fullmatch(name)
        if not path or name in self._values.get("resource", ()):
            return False
        return "/" in name or any(file.endswith(path[1]) for file in self._files)

    def _missing(self, name: str, folder: str) -> str:
        starts = self._root, folders.absolute(self._root, folder)
        if any(os.path.lexists(os.path.join(start, name)) for start in starts):
            return ""
        return f"the file {quoted(name)} does not exist{_nearest(name, self._files)}"


def _complete(known: Mapping[str, Names], kind: str, typed: str) -> list[str]:
    """The commonest first, and those that start as typed before those that contain it."""
    wanted = typed.casefold()
    lists = known.get(kind, _NONE), known["file"] if kind == "resource" else _NONE
    matches = chain(
        [typed] if any(typed in values for values in lists) else [],
        (value for value in chain(*lists) if value.casefold().startswith(wanted)),
        (value for value in chain(*lists) if wanted in value.casefold()),
    )
    return list(dict.fromkeys(islice(matches, _OFFERS)))


def _nearest(value: str, known: Iterable[str]) -> str:
    """The end of a sentence that suggests the value that was meant, if one is near."""
    near = close_matches(value, known)
    return f"; did you mean {quoted(near[0])}?" if near else ""


def repository_files(root: str) -> Names:
    with contextlib.suppress(git.GitError):
        return git.names(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return _NONE


def hook_vocabulary(root: str, hooks: Iterable[Hook], files: Names) -> Vocabulary:
    used: dict[str, list[str]] = defaultdict(list)

    def add_entries(noun: str, detail: str, entries: Iterable[EntryValue]) -> None:
        for entry in entries:
            used[noun].append(name_of(entry))
            if not isinstance(entry, str):
                used[detail].append(text_or_empty(entry.get(detail)))

    def add_backends(backends: Fields) -> None:
        used["provider"] += backends
        used["setting"] += (".".join(path) for path, _ in leaves(backends))

    for hook in hooks:
        used["sensitivity"].append(hook.sensitivity or "")
        used["tag"] += (item.text for item in hook.items("tags"))
        add_entries("entity", "type", (item.value for item in hook.items("entities")))
        add_entries("resource", "kind", (item.value for item in hook.items("resources")))
        add_backends(hook.backends)
        for cue in hook.queries:
            if cue.fields:
                used["role"] += cue.roles
                used["tag"] += cue.tags
                add_entries("entity", "type", cue.entities)
                if not is_generated(cue):  # Its anchors are among the files.
                    add_entries("resource", "kind", cue.resources)
                add_backends(cue.backends)
    return Vocabulary({kind: Counter(values) for kind, values in used.items()}, root, files)
