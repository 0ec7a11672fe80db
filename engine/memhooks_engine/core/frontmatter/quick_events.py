"""Constructors for ruamel.yaml's events that keep only what `parser` reads.

The C parser makes an event for each value, and the library's own constructors call each other
three deep, which takes a tenth of a scan.
"""

from types import ModuleType
from typing import Any


def _scalar(
    self: Any,
    anchor: object,
    tag: object,
    implicit: object,
    value: object,
    start_mark: object,
    end_mark: object,
    style: object,
) -> None:
    self.anchor, self.ctag, self.value = anchor, tag, value
    self.start_mark, self.end_mark, self.style = start_mark, end_mark, style


def _collection_start(
    self: Any,
    anchor: object,
    tag: object,
    implicit: object,
    start_mark: object,
    end_mark: object,
    flow_style: object,
) -> None:
    self.anchor, self.ctag = anchor, tag
    self.start_mark, self.flow_style = start_mark, flow_style


def _marks(self: Any, start_mark: object, end_mark: object) -> None:
    self.start_mark, self.end_mark = start_mark, end_mark


def _around_the_document(self: Any, start_mark: object, *rest: object, **named: object) -> None:
    self.start_mark = start_mark


def install(events: ModuleType) -> None:
    """Into a copy of `ruamel.yaml.events` that nobody else uses."""
    events.ScalarEvent.__init__ = _scalar
    events.CollectionStartEvent.__init__ = _collection_start
    events.CollectionEndEvent.__init__ = _marks
    for kind in (events.StreamStartEvent, events.DocumentStartEvent, events.DocumentEndEvent):
        kind.__init__ = _around_the_document
