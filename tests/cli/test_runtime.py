import io
import pstats
import subprocess
import sys

import pytest

from memhooks_engine.cli import runtime
from tests.support.repository import BIN, cues


def test_a_diff_keeps_its_line_ends_where_python_would_translate_them(monkeypatch):
    as_on_windows = io.TextIOWrapper(io.BytesIO(), newline="\r\n")
    monkeypatch.setattr(sys, "stdout", as_on_windows)
    runtime.run_command(lambda: runtime.say_diff(["@@ -1 +1 @@\n", "-old\r\n", "+new\r\n"]) or 0)
    assert as_on_windows.buffer.getvalue() == b"@@ -1 +1 @@\n-old\r\n+new\r\n"


@pytest.mark.parametrize(
    "command",
    ["memhooks validate --all", "memhooks audit", "memhooks context", "mnemonic-validate ."],
)
def test_a_profiler_gets_to_write_its_output(repo, tmp_path, command):
    repo.hook(".", cues("Why is paging by cursor?"))
    program, *arguments = command.split()
    profile = str(tmp_path / "profile")
    profiler = [sys.executable, "-m", "cProfile", "-o", profile]
    subprocess.run([*profiler, BIN / program, *arguments], cwd=repo.path, input=b"{}")
    assert pstats.Stats(profile).total_calls > 100
