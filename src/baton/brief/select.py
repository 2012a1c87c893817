"""Chooses the lines that fit a budget.

Each row first gets its floor, so that no row can crowd another out. What is left goes by rank.
"""

from __future__ import annotations

from collections.abc import Callable

from baton.brief.tokens import estimate

MOST_BYTES = 8800  # hosts cut a hook's text at 10,000
_MISSES = 25  # lines in a row that do not fit, after which the rest are not tried


class Line:
    def __init__(self, row: str, text: str, rank: float, group: object = None) -> None:
        self.row, self.text, self.rank = row, text, rank
        self.group = group  # lines of one group share a line of the brief
        self.needs: Line | None = None  # may not be shown without that one
        self.label = ""
        self.place = 0
        self.chosen = False
        self._cost = 0

    def cost(self) -> int:
        self._cost = self._cost or estimate(self.label + self.text) + 1
        return self._cost


class Row:
    def __init__(self, heading: str, floor: int, noun: str) -> None:
        self.heading, self.floor, self.noun = heading, floor, noun


class _Filler:
    def __init__(self, rows: dict[str, Row], room: int) -> None:
        self.rows, self.room = rows, room
        self.spent: dict[str, int] = {}
        self.order: list[list[Line]] = []

    def take(self, line: Line, *, within_floor: bool = False) -> bool:
        bundle: list[Line] = []
        needed: Line | None = line
        while needed and not needed.chosen and needed not in bundle:
            bundle.append(needed)
            needed = needed.needs
        row, spent = self.rows[line.row], self.spent.get(line.row, 0)
        cost = sum(each.cost() for each in bundle) + (0 if spent else estimate(row.heading))
        if cost > self.room or (within_floor and spent + cost > row.floor * (1 if spent else 1.6)):
            return False
        for each in bundle:
            each.chosen = True
        self.room, self.spent[line.row] = self.room - cost, spent + cost
        self.order.append(bundle)
        return True

    def fill(self, ranked: list[Line]) -> None:
        misses = 0
        for line in ranked:
            if not line.chosen:
                misses = 0 if self.take(line) else misses + 1
                if misses > _MISSES or self.room < 4:
                    return


def fit(lines: list[Line], rows: dict[str, Row], budget: int, most_bytes: int, render: Callable[[], str]) -> str:
    """Marks lines as chosen, and returns what `render` makes of them."""
    ranked = sorted(lines, key=lambda line: -line.rank)
    filler, full = _Filler(rows, budget - estimate(render())), set()
    for line in ranked:
        if not line.chosen and line.row not in full and not filler.take(line, within_floor=True):
            full.add(line.row)
    filler.fill(ranked)
    # Lines cost less together than apart, so there may be room for more.
    filler.room = budget - estimate(render())
    filler.fill(ranked)
    while filler.order and (estimate(text := render()) > budget or len(text.encode()) > most_bytes):
        for line in filler.order.pop():
            line.chosen = False
    return render()
