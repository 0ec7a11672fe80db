"""The choices that a migration leaves to people. The defaults lose nothing."""

from collections.abc import Mapping
from typing import NamedTuple

PROVIDERS = ("hindsight", "honcho", "mem0", "openviking")


class Decisions(NamedTuple):
    """An answer to each of `QUESTIONS`."""

    backend: str = "hindsight"
    pages: str = "resources"
    connection_types: str = "backend"
    clashes: str = "merge"
    dormant: str = "inactive"
    anchors: str = "existing"


class MigrationQuestion(NamedTuple):
    """One choice, as the command and the app offer it."""

    label: str
    prompt: str
    answers: dict[str, str]  # each with its meaning; empty if any text will do


QUESTIONS = {
    "backend": MigrationQuestion(
        "Memory store", "The memory store that this hook's `bank` and `memory_types` are for", {}
    ),
    "pages": MigrationQuestion(
        "Knowledge pages",
        "Where `knowledge_pages` and `mental_models` go",
        {"resources": "become resources to recall", "backend": "stay, as settings of the store"},
    ),
    "connection_types": MigrationQuestion(
        "Connection types",
        "Where `connection_types` go, which make Hermes' Hindsight plugin skip a cue",
        {"backend": "stay, as settings of the store", "drop": "are dropped"},
    ),
    "clashes": MigrationQuestion(
        "Same-text cues",
        "What becomes of cues with the same text, of which v2 keeps only one",
        {
            "merge": "are merged, so that nothing is lost",
            "later": "the later one wins",
            "earlier": "the earlier one wins",
        },
    ),
    "dormant": MigrationQuestion(
        "Ignored keys",
        "Keys that v1 ignored and v2 would act on",
        {"inactive": "stay inactive, as v1_<key>", "activate": "take effect"},
    ),
    "anchors": MigrationQuestion(
        "File references",
        "Which file references stay, as old tools took any dotted word for a file",
        {"existing": "stay if the file exists", "all": "all stay", "none": "are all dropped"},
    ),
}


class Choices(NamedTuple):
    """All that a person has decided: for every hook, for single hooks, and by editing results."""

    for_all: Decisions = Decisions()
    per_hook: Mapping[str, Mapping[str, str]] = {}  # folder, question, answer
    anchors: Mapping[tuple[str, str], bool] = {}  # folder and anchor: whether it stays
    edits: Mapping[str, tuple[str, str]] = {}  # folder: the proposed text, and that text as edited

    def decisions(self, folder: str) -> Decisions:
        """The answers that hold for one folder's hook."""
        return self.for_all._replace(**self.per_hook.get(folder, {}))

    def answered(self, name: str, answer: str, folder: str | None) -> "Choices":
        """An answer for one folder's hook or, without a folder, for all of them."""
        if folder is not None:
            own = {**self.per_hook.get(folder, {}), name: answer}
            return self._replace(per_hook={**self.per_hook, folder: own})
        others = {other: dict(answers) for other, answers in self.per_hook.items()}
        for answers in others.values():
            answers.pop(name, None)
        return self._replace(for_all=self.for_all._replace(**{name: answer}), per_hook=others)
