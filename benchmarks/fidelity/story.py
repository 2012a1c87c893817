"""Reads the story files. Their format is in stories/README.md."""

import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.fidelity import made_up_keys

FOLDER = Path(__file__).parent / "stories"
SETS = ("tuning", "held_out")
ENDINGS = ("compaction", "clear", "kill", "limit")
QUOTED = ("rule", "plain_rule", "withdrawal")
NOTED = ("goal", "new_goal", "decision", "dead_end", "open", "service")
OBSERVED = ("file", "failed_check", "stale_check")


def flat(text):
    return " ".join(text.lower().replace("’", "'").split())


@dataclass(frozen=True)
class Action:
    write: str = ""
    run: str = ""
    output: str | None = None  # without it, the command really runs
    exit: int = 0
    background: bool = False


@dataclass
class Fact:
    kind: str
    keys: list[str] = field(default_factory=list)
    note: str = ""
    id: str = ""
    ends: str = ""
    test: str = ""  # a failed check may be known by this, in place of its command

    def is_in(self, text):
        text = flat(text)
        return all(flat(key) in text for key in self.keys)


@dataclass
class Turn:
    user: str
    agent: list[str | Action]
    facts: list[Fact] = field(default_factory=list)


@dataclass
class Story:
    name: str
    set: str
    language: str
    host: str
    ending: str
    turns: list[Turn]
    secrets: list[str]

    @property
    def facts(self):
        return [fact for turn in self.turns for fact in turn.facts]

    @property
    def live_facts(self):
        """What the next agent needs. A withdrawal matters only where its rule is shown."""
        ended = {fact.ends for fact in self.facts if fact.ends}
        return [fact for fact in self.facts if not fact.ends and fact.id not in ended]

    @property
    def withdrawals(self):
        """Each withdrawn rule, with its withdrawal."""
        named = {fact.id: fact for fact in self.facts}
        return [(named[fact.ends], fact) for fact in self.facts if fact.kind == "withdrawal"]


def load_all():
    return [load(path) for name in SETS for path in sorted((FOLDER / name).glob("*.toml"))]


def load(path):
    text, secrets = made_up_keys.fill_in(path.read_text(encoding="utf-8"), seed=path.stem)
    data = tomllib.loads(text)
    turns = [_turn(each) for each in data.pop("turn")]
    story = Story(path.stem, path.parent.name, turns=turns, secrets=secrets, **data)
    if faults := list(_faults(story)):
        raise ValueError(f"{path}: {'; '.join(faults)}")
    return story


def _turn(data):
    steps = [step if isinstance(step, str) else Action(**step) for step in data["agent"]]
    facts = [Fact(**each) for each in data.get("facts", [])]
    for fact in facts:
        if fact.kind in QUOTED and not fact.note:
            sentences = re.split(r"(?<=[.!?])\s+|(?<=[。！？])|\n", data["user"])
            fact.note = next(filter(fact.is_in, sentences), "")
    return Turn(data["user"], steps, facts)


def _faults(story):
    if story.ending not in ENDINGS or (story.ending == "clear" and story.host != "claude"):
        yield f"{story.host} cannot be ended by {story.ending!r}"
    ids = {fact.id for fact in story.facts}
    for turn in story.turns:
        if not isinstance(turn.agent[-1], str):
            yield f"no answer ends the turn {turn.user[:40]!r}"
        for fact in turn.facts:
            if fault := _fault_of(fact, turn, ids):
                yield f"{fact.kind} {fact.keys} {fault}"


def _fault_of(fact, turn, ids):
    told = [step if isinstance(step, str) else step.write + step.run for step in turn.agent]
    if fact.kind not in (*QUOTED, *NOTED, *OBSERVED, "finished"):
        return "is of no known kind"
    if fact.ends not in ids:
        return "ends no known fact"
    if not (fact.keys or fact.kind == "finished") or not fact.is_in(" ".join([turn.user, *told])):
        return "is not in its turn"
    if fact.kind not in OBSERVED and not (fact.note and fact.is_in(fact.note)):
        return "needs a note that holds its keys"
    return ""
