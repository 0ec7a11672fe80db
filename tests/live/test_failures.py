import stat

from memhooks_engine.core.errors import EngineError
from memhooks_engine.live.failures import MAX_LOG_BYTES, log_file, record


def test_the_log_is_private_and_bounded():
    for number in range(30):
        told = record(ValueError(f"{number} " + ("x" * 1000 + "\n") * 1000))
    assert told.startswith("ValueError: 29 xx")
    assert told.endswith(f"(traceback in {log_file()})")
    logs = sorted(log_file().parent.iterdir())
    assert [log.name for log in logs] == ["failures.log", "failures.log.1"]
    for log in logs:
        assert log.stat().st_size <= MAX_LOG_BYTES
        assert stat.S_IMODE(log.stat().st_mode) == 0o600


def test_the_log_is_safe_to_print():
    record(ValueError("\x1b]0;title\x07 \udcff"))
    assert "]0;title" in log_file().read_text()
    assert "\x1b" not in log_file().read_text()


def test_an_expected_failure_is_not_logged():
    assert record(EngineError("there is no such revision")) == "there is no such revision"
    assert not log_file().exists()


def test_a_failure_is_told_though_it_cannot_be_logged(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("MEMHOOKS_STATE_DIR", str(tmp_path / "file"))
    told = record(KeyError("a"))
    assert told == "KeyError: 'a' (the traceback could not be logged: not a directory)"
