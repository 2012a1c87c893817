"""Around a compaction: a checkpoint before it, and the summariser's notes after it."""

from __future__ import annotations

from baton import live
from baton.brief import wording
from baton.lifecycle import welcomes
from baton.lifecycle.visit import Visit
from baton.task import notes
from baton.task.changes import Writer
from baton.task.items import Author
from baton.tracking import catchup, checkpoints


def before(visit: Visit) -> None:
    desk = visit.desk
    if visit.event.agent:
        return
    visit.prepare()
    catchup.await_call(visit.event.transcript, live.steps(visit.key).call, visit.host.result_mark)
    desk.tree()
    with desk:
        session = visit.caught_up()
        session.wants_notes = False
        welcomes.ensure_task(desk, session)
        catchup.give_up_on_running_calls(desk, session, subagents=False)
        checkpoints.automatic(desk, session, "compact")
        if session.task and visit.event.listens:
            visit.tell_model(wording.SUMMARY_REQUEST)


def after(visit: Visit) -> None:
    desk, found = visit.desk, notes.from_summary(visit.event.text)
    if visit.event.agent or not found:
        return
    from baton.observe.redact import redact

    visit.prepare()
    with desk:
        session = visit.session()
        task = desk.store.task(session.task)
        if task is None or task.stage == "handed-off":
            return
        # A summary retells the past: it must not bring back what has been closed.
        known = {item.text for item in task.items}
        new = [notes.Note(note.field, text) for note in found if (text := redact(note.text)) not in known]
        if not task.unnoted and any(item.author.kind != "summary" for item in task.current("next")):
            new = [note for note in new if note.field != "next"]  # nothing has happened since that was noted
        author = Author("summary", session.host, session.author.model, session.id)
        if Writer(task, author, desk.now, [], may_change=True).apply(new).added:
            checkpoints.commit(desk, task, "summary", session.author, session)
