"""The Python end of the pipe to the broker, a line of JSON each way."""

from __future__ import annotations

import _thread
import json
import os
from typing import Any

BROKER = 3
turn = _thread.allocate_lock()


class CapabilityError(OSError):
    """The broker refused a call, or could not carry it out. Network code takes it for a failed connection."""

    def __init__(self, code: str, message: str, sqlstate: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.sqlstate = sqlstate


def to_json(value: Any) -> object:
    """What databases, numpy and pandas give, where JSON has one plain way to write it."""
    if type(value).__name__ == "Decimal":
        return float(value) if type(value)(repr(float(value))) == value else str(value)
    if type(value).__name__ == "UUID":
        return str(value)
    for method in ("isoformat", "tolist"):
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"it holds a {type(value).__name__}")


def send_to_broker(message: dict[str, object]) -> None:
    line = json.dumps(message, allow_nan=False, ensure_ascii=False, default=to_json)
    with open(BROKER, "wb", closefd=False) as pipe:
        pipe.write(line.encode("utf-8", "backslashreplace") + b"\n")


def call(name: str, **args: object) -> Any:
    with turn, open(BROKER, "rb", closefd=False) as pipe:
        send_to_broker({"type": "call", "name": name, "args": args})
        line = pipe.readline()
    if not line:
        os._exit(1)
    reply = json.loads(line)
    if "error" in reply:
        raise CapabilityError(**reply["error"])
    return reply["value"]
