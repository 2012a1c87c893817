"""The sentences of a task that are worth quoting, and how much.

Nothing here decides what is a rule. It only ranks, so that when a brief cannot hold every sentence, those
that are likely to matter later are the ones that stay.
"""

from __future__ import annotations

from baton.observe import cues, prompts, sentences
from baton.observe.digest import Quote

_MOST_SENTENCES = 80  # of one message; a longer one is read at both ends
_LONGEST = 600
_SUCCESS = ("pass", "green", "succeed", "通过", "通過", "全绿")
_STATEMENTS = {"dead_end": 3.0, "decision": 2.5, "left": 2.0, "service": 2.0}
# One of these is in nearly every statement worth keeping. Looking for them first spares most messages.
_STATEMENT_HINTS = (
    "deci", "with", "chos", "choos", "opted", "settled", " use", "using", "instead", "rather", "switch", "better",
    "trade", "picked", "favo", "deliberately", "purpose", "cause", "work", "dead", "rule", "tried", "revert",
    "back", "abandon", " up", "luck", "help", "no effect", "no diff", "worse", "viable", "option", " out", "drop",
    "slow", "won't", "herring", "still", "remain", "left", "yet", "haven't", "have not", "hasn't", "to-do", "todo",
    "next", "outstanding", "follow", "not done", "unfinished", "pending", "running", "listening", " port",
)  # fmt: skip


def _both_ends(parts: list[tuple[str, bool]]) -> list[tuple[int, tuple[str, bool]]]:
    numbered = list(enumerate(parts))
    typed = [each for each in numbered if not each[1][1]]
    # In a paste, only prose can hold a rule.
    prose = [each for each in numbered if each[1][1] and each[1][0][0].isalpha() and len(each[1][0]) < 300]
    half = _MOST_SENTENCES // 2
    return sorted(each for part in (typed, prose) for each in (part[:half] + part[half:][-half:]))


def _weight(sentence: str, found: dict[str, int], strength: int) -> float:
    is_question = sentence.endswith(("?", "？", "吗", "嗎", "呢"))
    weight = 3.0 * bool(found.get("rule")) + 0.5 * (found.get("rule", 0) > 1)
    weight += min(2.0, 0.9 * found.get("norm", 0))
    weight += 3.0 * bool(found.get("new_goal")) + 2.0 * bool(found.get("later") and not is_question)
    if strength and not is_question and not found.get("action") and not found.get("request"):
        weight += 1.2  # a plain statement: how a rule is most often put when it has no rule word
    weight -= 1.8 * is_question * (0.4 if found.get("request") else 1) + 1.2 * bool(found.get("passing"))
    weight -= 2.5 * (not strength and not found.get("rule"))
    return weight - max(0.0, len(sentence) - 160) / 150


def of_user(text: str, pasted: list[str], message: int, earlier: list[Quote]) -> list[Quote]:
    """The sentences of one message. Marks those in `earlier` that it may withdraw."""
    parts, found_quotes = sentences.split(text, pasted), []
    typed = sum(not is_paste for _, is_paste in parts)
    for place, (sentence, is_paste) in _both_ends(parts):
        sentence = sentence if len(sentence) <= _LONGEST else f"{sentence[:_LONGEST]} …"
        found = cues.find(sentence)
        if is_paste and not found.get("rule") and (typed or place > 1):
            continue
        strength = prompts.strength(sentence, found)
        quote = Quote(sentence, message, place, terms=" ".join(prompts.subject(sentence)[:16]))
        quote.kind, quote.strength = ("pasted", min(strength, not typed)) if is_paste else ("", strength)
        # Long prose is mostly a pasted review or plan, with the user's own words at its ends.
        in_the_middle = typed > 12 and 2 < place < len(parts) - 3
        quote.weight = round(_weight(sentence, found, strength) - 2.5 * is_paste - 1.8 * in_the_middle, 2)
        quote.sets_goal = bool(found.get("new_goal")) and not is_paste and not in_the_middle
        found_quotes.append((quote, found))
    for index, (quote, found) in enumerate(found_quotes):
        if quote.kind != "pasted" and typed <= 12:
            beside = [each for each, _ in found_quotes[index + 1 : index + 2]]
            _link_withdrawal(quote, found, beside, earlier + [each for each, _ in found_quotes[:index]])
    return [quote for quote, _ in found_quotes]


def _link_withdrawal(quote: Quote, found: dict[str, int], beside: list[Quote], earlier: list[Quote]) -> None:
    outright = bool(found.get("withdrawal")) and not found.get("later")
    if quote.text.endswith(("?", "？")) and not outright:
        return
    mine = set(quote.terms.split())
    if outright and len(mine) < 2:
        mine.update(term for each in beside for term in each.terms.split())
    shares = [(mine.intersection(terms := old.terms.split()), len(terms), old) for old in earlier]
    shares = [share for share in shares if share[0]]
    spread = {term: sum(term in shared for shared, _, _ in shares) for term in mine}
    targets = []
    for shared, size, old in shares:
        closeness = sum(1 / spread[term] for term in shared)
        if old.message == quote.message or old.text == quote.text:
            continue
        if outright:
            targets.append((closeness + old.weight / 5, old))
        elif old.weight >= 2 and (len(shared) * 2 > size > 1 or (found.get("permission") and closeness >= 1)):
            targets.append((closeness, old))
    if outright and not targets and earlier:  # "scratch that"
        targets = [(1.0, old) for old in earlier if old.message == earlier[-1].message]
    best = max((closeness for closeness, _ in targets), default=0.0)
    for closeness, old in targets:
        if closeness >= best * 0.6 - 1e-9 and not (old.revisited_by and not outright):
            old.revisited_by = quote.key
            if outright and closeness == best:
                # What replaces a rule matters as much as the rule did; the rule itself, less.
                for each in (quote, *beside):
                    each.weight = max(each.weight, min(old.weight, 4.0))
                old.weight -= 1.0


def of_agent(text: str, message: int) -> list[Quote]:
    """What the agent said in passing about decisions, dead ends, what is left and what is running."""
    found_quotes, heading = [], ""
    for place, (sentence, is_paste) in enumerate(sentences.split(text[:6000])[:_MOST_SENTENCES]):
        sentence = sentence.replace("**", "").lstrip("# ")
        lowered = sentence.lower()
        hinted = heading or not lowered.isascii() or any(hint in lowered for hint in _STATEMENT_HINTS)
        if is_paste or not hinted or len(sentence) > 400:
            continue
        found = cues.find(sentence)
        kind = next((kind for kind in _STATEMENTS if found.get(kind)), heading)
        is_heading = sentence.endswith((":", "：")) and len(sentence) < 40
        heading = (
            "left" if is_heading and kind == "left" else heading if place < 40 and not is_heading else ""
        )
        terms = prompts.subject(sentence)
        # Whether checks pass is for observation to say.
        claims = any(word in lowered for word in _SUCCESS) and kind != "dead_end"
        if kind and len(terms) >= 2 and not (is_heading or claims or sentence.endswith(("?", "？"))):
            weight = _STATEMENTS[kind] + 0.7 * (found.get(kind, 0) > 1) + 1.0 * bool(found.get("reason"))
            weight -= 2.5 * bool(found.get("narration")) + 1.5 * sentence.endswith(":") + len(sentence) / 300
            found_quotes.append(Quote(sentence, message, place, round(weight, 2), " ".join(terms[:16]), kind))
    return found_quotes


def ends_of_reply(text: str) -> tuple[str, str]:
    """The opening of an agent's message, less any claim that checks pass; and its closing question."""
    opening = [s for s, is_paste in sentences.split(text[:300].replace("**", ""))[:3] if not is_paste]
    opening = opening[: -1 if len(text) > 300 and opening[1:] else None]
    gist = " ".join(s for s in opening if not any(word in s.lower() for word in _SUCCESS)).lstrip("# ")
    asks = text.rstrip("*_ ").endswith(("?", "？"))
    question = "".join(s for s, _ in sentences.split(text[-300:].replace("**", ""))[-1:]) if asks else ""
    return gist * (len(gist.encode()) > 24), question
