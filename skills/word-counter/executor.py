import re

CHINESE = r"[\u3400-\u9fff\U00020000-\U0003ffff]"
LETTERS = rf"(?:(?!{CHINESE})\w)+"
WORD = re.compile(rf"{CHINESE}|{LETTERS}(?:['’-]{LETTERS})*")


def main(request: dict[str, str]) -> dict[str, int]:
    text = request["text"]
    return {
        "words": sum(1 for _ in WORD.finditer(text)),
        "characters": sum(1 for character in text if not character.isspace()),
    }
