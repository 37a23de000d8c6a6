"""Sorts a log's lines into errors, warnings, and lines that state no level."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

MAX_LINE_LENGTH = 500
LISTS = ("errors", "warnings", "unrecognised")

LEVELS = {
    "errors": "EMERGENCY EMERG ALERT PANIC FATAL CRITICAL CRIT SEVERE ERROR ERR 错误 錯誤 严重 嚴重",
    "warnings": "WARNING WARN 警告",
    "routine": "NOTICE INFO LOG DEBUG TRACE 信息 資訊 调试 除錯",
}
KIND_OF_LEVEL = {level: kind for kind, levels in LEVELS.items() for level in levels.split()}

ANY_LEVEL = "|".join(KIND_OF_LEVEL)
# In lower case, "error" is a level only where punctuation sets it apart from the message.
LEVEL = re.compile(
    rf"\b(?=[A-Z])({ANY_LEVEL})\b"
    rf"|(?i:(?:[\[【:]|\blevel=\"?)({ANY_LEVEL})(?:[\]】\"]|\s|$)|\b({ANY_LEVEL})[:：])"
)
EXCEPTION = re.compile(r"Traceback \(most recent call last\)|[\w.$]*(Error|Exception)\b(:|$)|Exception in ")
CONTINUATION = re.compile(r"\s|Caused by:|During handling of the above|The above exception")
COLOUR = re.compile(r"\x1b\[[\d;]*m")


@dataclass
class Entry:
    kind: str
    line: int
    text: str
    more_lines: int = 0

    def to_json(self) -> dict[str, object]:
        fields: dict[str, object] = {"line": self.line, "text": self.text[:MAX_LINE_LENGTH]}
        if len(self.text) > MAX_LINE_LENGTH:
            fields["cut"] = True
        if self.more_lines:
            fields["more_lines"] = self.more_lines
        return fields


def kind_of_json(line: str) -> str | None:
    try:
        record: dict[str, object] = json.loads(line)
    except (ValueError, RecursionError):
        return None
    level = record.get("level", record.get("severity"))
    if isinstance(level, int):
        # The numbers of pino and bunyan.
        return "errors" if level >= 50 else "warnings" if level >= 40 else "routine"
    return KIND_OF_LEVEL.get(str(level).upper())


def stated_kind(line: str) -> str | None:
    kind = kind_of_json(line) if line.startswith("{") else None
    match = None if kind else LEVEL.search(line)
    return KIND_OF_LEVEL.get(match[match.lastindex or 0].upper()) if match else kind


def read_entries(log: str) -> Iterator[Entry]:
    entry: Entry | None = None
    for number, line in enumerate(re.split(r"\r\n|\r|\n", COLOUR.sub("", log.lstrip("\ufeff"))), start=1):
        if not line.strip():
            continue
        kind = stated_kind(line.strip())
        is_exception = EXCEPTION.match(line) is not None
        if entry and ((CONTINUATION.match(line) and not kind) or (is_exception and entry.kind == "errors")):
            entry.more_lines += 1
            continue
        if entry:
            yield entry
        entry = Entry("errors" if is_exception else kind or "unrecognised", number, line.strip())
    if entry:
        yield entry


def main(request: dict[str, Any]) -> dict[str, object]:
    limit: int = request["max_items"]
    counts = dict.fromkeys(LISTS, 0)
    listed: dict[str, list[dict[str, object]]] = {kind: [] for kind in LISTS}
    for entry in read_entries(request["log"]):
        if entry.kind in counts:
            counts[entry.kind] += 1
            if counts[entry.kind] <= limit:
                listed[entry.kind].append(entry.to_json())

    truncated = [kind for kind in LISTS if counts[kind] > limit]
    summary = "Errors: {errors}. Warnings: {warnings}. Unrecognised lines: {unrecognised}.".format(**counts)
    if truncated:
        summary += f" Cut short at {limit}: {', '.join(truncated)}."
    return {"status": "success", "content": summary, **listed, "counts": counts, "truncated": truncated}
