import inspect
import runpy

import pytest
from ruamel.yaml import events

from memhooks_engine.frontmatter import quick_events


@pytest.mark.parametrize("name", ["ScalarEvent", "MappingStartEvent", "SequenceStartEvent"])
def test_an_event_is_what_the_installed_library_would_make(name):
    quick_events.install()
    kinds = getattr(events, name), runpy.run_path(events.__file__)[name]
    ours, theirs = (
        {key: each.default for key, each in inspect.signature(kind).parameters.items()}
        for kind in kinds
    )
    assert list(ours.items()) == list(theirs.items())
    assert kinds[0](*ours).__getstate__() == kinds[1](*theirs).__getstate__()
