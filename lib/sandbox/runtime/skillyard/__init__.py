"""What a Python skill can ask of Skillyard. The broker checks every call against the run's grants."""

from __future__ import annotations

import binascii
import importlib
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ._channel import CapabilityError, call

if TYPE_CHECKING:
    from . import db

__all__ = ["CapabilityError", "db", "inbox", "llm", "mail", "webhook"]


class _Inbox:
    def send(self, to: str | list[str], text: str) -> dict[str, list[str]]:
        """Notifies members, named by email address, in the console. Needs `inbox.send`."""
        return call("inbox.send", to=to, text=text)


class _Mail:
    def send(
        self, to: str | list[str], subject: str, text: str, *, attachments: Iterable[str] = ()
    ) -> dict[str, list[str]]:
        """Sends email, with the files at those paths. Needs `smtp.send`."""
        files: list[dict[str, str]] = []
        for path in attachments:
            with open(path, "rb") as file:
                content = binascii.b2a_base64(file.read(), newline=False).decode()
            files.append({"name": os.path.basename(path), "base64": content})
        return call("mail.send", to=to, subject=subject, text=text, attachments=files)


class _Webhook:
    def send(self, connection: str, body: object) -> dict[str, Any]:
        """Posts JSON to a webhook connection. Needs `webhook.send`."""
        return call("webhook.send", connection=connection, body=body)


class _Llm:
    def chat(self, messages: str | list[dict[str, str]]) -> str:
        """The chat model's answer. Needs `llm.chat`."""
        return call("llm.chat", messages=messages)


inbox = _Inbox()
mail = _Mail()
webhook = _Webhook()
llm = _Llm()


def __getattr__(name: str) -> object:
    # Loading it takes longer than most runs do.
    if name == "db":
        return importlib.import_module(".db", __name__)
    raise AttributeError(f"skillyard has no {name}")
