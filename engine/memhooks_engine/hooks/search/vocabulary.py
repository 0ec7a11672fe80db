"""Completing what is typed from the values in use, and warning of values that look like typos."""

import contextlib
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, islice

from memhooks_engine.core import git
from memhooks_engine.core.display import quoted
from memhooks_engine.core.files import folders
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


class Vocabulary:
    """The values in use, by kind. Forms complete from them, and warn of likely typos."""

    def __init__(
        self, used: Mapping[str, Counter[str]], root: str = "", files: Sequence[str] = ()
    ) -> None:
        """`used` counts the values of each kind, such as "role". `files` lie below `root`."""
        self._root = root
        self._files = files
        self._values = {"file": files}
        for kind in {*used, *_CUSTOMARY}:
            counts = used.get(kind, Counter())
            commonest = [value for value, _ in counts.most_common() if value]
            unused = [value for value in _CUSTOMARY.get(kind, ()) if value not in counts]
            self._values[kind] = commonest + unused
        self.complete = lru_cache(8)(partial(_complete, self._values))  # A key asks several times.

    def choices(self, kind: str, typed: str) -> list[str]:
        """For a picker: the completions, then what was typed."""
        typed = typed.strip()
        return list(dict.fromkeys(filter(None, [*self.complete(kind, typed), typed])))

    def doubt(self, kind: str, value: str, folder: str = folders.ROOT) -> str:
        """Say why `value`, in the hook of `folder`, may be a typo; empty if nothing suggests so."""
        if kind == "file" or (kind == "resource" and self._reads_as_file(value)):
            return self._missing(value, folder)
        known = self._values.get(kind)
        if not known or value in known:
            return ""
        if kind == "setting" and (why := self.doubt("provider", value.partition(".")[0])):
            return why
        suggestion = _suggestion(value, known)
        if suggestion or kind in _MATCHED_EXACTLY:
            return f"the {kind} {quoted(value)} is in use nowhere{suggestion}"
        return ""

    def _reads_as_file(self, name: str) -> bool:
        """Whether a resource looks like a file. `Node.js` does not, where no file ends in .js."""
        path = _PATH.fullmatch(name)
        if not path or name in self._values.get("resource", ()):
            return False
        return "/" in name or any(file.endswith(path[1]) for file in self._files)

    def _missing(self, name: str, folder: str) -> str:
        """Say that a file is neither below the root nor below `folder`; empty if it is."""
        starts = self._root, folders.absolute(self._root, folder)
        if any(os.path.lexists(os.path.join(start, name)) for start in starts):
            return ""
        return f"the file {quoted(name)} does not exist{_suggestion(name, self._files)}"


def _complete(known: Mapping[str, Sequence[str]], kind: str, typed: str) -> list[str]:
    """List completions: those that start as typed, then those that contain it; commonest first."""
    wanted = typed.casefold()
    lists = [known.get(kind, ())]
    if kind == "resource":
        lists.append(known["file"])
    matches = chain(
        [typed] if any(typed in values for values in lists) else [],
        (value for value in chain(*lists) if value.casefold().startswith(wanted)),
        (value for value in chain(*lists) if wanted in value.casefold()),
    )
    return list(dict.fromkeys(islice(matches, _OFFERS)))


def _suggestion(value: str, known: Iterable[str]) -> str:
    """The end of a sentence that suggests the value that was meant, if one is near."""
    near = close_matches(value, known)
    return f"; did you mean {quoted(near[0])}?" if near else ""


def repository_files(root: str) -> list[str]:
    """List the files that Git tracks or would track; none outside a Git repository."""
    with contextlib.suppress(git.GitError):
        return git.records(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return []


def hook_vocabulary(root: str, hooks: Iterable[Hook], files: Sequence[str]) -> Vocabulary:
    """Collect the roles, tags, entities, resources and settings that these hooks use."""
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
