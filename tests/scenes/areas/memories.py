from functools import cache

from memhooks_tui.hooks.recalling import RecallScreen
from memhooks_tui.memories.audit import StoreAuditScreen
from memhooks_tui.memories.connect import ConnectStoreScreen
from memhooks_tui.memories.coverage import CoverageScreen
from memhooks_tui.memories.migration import MemoryMigrationScreen
from memhooks_tui.memories.screen import MemoriesScreen
from memhooks_tui.screens.form import FormScreen
from tests.scenes.scene import Scene
from tests.support.backends import MockServer, connect, hindsight_reply
from tests.support.stores import memory


@cache
def _hindsight():
    """A scene has no end at which to stop a server, so all share one."""

    def answer(body):
        if "alerts" in body["query"]:
            return hindsight_reply()
        return hindsight_reply("Sailing times are stored in UTC", "Refunds are rounded per ticket")

    return MockServer(answer).__enter__()


def _connect(demo):
    connect(demo, _hindsight(), sensitivities=["internal"])


def _expire(demo):
    expired = "temporal:\n  validUntil: 2026-02-01\n"
    text = memory(9, "Winter sailings leave at nine", "Only until February.", expired)
    (demo.path.parent / "memories/_semantic/decisions/winter.memory.md").write_text(text)


SCENES = [
    Scene("memories", MemoriesScreen, "4 j j", "6 memories", screenshot="wide"),
    Scene("memory-form", FormScreen, "4 j j e", "Namespace"),
    Scene("memory-table", MemoriesScreen, "4 T", "Namespace"),
    Scene("memory-audit", StoreAuditScreen, "4 p j", "Fix: Archive", _expire),
    Scene("coverage", CoverageScreen, "5", "no match"),
    Scene("coverage-remote", CoverageScreen, "5 j", "cues match", _connect),
    Scene("connect-store", ConnectStoreScreen, "B right", "A Hindsight server"),
    Scene("cue-recall", RecallScreen, "2 j j v", "hidden from agents"),
    Scene("memory-migration", MemoryMigrationScreen, "4 m", "Old"),
]
