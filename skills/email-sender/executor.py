from __future__ import annotations

from typing import Any

from skillyard import mail


def main(request: dict[str, Any]) -> dict[str, object]:
    sent = mail.send(request["to"], request["subject"], request["body"], attachments=request["attachments"])
    content = f"Sent to {', '.join(sent['to'])}."
    if sent["refused"]:
        content += f" The mail server refused {', '.join(sent['refused'])}."
    return {"status": "success", "content": content, "sent_to": sent["to"], "refused": sent["refused"]}
