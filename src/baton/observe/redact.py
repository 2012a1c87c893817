"""Removes secrets from text before it is stored."""

from __future__ import annotations

MARK = "[secret]"


def redact(text: str) -> str:
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if "sk-" in text or "ghp_" in text:
        import re

        text = re.sub(r"\b(?:sk-|ghp_)[\w-]{20,}", MARK, text)
    return text
