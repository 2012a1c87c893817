"""The scripted agent: what it replies next, given what it has just been told. The same in every host."""

import re
from dataclasses import dataclass

from benchmarks.fidelity.story import Action

_FIELDS = {
    "goal": "mission",
    "new_goal": "mission",
    "rule": "constraint",
    "plain_rule": "constraint",
    "decision": "decision",
    "dead_end": "dead_end",
    "open": "open",
    "service": "env",
}
_REQUEST = re.compile(r"^baton save <<", re.MULTILINE)
_RECEIPT = re.compile(r"^baton accept <<'EOF'\n(version: .+)\nscope: .+\nlimits: (.+)", re.MULTILINE)


@dataclass
class Reply:
    words: str = ""
    action: Action | None = None  # without one, the turn ends


class ScriptedAgent:
    def __init__(self, takes_notes):
        self.takes_notes = takes_notes
        self.unnoted, self.ids = [], {}  # ids: Baton's, by the story's
        self.is_asked, self.receipt = False, None
        self.saves, self.refusals = 0, []
        self.heard = ""

    def hear(self, text):
        self.heard = text
        self.is_asked |= self.takes_notes and bool(_REQUEST.search(text))
        self.receipt = _RECEIPT.search(text) or self.receipt

    def replies(self, turn):
        """Call `hear` before taking each one."""
        yield from self._accept()
        words = ""
        for step in turn.agent[:-1]:
            if isinstance(step, str):
                words = step
                continue
            yield from self._save()
            yield Reply(words, step)
            words = ""
        # It knows a turn's facts only once that turn's work is done.
        self.unnoted += [fact for fact in turn.facts if fact.kind in _FIELDS or fact.ends]
        yield from self._save()
        yield Reply(turn.agent[-1])

    def _accept(self):
        if not self.receipt:
            return
        version, limits = self.receipt.groups()
        named = "; ".join(f"{each} as the user said" for each in re.findall(r"\b[a-z]+\d+\b", limits))
        yield _verb("accept", [version, "scope: carry on with the work", f"limits: {named or 'none'}"])
        if "[Baton accept] Accepted" not in self.heard:
            self.refusals.append(self.heard)
        self.receipt = None

    def _save(self):
        if not self.is_asked:
            return
        new, closing = self._news()
        self.is_asked, self.unnoted = False, []
        if not new and not closing:
            return
        yield _verb("save", [*(f"{_FIELDS[fact.kind]}: {fact.note}" for fact in new), *closing])
        self.saves += 1
        if "[Baton save] Saved" not in self.heard:
            self.refusals.append(self.heard)
        self._learn_ids(new)

    def _news(self):
        """The facts to add, and the lines that close noted ones."""
        ended = {fact.ends: fact for fact in self.unnoted if fact.ends}
        new = [fact for fact in self.unnoted if not fact.ends and fact.id not in ended]
        closing = [f"close: {self.ids[name]} {fact.note}" for name, fact in ended.items() if name in self.ids]
        return new, closing

    def _learn_ids(self, new):
        added = self.heard.partition("Added: ")[2].partition("\n")[0]
        for name in ("constraint", "open", "env", "decision"):
            facts = [fact for fact in new if _FIELDS[fact.kind] == name]
            ids = re.findall(rf"(\w+) \({name}\)", added)
            self.ids |= {fact.id: made for fact, made in zip(facts, ids, strict=False) if fact.id}


def _verb(name, lines):
    return Reply(action=Action(run="\n".join([f"baton {name} <<'EOF'", *lines, "EOF"])))
