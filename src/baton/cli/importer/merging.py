"""Joins what was read from the sides of a merge, and gives each task its final shape."""

from __future__ import annotations

from baton.cli.importer.result import Draft, Imported, Placed, placements
from baton.cli.importer.settling import settle
from baton.task.handoff import Handoff

_OBSERVED = ("files", "uncommitted", "checks", "words", "rounds")


def finish(sides: list[list[Draft]], source_text: str) -> list[Imported]:
    return [_imported(drafts, source_text) for drafts in _same_tasks(sides)]


def _same_tasks(sides: list[list[Draft]]) -> list[list[Draft]]:
    if len(sides) == 1:
        return [[draft] for draft in sides[0]]
    if all(len(side) <= 1 for side in sides) and not any(draft.own for side in sides for draft in side):
        return [drafts] if (drafts := [draft for side in sides for draft in side]) else []
    by_topic: dict[str, list[Draft]] = {}
    for side in sides:
        for draft in side:
            by_topic.setdefault(draft.handoff.topic, []).append(draft)
    return list(by_topic.values())


def _imported(drafts: list[Draft], source_text: str) -> Imported:
    newest = max(drafts, key=lambda draft: (draft.handoff.revision, draft.handoff.updated))
    handoff = newest.handoff
    if len(drafts) > 1:
        _join_observed(handoff, drafts)
    placed = settle(_without_repeats([each for draft in drafts for each in draft.placed]))
    handoff.items = [each.item for each in placed]
    owners = _claims(drafts)
    if len(owners) > 1:
        handoff.owner = handoff.next_agent = ""
    return Imported(handoff, newest.format, source_text, placements(placed), owners, newest.own)


def _join_observed(handoff: Handoff, drafts: list[Draft]) -> None:
    for name in _OBSERVED:
        values = {repr(value): value for draft in drafts for value in getattr(draft.handoff, name)}
        setattr(handoff, name, list(values.values()))


def _without_repeats(placed: list[Placed]) -> list[Placed]:
    """An item that one side closed or adopted is so on both. Different texts under one id both stay."""
    kept: dict[tuple[object, ...], Placed] = {}
    for each in placed:
        item = each.item
        key = (item.id, item.field, item.text, *(() if item.id else (item.closed, item.suggested)))
        rival = kept.setdefault(key, each).item
        if (item.closed, not item.suggested) > (rival.closed, not rival.suggested):
            kept[key] = each
    return list(kept.values())


def _claims(drafts: list[Draft]) -> list[str]:
    """One owner who names one next agent is a single claim. Two of either are rivals."""
    owners = _distinct([name for draft in drafts for name in draft.owners])
    next_agents = _distinct([name for draft in drafts for name in draft.next_agents])
    firsts = _distinct([name for draft in drafts for name in _distinct(draft.owners + draft.next_agents)[:1]])
    rivals = [name for names in (owners, next_agents, firsts) if len(names) > 1 for name in names]
    return _distinct(rivals) or firsts


def _distinct(names: list[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name]
