"""What every memory backend has in common: a request goes in, and ranked memories come out."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple, Protocol

from memhooks_engine.core.display import counted
from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.values import Fields
from memhooks_engine.hooks.plans.resolver import Plan, merge_backends
from memhooks_engine.hooks.reading import generated
from memhooks_engine.hooks.reading.model import Item, name_of

LIMIT = 5  # memories in an answer, unless a hook asks its backend for another number


class BackendError(EngineError):
    """The backend gave no usable answer. That says nothing about what a cue recalls."""

    @classmethod
    def too_slow(cls, source: str, seconds: float) -> "BackendError":
        return cls(f"{source} did not answer within {round(seconds, 1):g} s")


class NotAllowed(EngineError):
    """One request must not be sent. Other requests still are."""


@dataclass(frozen=True)
class RecallRequest:
    """A cue, with all that its plan adds. Equal requests have equal answers."""

    text: str
    names: tuple[str, ...] = ()  # of the cue's own entities, resources and tags
    exclusions: tuple[str, ...] = ()
    sensitivities: tuple[str, ...] = ()  # labels that the user must have allowed
    settings: Fields = field(default_factory=dict, hash=False)  # `backends`, by provider
    plan_has_errors: bool = False

    @classmethod
    def of_text(cls, plan: Plan, text: str) -> "RecallRequest":
        """The request for a question that is asked in a plan's folder."""
        exclusions = tuple(entry.item.text for entry in plan.unions["exclude"].values())
        return cls(
            text,
            exclusions=exclusions,
            sensitivities=_labels(plan.sensitivity),
            settings=plan.backends,
            plan_has_errors=bool(plan.errors),
        )

    @classmethod
    def of_cue(cls, plan: Plan, cue: Item) -> "RecallRequest":
        """The request for one of a plan's cues."""
        request = replace(
            cls.of_text(plan, cue.text),
            sensitivities=_labels(plan.sensitivity, _sensitivity_where_written(plan, cue)),
            settings=merge_backends(plan.backends, cue.backends),
        )
        if generated.is_generated(cue):
            # Its text is the same in every folder. Only its files say what it is about.
            files = (PurePosixPath(name_of(resource)).stem for resource in cue.resources)
            return replace(request, text="", names=tuple(files))
        names = (*map(name_of, cue.entities), *map(name_of, cue.resources), *cue.tags)
        return replace(request, names=tuple(dict.fromkeys(names)))

    def reworded(self, text: str) -> "RecallRequest":
        """The same request with another text."""
        return replace(self, text=text)

    @cached_property
    def query(self) -> str:
        """The text to search for. Nothing else from a repository's prose is sent."""
        return " ".join(" ".join((self.text, *self.names)).split())


def _sensitivity_where_written(plan: Plan, cue: Item) -> str | None:
    """The label in the folder of a cue's hook. A hook below may relabel a plan, but not the cue."""
    placed = plan.queries.get(cue.text)
    label = None
    for hook in plan.hooks:
        if hook.sensitivity is not None:
            label = hook.sensitivity
        if placed and hook is placed.hook:
            break
    return label


def _labels(*sensitivities: str | None) -> tuple[str, ...]:
    labels = ((label or "").strip() for label in sensitivities)
    return tuple(dict.fromkeys(filter(None, labels)))


class RecalledMemory(NamedTuple):
    """A memory that a search found. Its texts are untrusted."""

    id: str  # for a local memory, its path
    text: str
    score: float | None  # higher is closer; None if the backend gives none
    title: str = ""
    distant: bool = False  # so far from the cue that it probably does not answer it
    outdated: str = ""  # why it no longer holds, such as "expired on 2026-02-01"
    excluded_by: str = ""  # the exclusion that keeps it from agents
    is_successor: bool = False  # It ranks where the memory that it supersedes would.

    @property
    def headline(self) -> str:
        """Its title or, if it has none, its text on one line."""
        return " ".join((self.title or self.text[:1_000]).split())


def closeness(score: float | None) -> str:
    """A score with its unit. A reranker's may be on a scale of its own."""
    if score is None:
        return "no score"
    return f"{max(score, 0):.0%} match" if abs(score) < 1.01 else f"score {score:.3g}"


class Ranking(NamedTuple):
    """What a backend found, best first, before exclusions are applied."""

    memories: Iterable[RecalledMemory]
    ranked_by: str  # completes "ranked by ...": "meaning", "words", "Hindsight"
    unhonoured: tuple[str, ...] = ()  # each names a hook's setting that had no effect, and why
    limit: int = LIMIT
    skipped: tuple[str, ...] = ()  # the files of a local store that cannot be read


class Answer(NamedTuple):
    """What one request recalls."""

    memories: tuple[RecalledMemory, ...] = ()  # best first
    withheld: tuple[RecalledMemory, ...] = ()  # found too, but excluded
    ranked_by: str = ""
    unhonoured: tuple[str, ...] = ()
    not_asked: str = ""  # why the request was not sent; such an answer is no evidence
    skipped: tuple[str, ...] = ()

    @property
    def close(self) -> list[RecalledMemory]:
        """The memories that are not distant."""
        return [memory for memory in self.memories if not memory.distant]

    @property
    def current(self) -> list[RecalledMemory]:
        """The close memories that still hold. Only these are given to agents."""
        return [memory for memory in self.close if not memory.outdated]

    @property
    def is_gap(self) -> bool:
        """Whether the backend was asked, and had no close memory that still holds."""
        return not self.not_asked and not self.current

    @property
    def finds_nothing_close(self) -> bool:
        """Whether the backend was asked, and had nothing or only distant memories."""
        return not self.not_asked and not self.close


def skipped_warning(answers: Iterable[Answer]) -> str:
    """Say which memories the search could not read; empty if it read all."""
    skipped = next((answer.skipped for answer in answers if answer.skipped), ())
    if not skipped:
        return ""
    count = counted(len(skipped), "unreadable memory", "unreadable memories")
    example = f"such as {skipped[0]}" if len(skipped) > 1 else skipped[0]
    return f"the search skipped {count} ({example}); `mnemonic-validate` says what is wrong"


class Backend(Protocol):
    """Somewhere to search for memories. Making one is quick, and contacts nothing."""

    @property
    def name(self) -> str:
        """Its key under `backends` in a hook, such as "hindsight"."""

    @property
    def source(self) -> str:
        """Where its memories come from, for people: "Hindsight bank `shop`"."""

    @property
    def concurrency(self) -> int:
        """How many searches may run at once, each in a thread of its own."""

    @property
    def timeout(self) -> float | None:
        """The seconds to wait for its next answer; None if it needs no network."""

    def search(self, request: RecallRequest) -> Ranking:
        """Raises BackendError if the search fails, and NotAllowed if it must not be made."""
