"""What an import found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from baton.task.handoff import Handoff
from baton.task.items import Item


class Placement(NamedTuple):
    heading: str  # or label, as the file has it; empty for text under neither
    field: str
    items: int


class Placed(NamedTuple):
    heading: str
    item: Item


@dataclass
class Imported:
    handoff: Handoff
    format: str  # one of formats.LAYOUTS, or "markdown" for any other text
    source_text: str = ""
    placements: list[Placement] = field(default_factory=list)
    owners: list[str] = field(default_factory=list)  # more than one: rivals, and the handoff names none
    own: bool = False  # ids, authors and revisions are Baton's


@dataclass
class Draft:
    """A task as one reader saw it, before the sides of a merge are joined and long items are split."""

    handoff: Handoff
    format: str
    placed: list[Placed] = field(default_factory=list)
    owners: list[str] = field(default_factory=list)
    next_agents: list[str] = field(default_factory=list)
    own: bool = False


def placements(placed: Iterable[Placed]) -> list[Placement]:
    counts = Counter((each.heading, each.item.field) for each in placed)
    return [Placement(heading, name, count) for (heading, name), count in counts.items()]
