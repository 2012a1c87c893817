"""Brings a project's tasks up to date from sessions that did not, or could not, do it themselves."""

from __future__ import annotations

import os

from baton import hosts
from baton.task.model import Task
from baton.task.session import Session
from baton.tracking import catchup, checkpoints
from baton.tracking.desk import Desk

_MOST_SESSIONS = 12
_QUIET_SECONDS = 600  # where a host gives no way to tell, a session this quiet counts as gone


def last_active(session: Session) -> float:
    try:
        return max(session.seen_at, os.stat(session.transcript).st_mtime)
    except (OSError, ValueError):
        return session.seen_at


def is_alive(desk: Desk, session: Session) -> bool:
    alive = not session.ended and hosts.get(session.host).is_alive(session.id, session.process)
    return desk.now - last_active(session) < _QUIET_SECONDS if alive is None else alive


def holder(desk: Desk, task: Task) -> Session | None:
    """The session that is in mid-turn on the task. An idle terminal holds nothing, nor does one that passed."""
    session = desk.owner_of(task) if task.stage not in ("handed-off", "done") else None
    if session is None or session.cursor.turn != "open" or not is_alive(desk, session):
        return None
    # Silent with no call running, it is waiting at a dialog that leaves no trace, such as one about a limit.
    return session if session.cursor.running or desk.now - last_active(session) < _QUIET_SECONDS else None


def recover(desk: Desk, *, but: str = "", process: str = "") -> None:
    """Outside a transaction. `process` is that of a new session, which has replaced any other in it."""
    if not desk.store.writable:
        return
    with desk:
        due = {
            session.key: gone
            for session in desk.store.recent_sessions(desk.checkout.project, _MOST_SESSIONS, ended=False)
            if session.key != but and session.host in hosts.names()
            if (gone := (bool(process) and session.process == process) or not is_alive(desk, session))
            or catchup.unread(session.transcript, session.cursor)
        }
    for key, gone in due.items():
        catchup.drain(desk, key)
        with desk:
            session = desk.session(key)
            if session and gone and not session.ended:
                checkpoints.end(desk, session, "recovered", until=_until(session))
            elif session:
                catchup.catch_up(desk, session)


def _until(session: Session) -> float:
    # A call that was running may have written until the kill, and nobody saw when that was.
    return last_active(session) + (2.0 if session.cursor.running else 0.0)


def settle(desk: Desk, task: Task) -> None:
    """Give what an idle owner did since its last checkpoint a revision, before another is shown it."""
    owner = desk.owner_of(task)
    if owner and not owner.ended:
        catchup.catch_up(desk, owner)
    if owner and not holder(desk, task):
        catchup.give_up_on_running_calls(desk, owner, subagents=False)
        checkpoints.automatic(desk, owner, "recovered", until=last_active(owner))
    task.named = True
