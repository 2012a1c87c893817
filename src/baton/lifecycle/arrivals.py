"""A session begins or ends."""

from __future__ import annotations

from baton.lifecycle import welcomes
from baton.lifecycle.visit import Visit
from baton.task import offers
from baton.task.session import Session
from baton.tracking import catchup, checkpoints, ownership, recovery

_TWIN_SECONDS = 0.5
_HEIR_SECONDS = 24 * 3600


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
        visit.caught_up()
        if event.cause == "compact":
            # The host has not yet written down that the context is gone.
            session.cursor.tokens, session.threshold_reached, session.wants_notes = 0, False, False
        elif event.cause == "clear" and not session.worked:
            _inherit(visit, session)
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


def _inherit(visit: Visit, session: Session) -> None:
    """No host links a cleared session to the last one, but they share a terminal."""
    desk = visit.desk
    earlier = [
        other
        for ended in (True, False)
        for other in desk.store.recent_sessions(session.project, 12, ended=ended)
        if other is not session and other.host == session.host and desk.now - other.seen_at < _HEIR_SECONDS
    ]
    earlier.sort(key=lambda other: -other.seen_at)
    same_terminal = [other for other in earlier if other.process == session.process]
    idle_here = [other for other in earlier if other.root == session.root and other.cursor.turn != "open"]
    candidates = same_terminal or ([] if visit.host.clears_in_place else idle_here)
    last = desk.session(candidates[0].key) if candidates else None
    if last is None:
        return
    if not last.ended:
        checkpoints.end(desk, last, "end")
    session.heir_of = last.key
    task = desk.store.task(last.task)
    if task is None:
        session.offer, session.gate, session.cleared = last.offer, last.gate, last.cleared
    elif offers.is_settled(task, desk.store.digest(task), desk.tree):
        session.cleared = task.id
    else:
        ownership.inherit(desk, session, task)


def end(visit: Visit) -> None:
    visit.prepare()
    with visit.desk:
        session = visit.session()
        if not session.ended:
            checkpoints.end(visit.desk, session, "end")
