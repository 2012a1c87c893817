"""The moments between steps, when a checkpoint that has fallen due is made."""

from __future__ import annotations

from baton import live
from baton.hosts.entries import Background, Entry, Said, TurnEnded
from baton.lifecycle import welcomes
from baton.lifecycle.visit import Visit
from baton.settings import Settings
from baton.task.session import Session
from baton.tracking import catchup, checkpoints, looks, reviews

_SECONDS_BETWEEN_REQUESTS = 30 * 60


def step(visit: Visit) -> None:
    desk, event = visit.desk, visit.event
    is_first = live.pace(visit.key) is None  # so `shortcuts` has not counted it
    visit.prepare()
    catchup.await_call(event.transcript, event.first_call)
    if is_first:
        live.put(visit.key, live.STEPS, live.Steps(live.steps(visit.key).count + 1, 0, event.call))
    with desk:
        session = visit.caught_up()
        catchup.see(desk, session, event.entries)
        is_due = bool(_due(session, desk.settings, desk.now, counts=True))
    if is_due:
        catchup.await_call(session.transcript, event.call, visit.host.result_mark)
        desk.tree()
    with desk:
        session = visit.caught_up()
        session.calls_to_await = _calls_to_await(visit, session) if is_due else 0
        if is_due and not session.calls_to_await:
            checkpoint_if_due(visit, session)
        welcomes.give(visit, session)
        visit.deliver(session)


def _calls_to_await(visit: Visit, session: Session) -> int:
    """Where each call is a step of its own, only the last of a batch is a safe point."""
    others = 0 if visit.host.batches_steps else len(session.cursor.running) - visit.host.unwritten_results
    # Counting down bounds the wait, should one of them be a server that never ends.
    return max(0, min(others, session.calls_to_await - 1) if session.calls_to_await else others)


def stop(visit: Visit) -> None:
    desk, event = visit.desk, visit.event
    visit.prepare()
    with desk:
        session = visit.caught_up()
        catchup.see(desk, session, _ending(visit, session))
        session.turns, session.calls_to_await = session.turns + 1, 0
        task = desk.store.task(session.task)
        if event.cause != "normal":
            catchup.give_up_on_running_calls(desk, session, subagents=False)
            checkpoints.automatic(desk, session, "interrupt" if event.cause == "interrupted" else event.cause)
        elif session.reviewing:
            reviews.bring_back(desk, session, event.text)
        elif not checkpoint_if_due(visit, session) and task and looks.needs_a_look(desk, session, task):
            looks.look(desk, session, task)


def _ending(visit: Visit, session: Session) -> list[Entry]:
    """The payload is ahead of the transcript here."""
    event = visit.event
    entries: list[Entry] = [Said(event.text)] if event.cause == "normal" else []
    if event.background is not None:
        entries += [Background(job, False) for job in session.cursor.jobs if job not in event.background]
    return [*entries, TurnEnded(event.cause)]


def _due(session: Session, settings: Settings, now: float, *, counts: bool) -> str:
    cursor = session.cursor
    triggers = {
        "threshold": not session.threshold_reached and 0 < settings.threshold * session.context_limit <= cursor.tokens,
        "quota": not session.quota_reached and 0 < settings.quota <= cursor.quota,
        "steps": counts and 0 < settings.steps <= live.steps(session.key).count - session.checkpoint_step,
        "turns": counts and 0 < settings.turns <= session.turns,
        "minutes": counts and 0 < settings.minutes * 60 <= abs(now - session.checkpoint_at),
    }
    return next((trigger for trigger, is_due in triggers.items() if is_due), "")


def checkpoint_if_due(visit: Visit, session: Session, *, counts: bool = True) -> bool:
    """Without `counts`, only for the triggers that a response which was written late can set off."""
    desk = visit.desk
    trigger = _due(session, desk.settings, desk.now, counts=counts)
    if not trigger:
        return False
    is_urgent = trigger in ("threshold", "quota")
    session.threshold_reached |= trigger == "threshold"
    session.quota_reached |= trigger == "quota"
    if is_urgent:
        welcomes.ensure_task(desk, session)
    made = checkpoints.automatic(desk, session, trigger, always=True)
    checkpoints.restart_counts(desk, session)
    if made and (task := desk.store.task(session.task)):
        is_welcome = task.unnoted and abs(desk.now - session.asked_at) >= _SECONDS_BETWEEN_REQUESTS
        session.wants_notes |= is_urgent or is_welcome
    return made
