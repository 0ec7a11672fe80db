"""The real command in a pseudo-terminal."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time

from tests.support.repository import BIN

_ESCAPES = re.compile(rb"\x1b\[[0-9;?<>=$ ]*[A-Za-z]")


class Terminal:
    def __init__(
        self, *arguments, size=(140, 40), env=None, wrapper=(), program=BIN / "memhooks-tui"
    ):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        self.output = b""
        self._mark = 0
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.started = time.perf_counter()
        self.process = subprocess.Popen(
            [*wrapper, program, *arguments],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=inherited | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | (env or {}),
            start_new_session=True,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.kill()
        self.process.wait()
        os.close(self.master)

    def _read(self, timeout):
        if not select.select([self.master], [], [], timeout)[0]:
            return False
        try:
            self.output += os.read(self.master, 1 << 16)
        except OSError:
            return False
        return True

    def mark(self):
        """From now on, look only at new output."""
        while self._read(0):
            pass
        self._mark = len(self.output)
        return time.perf_counter()

    def send(self, keys):
        sent = self.mark()
        os.write(self.master, keys.encode())
        return sent

    def wait_for(self, text, timeout=60):
        """Returns the moment at which `text` was drawn."""
        deadline = time.perf_counter() + timeout
        while text.encode() not in (seen := _ESCAPES.sub(b"", self.output[self._mark :])):
            alive = self._read(0.05) or self.process.poll() is None
            assert alive and time.perf_counter() < deadline, seen[-3000:].decode(errors="replace")
        return time.perf_counter()

    def wait_for_quiet(self, seconds):
        """Returns the moment of the last output before a pause of `seconds`."""
        self._read(2)
        last = time.perf_counter()
        while self._read(seconds):
            last = time.perf_counter()
        return last

    @property
    def shown(self):
        """All text so far, without escape sequences."""
        return _ESCAPES.sub(b"", self.output).decode(errors="replace")

    def has_shown(self, pattern):
        return bool(re.search(pattern, self.shown))

    def idle(self, seconds):
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            self._read(left)

    def exit_status(self):
        while self.process.poll() is None:
            self._read(0.05)
        return self.process.returncode
