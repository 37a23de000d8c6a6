"""The Python end of the pipe to the broker. A call is a line of JSON, and so is its answer, after its id."""

from __future__ import annotations

import _thread
import itertools
import os
from typing import Any

from ._json import dumps, loads

BROKER = 3
POLL_SECONDS = 0.005


class CapabilityError(OSError):
    """The broker refused a call, or could not carry it out. Network code takes it for a failed connection."""

    def __init__(self, code: str, message: str, sqlstate: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.sqlstate = sqlstate


class Pipe:
    """Threads call at once, and whichever is reading keeps the others' answers. Processes take turns."""

    def __init__(self) -> None:
        self.has_forked = False
        self.reset()

    def reset(self) -> None:
        self.writing, self.reading = _thread.allocate_lock(), _thread.allocate_lock()
        self.ids = map(f"{os.getpid()}.{{}}".format, itertools.count())
        self.answers: dict[str, bytes] = {}
        self.unread = bytearray()
        self.users = 0

    def __enter__(self) -> None:
        with self.writing:
            if self.has_forked and self.users == 0:
                os.lockf(BROKER, os.F_LOCK, 0)
            self.users += 1

    def __exit__(self, *_error: object) -> None:
        with self.writing:
            self.users -= 1
            if self.has_forked and self.users == 0:
                os.lockf(BROKER, os.F_ULOCK, 0)

    def write(self, line: str) -> None:
        with self.writing, open(BROKER, "wb", closefd=False) as stream:
            stream.write(line.encode("utf-8", "backslashreplace") + b"\n")

    def answer_to(self, call_id: str) -> bytes:
        while call_id not in self.answers:
            if self.reading.acquire(timeout=POLL_SECONDS):
                try:
                    if call_id not in self.answers:
                        self.read()
                finally:
                    self.reading.release()
        return self.answers.pop(call_id)

    def read(self) -> None:
        chunk = os.read(BROKER, 1 << 16)
        if not chunk:
            os._exit(1)
        self.unread += chunk
        if b"\n" in chunk:
            *lines, self.unread = self.unread.split(b"\n")
            for line in lines:
                call_id, _, answer = line.partition(b" ")
                self.answers[call_id.decode()] = bytes(answer)


pipe = Pipe()


def open_pipe() -> None:
    """Call this in the run's first process, which may itself have been forked with this module loaded."""
    pipe.reset()
    os.register_at_fork(before=lambda: setattr(pipe, "has_forked", True), after_in_child=pipe.reset)


def receive_assignment() -> dict[str, Any]:
    """Blocks until the pipe's first line has come. Nothing follows it before a call is made."""
    line = b""
    while not line.endswith(b"\n"):
        line += os.read(BROKER, 1 << 16) or os._exit(1)
    return loads(line)


def send_to_broker(line: str) -> None:
    with pipe:
        pipe.write(line)


def call(name: str, **args: object) -> Any:
    call_id = next(pipe.ids)
    request = f'{{"type": "call", "id": "{call_id}", "name": "{name}", "args": {dumps(args)}}}'
    with pipe:
        pipe.write(request)
        reply = loads(pipe.answer_to(call_id))
    if "error" in reply:
        raise CapabilityError(**reply["error"])
    return reply["value"]
