"""A reviewer needs no shell: its final reply returns to the task as a suggestion."""

from __future__ import annotations

from baton.brief import wording
from baton.task.changes import Writer
from baton.task.notes import MOST_CHARACTERS, Note
from baton.task.session import Session
from baton.text import one_line
from baton.tracking import gates, tasks
from baton.tracking.desk import Desk


def bring_back(desk: Desk, session: Session, reply: str) -> None:
    task = desk.store.task(session.offer)
    if task is None or not reply.strip():
        return
    from baton.observe.redact import redact

    text, size = one_line(redact(reply[:40_000])), MOST_CHARACTERS - 20
    notes = [Note("note", f"review: {text[start : start + size]}") for start in range(0, len(text), size)]
    changes = Writer(task, session.author, desk.now, [], may_change=False).apply(notes)
    task.in_review, desk.noted[task.id] = False, task
    tasks.log_move(desk, task, session.author, "reviewed")
    desk.store.take_loose_observations(session)  # or its next work would begin with the review
    gates.open_gate(session)
    if owner := desk.owner_of(task):
        owner.news.append(wording.meanwhile(task, [*changes.lines(), wording.SUGGESTIONS]))
