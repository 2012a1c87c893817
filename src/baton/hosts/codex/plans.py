"""Codex's to-do list."""

from __future__ import annotations

from baton.hosts.entries import Todos
from baton.hosts.fields import mappings, text
from baton.record import Json


def todos(arguments: Json) -> list[Todos]:
    """The list in an `update_plan` call, if it holds one."""
    if not isinstance(arguments.get("plan"), list):
        return []
    steps = [text(step.get("step")) for step in mappings(arguments["plan"]) if step.get("status") != "completed"]
    return [Todos([step for step in steps if step])]
