from __future__ import annotations

import re
from pathlib import Path
from typing import Any

MOST_PASSAGES = 5


def main(request: dict[str, Any]) -> dict[str, object]:
    source: str = request["source"]
    text = (Path(__file__).parent / "sources" / f"{source}.md").read_text(encoding="utf-8")
    sections = [section.strip().split("\n\n", 1) for section in text.split("\n## ")[1:]]
    scores = [0.0] * len(sections)
    for term in request["terms"]:
        # An English term must begin a word. Chinese has no spaces to go by.
        pattern = re.compile(f"(?<![a-z]){re.escape(term)}" if term.isascii() else re.escape(term), re.I)
        weights = [
            2 if pattern.search(title) else 1 if pattern.search(body) else 0 for title, body in sections
        ]
        holders = sum(map(bool, weights)) or 1
        scores = [score + weight / holders for score, weight in zip(scores, weights)]
    ranked = sorted(zip(scores, sections), key=lambda each: -each[0])[:MOST_PASSAGES]
    found = [
        {"source": source, "title": title, "text": body, "score": score}
        for score, (title, body) in ranked
        if score
    ]
    return {"passages": found}
