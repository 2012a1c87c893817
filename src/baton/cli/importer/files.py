"""Tells a file's format from its content, and hands it to that format's reader."""

from __future__ import annotations

from pathlib import Path

from baton.cli.importer import conflicts, exported, free_text, structured
from baton.cli.importer.limits import read_text
from baton.cli.importer.merging import finish
from baton.cli.importer.result import Draft, Imported
from baton.errors import BatonError


def read_file(path: Path) -> list[Imported]:
    text = read_text(path)
    found = finish([_drafts(side, path) for side in conflicts.sides(text)], text)
    if not any(each.own or each.handoff.items or each.format != "markdown" for each in found):
        raise BatonError(f"{path} holds no handoff. Write at least one line in it, such as `mission: ...`.")
    return found


def _drafts(text: str, path: Path) -> list[Draft]:
    if structured.is_json(text, path):
        return structured.read(text, path)
    return exported.read(text, path) or [free_text.read(text, path)]
