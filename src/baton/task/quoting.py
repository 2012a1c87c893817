"""Whether an agent's note really quotes the user."""

from __future__ import annotations

from baton.task.items import Item

# Each message of the user's, oldest first: its time, and the sentences that they typed (not pasted).
Typed = list[tuple[float, list[str]]]

_ATTRIBUTION = {"user", "users", "s", "the", "said", "says", "per", "rule", "words", "their", "from", "verbatim",
                "用户", "用户说", "用户原话", "用户要求"}  # fmt: skip


def _words(text: str) -> str:
    """Without case and punctuation, which a quotation may change. Spaces at both ends keep words whole."""
    return f" {' '.join(''.join(c if c.isalnum() else ' ' for c in text.lower()).split())} "


def is_quote(note: str, typed: Typed) -> bool:
    """Whether the note is whole sentences of theirs and nothing more: a part or an addition can turn one."""
    whole = rest = _words(note)
    spoken = {_words(sentence) for _, sentences in typed for sentence in sentences}
    for sentence in sorted(filter(str.strip, spoken), key=len, reverse=True):
        rest = rest.replace(sentence, " ")
    return rest != whole and _ATTRIBUTION.issuperset(rest.split())


def quotes_later(rule: Item, reason: str, typed: Typed) -> bool:
    """Whether the reason holds a sentence, or a good part of one, that they typed after the rule."""
    stated, reason = _words(rule.text), _words(reason)
    long_enough = [(time, [s for s in map(_words, said) if len(s.encode()) >= 10]) for time, said in typed]
    places = [index for index, (_, said) in enumerate(long_enough) if any(s in stated for s in said)]
    later = long_enough[places[-1] + 1 :] if places else [each for each in long_enough if each[0] > rule.time]
    return any(part in reason for _, said in later for sentence in said for part in _parts(sentence))


def _parts(sentence: str) -> list[str]:
    words = sentence.split()
    runs = [f" {' '.join(words[start : start + 4])} " for start in range(len(words) - 3)]
    return [sentence, *runs, *(word for word in words if not word.isascii() and len(word) >= 5)]
