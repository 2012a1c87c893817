"""A session begins or ends."""

from __future__ import annotations

from baton.lifecycle import lineage, welcomes
from baton.lifecycle.visit import Visit
from baton.task.session import Session
from baton.tracking import catchup, checkpoints, recovery

_TWIN_SECONDS = 0.5


def start(visit: Visit) -> None:
    desk, event = visit.desk, visit.event
    if event.agent:  # a subagent was compacted
        from baton.lifecycle import subagents

        subagents.start(visit)
        return
    visit.prepare()
    if event.cause != "compact":
        recovery.recover(desk, but=visit.key, process=visit.host.process(event))
    with desk:
        session = visit.session()
        if event.cause in ("new", "clear") and not session.cursor.offset:
            session.cursor.born = desk.now - 60
        if event.cause != "compact":
            _restart(visit, session)
        session.forked |= event.cause == "fork"
        visit.caught_up()
        if event.cause == "compact":
            # The host has not yet written down that the context is gone.
            session.cursor.tokens, session.threshold_reached, session.wants_notes = 0, False, False
        elif event.cause == "clear" and not session.worked:
            lineage.follow_clear(visit, session)
        # A hook that is registered twice fires twice at once.
        is_twin = session.greeted == event.cause and abs(desk.now - session.greeted_at) < _TWIN_SECONDS
        if not is_twin:
            session.welcome, session.greeted, session.greeted_at = event.cause, event.cause, desk.now
            welcomes.give(visit, session)
            visit.deliver(session)


def _restart(visit: Visit, session: Session) -> None:
    """What its last process left running is not running in this one."""
    if session.cursor.turn == "open":
        catchup.catch_up(visit.desk, session)
        catchup.give_up_on_running_calls(visit.desk, session, subagents=True)
        session.cursor.turn = "interrupted"
        checkpoints.automatic(visit.desk, session, "recovered")
    checkpoints.restart_counts(visit.desk, session)


def end(visit: Visit) -> None:
    visit.prepare()
    with visit.desk:
        session = visit.session()
        if not session.ended:
            checkpoints.end(visit.desk, session, "end")
