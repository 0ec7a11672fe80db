"""`memhooks event`."""

from argparse import ArgumentParser, Namespace

from memhooks_engine import api
from memhooks_engine.agents.event import Event
from memhooks_engine.agents.whole_plans import note_files
from memhooks_engine.cli.agent_events import respond
from memhooks_engine.cli.json_input import read_event
from memhooks_engine.cli.runtime import add_agent, complain, report
from memhooks_engine.contracts import TOOL
from memhooks_engine.values import mapping_or_empty


def add_arguments(parser: ArgumentParser) -> None:
    add_agent(parser, "the agent that sends the event: anchor its edits only, and always exit 0")
    parser.epilog = "The event is one JSON object on standard input."


def run(arguments: Namespace) -> int:
    if arguments.agent:
        return respond("event", arguments.agent)
    event = Event(mapping_or_empty(read_event()), None)
    if event.moment == TOOL and not event.contract.compact:
        note_files(event, event.record_path())
    result = api.event(event.payload)
    if result.changed:
        complain(f"MemHooks maintained {len(result.changed)} hook file(s).")
    return report(result)
