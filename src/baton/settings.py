"""Settings: the user's in the state folder, then a project's in `.baton/config.json`."""

from __future__ import annotations

import os

from baton import fastjson, home
from baton.errors import WrongCall
from baton.record import Any, Json, Record
from baton.task.items import FIELDS


class Settings(Record):
    enabled: bool = True
    threshold: float = 0.75
    steps: int = 20
    turns: int = 10
    minutes: float = 30
    quota: float = 0.9
    budget: int = 1000
    required: list[str] = ["topic", "mission", "open", "artifact"]
    gate: str = "normal"
    language: str = "en"
    share: bool = False
    share_words: bool = False


# Each setting's allowed values (a range, or choices) and meaning. A trigger set to 0 is off.
RULES: dict[str, tuple[Any, str]] = {
    "enabled": ((), "false silences every hook"),
    "threshold": ((0, 1), "checkpoint at this share of the size at which the host compacts"),
    "steps": ((0, 10_000), "checkpoint after this many steps"),
    "turns": ((0, 10_000), "checkpoint after this many turns"),
    "minutes": ((0, 10_000), "checkpoint after this many minutes"),
    "quota": ((0, 1), "checkpoint at this share of the plan's limit, where the host reports it"),
    "budget": ((200, 2500), "the brief's size in tokens"),
    "required": (["topic", *FIELDS], "the fields that `pass` needs"),
    "gate": (["normal", "strict", "off"], "when writes wait for a receipt"),
    "language": (["en", "zh"], "the language of headings in exported files"),
    "share": ((), "keep hand-offs in the repository; `baton init` sets it"),
    "share_words": ((), "put the user's own words in those files"),
}
# A repository is not trusted to publish what its users type.
USER_ONLY = ("share_words",)


def user_file() -> str:
    return home.path("config.json")


def project_file(root: str) -> str:
    return os.path.join(root, ".baton", "config.json")


def check(key: str, value: Any) -> None:
    if key not in RULES:
        raise WrongCall(f"There is no setting {key!r}. The settings are: {', '.join(RULES)}.")
    allowed, default = RULES[key][0], getattr(Settings, key)
    if isinstance(default, bool):
        fits, wanted = isinstance(value, bool), "true or false"
    elif isinstance(default, list):
        fits = isinstance(value, list) and all(each in allowed for each in value)
        wanted = f"a list of: {', '.join(allowed)}"
    elif isinstance(default, str):
        fits, wanted = value in allowed, f"one of: {', '.join(allowed)}"
    else:
        whole = Settings.__annotations__[key] == "int"
        fits = type(value) in ((int,) if whole else (int, float)) and allowed[0] <= value <= allowed[1]
        wanted = f"a {'whole ' * whole}number from {allowed[0]} to {allowed[1]}"
    if not fits:
        raise WrongCall(f"The setting {key!r} cannot be {fastjson.dump(value)[:60]}. It must be {wanted}.")


def read_file(file: str) -> Json:
    data = home.read(file) if os.path.isfile(file) else b""
    if not data.strip():
        return {}
    from baton.formats.decode import decode

    found = fastjson.objects(decode(data, file))
    if len(found) != 1:
        raise WrongCall(f'{file} is not one JSON object, such as {{"steps": 20}}. Correct or delete it.')
    return found[0]


def load(root: str) -> tuple[Settings, list[str]]:
    """The settings in force, and what was wrong with any that were passed over."""
    settings, problems = Settings(), []
    for file, trusted in ((user_file(), True), (project_file(root), False)):
        try:
            values = read_file(file)
        except Exception as error:
            problems.append(str(error))
            continue
        for key, value in values.items():
            try:
                check(key, value)
                if key in USER_ONLY and not trusted:
                    raise WrongCall(f"The setting {key!r} can only be set in {user_file()}.")
            except WrongCall as error:
                problems.append(f"{file}: {error}")
            else:
                setattr(settings, key, settings.enabled and value if key == "enabled" else value)
    return settings, problems
