from __future__ import annotations

import unicodedata
from typing import Any


def main(request: dict[str, Any]) -> dict[str, object]:
    merged: dict[str, dict[str, Any]] = {}
    for hit in sorted(request["hits"], key=lambda each: -float(each["score"])):
        plain = unicodedata.normalize("NFKC", hit["text"]).casefold()
        best = merged.setdefault(
            "".join(filter(str.isalnum, plain)), {"title": hit["title"], "text": hit["text"], "sources": []}
        )
        if hit["source"] not in best["sources"]:
            best["sources"].append(hit["source"])
    hits = list(merged.values())[: request["limit"]]
    text = "\n\n".join(f"{hit['title']} ({', '.join(hit['sources'])})\n{hit['text']}" for hit in hits)
    return {"hits": hits, "text": text}
