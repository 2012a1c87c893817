"""Turns text into the terms that are indexed and searched for. Only letters and digits come out."""

from __future__ import annotations

import functools
import re
import unicodedata

_WIDE = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(f"[{_WIDE}]+|[^\\W_{_WIDE}]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_HUMP = re.compile("(?<=[a-z]{2})(?=[A-Z][a-z])")
_ENDINGS = ("ations", "ation", "ating", "ated", "ates", "ate", "ments", "ment", "ions", "ion", "ings", "ing",
            "ies", "ied", "ed", "es", "s")  # fmt: skip


def is_wide(word: str) -> bool:
    """Whether it is of a script in which a word cannot be told from the next by spaces."""
    return "\u3040" <= word[0] <= "\u9fff" or "\uac00" <= word[0] <= "\ud7af"


def words(text: str) -> list[str]:
    """Without case, accents or full-width forms."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return _WORD.findall(text.casefold())


@functools.lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """The same for retry, retries, retried and retrying. It need not be a word."""
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith(("ss", "us", "eed")):
            word = word[: -len(ending)]
            break
    word = word[:-1] if len(word) > 3 and word[-1] in "ey" else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] and word[-1].isalpha() else word


def of_word(word: str) -> list[str]:
    if not is_wide(word):
        return [stem(word)]
    return [word[at : at + 2] for at in range(len(word) - 1)] or [word]


def indexed(text: str) -> list[str]:
    """Also each part of a name like `retryQueue`, and each Chinese character alone."""
    parted = _HUMP.sub(" ", text)
    found: list[str] = []
    for word in words(text if parted == text else f"{text} {parted}"):
        found += [*of_word(word), *word] if is_wide(word) else [stem(word)]
    return list(dict.fromkeys(found))


def is_typo_of(typed: str, word: str) -> bool:
    """Whether one letter is wrong, missing, added or swapped with the next."""
    if len(typed) < 4 or abs(len(typed) - len(word)) > 1 or not typed.isalpha():
        return False
    at = next((at for at, (a, b) in enumerate(zip(typed, word)) if a != b), min(len(typed), len(word)))
    a, b = typed[at:], word[at:]
    return a[1:] == b[1:] or a[1:] == b or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
