"""What a Python skill can ask of Skillyard. The broker checks every call against the run's grants."""

from __future__ import annotations

import _thread
import json
from typing import Any

_BROKER = 3
_requests = open(_BROKER, "wb", closefd=False)
_replies = open(_BROKER, "rb", closefd=False)
_turn = _thread.allocate_lock()


class CapabilityError(Exception):
    """The broker refused a call, or could not carry it out."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def send_to_broker(message: dict[str, object]) -> None:
    line = json.dumps(message, allow_nan=False, ensure_ascii=False)
    _requests.write(line.encode("utf-8", "backslashreplace") + b"\n")
    _requests.flush()


def _call(capability: str, **args: object) -> Any:
    with _turn:
        send_to_broker({"type": "call", "capability": capability, "args": args})
        reply = json.loads(_replies.readline())
    if "error" in reply:
        raise CapabilityError(reply["error"]["code"], reply["error"]["message"])
    return reply["value"]


class _Inbox:
    def send(self, to: str | list[str], text: str) -> dict[str, list[str]]:
        """Notifies members, named by email address, in the console. Needs `inbox.send`."""
        return _call("inbox.send", to=to, text=text)


inbox = _Inbox()
