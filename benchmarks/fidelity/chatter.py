"""Ordinary turns that hold nothing lasting."""

import tomllib
from functools import cache, partial, reduce
from pathlib import Path

from benchmarks.fidelity.story import Action, Turn

FOLDER = Path(__file__).parent / "prompts"
# Brings the lengths near those of real prompts: a median of 72 characters, and one in ten over 365.
_AFTERTHOUGHTS = (0, 0, 0, 0, 0, 0, 1, 1, 2, 4)


@cache
def material(language):
    return tomllib.loads((FOLDER / f"{language}.toml").read_text(encoding="utf-8"))


def turns(language, count, chance):
    """No message opens as another does, while there are openings left."""
    words = material(language)
    requests, remarks = (words[kind].strip().splitlines() for kind in ("requests", "remarks"))
    pool = requests + remarks + words["pastes"]
    for prompt in chance.sample(pool * -(-count // len(pool)), count):
        parts = [prompt, *chance.sample(requests + remarks, chance.choice(_AFTERTHOUGHTS))]
        message = reduce(partial(tack_on, language), parts)
        if set(parts) <= set(remarks):
            yield Turn(message, [chance.choice(words["answers"])])
        else:
            yield work(message, language, chance)


def tack_on(language, message, addition):
    if "\n" in message:
        return f"{message}\n\n{addition}"
    stop, space = ("。", "") if language == "zh" else (".", " ")
    return message + stop * message[-1].isalnum() + space + addition


def work(prompt, language, chance):
    words = material(language)
    return Turn(prompt, [Action(write=chance.choice(words["files"])), chance.choice(words["reports"])])
