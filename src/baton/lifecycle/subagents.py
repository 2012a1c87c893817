"""A subagent gets the task's limits when it starts. Its result and edits return when it stops."""

from __future__ import annotations

from baton.brief import compose
from baton.brief.picture import Picture
from baton.hosts.entries import Delegated
from baton.lifecycle.visit import Visit
from baton.tracking import catchup, checkpoints


def start(visit: Visit) -> None:
    desk = visit.desk
    visit.prepare()
    with desk:
        session = visit.caught_up()
        if task := desk.store.task(session.offer if session.is_waiting else session.task):
            picture = Picture(task, desk.store.digest(task), desk.now)
            visit.tell_model(compose.for_subagent(picture, desk.settings.budget * 2 // 3))


def stop(visit: Visit) -> None:
    desk, event = visit.desk, visit.event
    visit.prepare()
    desk.tree()
    with desk:
        session = visit.caught_up()
        if event.agent_transcript:
            catchup.catch_up_subagent(desk, session, event.agent_transcript)
            session.subagents[event.agent_transcript].shrink()
        catchup.see(desk, session, [Delegated(event.agent, event.text)] if event.text else [])
        checkpoints.automatic(desk, session, "subagent")
