"""Who is given which brief: the table in `docs/concepts.md`."""

from __future__ import annotations

import os

from baton.brief import compose, facts, wording
from baton.lifecycle.visit import Visit
from baton.task import offers
from baton.task.model import Task
from baton.task.session import OFFERED, PASSED, STRICT, TAKEN, Session
from baton.tracking import checkpoints, gates, looks, ownership, pictures, recovery, tasks
from baton.tracking.desk import Desk

_MOST_CANDIDATES = 8


def give(visit: Visit, session: Session) -> None:
    """What the way that the session began has earned it, once an event comes that reaches the model."""
    if not session.welcome or not visit.event.listens or visit.event.agent:
        return
    cause, session.welcome = session.welcome, ""
    if cause in ("compact", "clear"):
        _own_task(visit, session, cause)
    elif cause == "resume" or session.worked:
        _what_changed(visit, session)
    elif cause == "new":
        _offer(visit, session)
        _tell_of_shared_files(visit, session)


def _tell_of_shared_files(visit: Visit, session: Session) -> None:
    if session.attended and os.path.isdir(os.path.join(visit.desk.checkout.root, ".baton", "handoffs")):
        from baton.tracking import sharing

        if notice := sharing.notice(sharing.waiting(visit.desk)):
            visit.tell_user(f"Baton: {notice}")
            visit.tell_model(f"[Baton] {notice} Run that only if the user asks for it.")


def _own_task(visit: Visit, session: Session, cause: str) -> None:
    desk = visit.desk
    if cause == "compact":
        ensure_task(desk, session)
        session.briefed = {key: revision for key, revision in session.briefed.items() if key == str(session.task)}
    if session.is_waiting and not session.task and (task := desk.store.task(session.offer)):
        visit.tell_model(pictures.brief_for(desk, session, task, ownership.ask_to_continue(desk, session, task)))
    elif task := desk.store.task(session.task):
        if cause == "compact":
            checkpoints.automatic(desk, session, "compact")
        visit.tell_model(pictures.brief_for(desk, session, task, ""))
        visit.tell_user(wording.briefed(task))
    elif cause == "clear" and (task := desk.store.task(session.cleared)):
        if offers.is_settled(task, desk.store.digest(task), desk.tree):
            visit.tell_model(wording.one_task(compose.one_liner(task, desk.now)))
        else:
            session.offer = task.id
            visit.tell_model(pictures.brief_for(desk, session, task, wording.if_continuing(task)))
            visit.tell_user(wording.offered(task))


def ensure_task(desk: Desk, session: Session) -> None:
    """A context that fills up is worth keeping, even if no prompt in it looked like a request."""
    if not session.task and not session.worked and not session.is_waiting and not session.reviewing:
        task = tasks.begin(desk, session)
        if not desk.store.digest(task).messages and not desk.store.digest(task).plan:
            tasks.remove(desk, task)
            session.task, session.worked = 0, False


def _what_changed(visit: Visit, session: Session) -> None:
    desk = visit.desk
    if session.gate == TAKEN:
        tell_of_takeover(visit, session)
    elif task := desk.store.task(session.task):
        picture = pictures.of(desk, task)
        lines = [f"outcome unknown: {call[:200]}" for call in picture.digest.unfinished.values()]
        if drift := facts.drift(picture.drift):
            visit.tell_model(wording.meanwhile(task, drift + lines))
            looks.look(desk, session, task)


def tell_of_takeover(visit: Visit, session: Session) -> None:
    task = visit.desk.store.task(session.offer)
    if task and task.stage == "done" and session.gate == TAKEN:
        gates.open_gate(session)
        visit.tell_model(wording.meanwhile(task, [f"{task.owner} took it over and finished it."]))
    elif task and session.gate == TAKEN and session.told_of_loss != task.revision:
        visit.tell_model(ownership.news_of_takeover(visit.desk, session, task))
        visit.tell_user(f"Baton: {task.owner} has taken over {task.topic}.")


def _candidates(desk: Desk) -> list[Task]:
    place, found = desk.checkout, []
    for passed in (True, False):
        unsettled = 0
        for task in desk.store.open_tasks_at(place.root, place.branch, _MOST_CANDIDATES, passed=passed):
            if unsettled > offers.OTHERS or not offers.is_recent(task, desk.now):
                break
            digest = desk.store.digest(task)
            if (recovery.holder(desk, task) and not task.in_review) or offers.is_a_passing_question(task, digest):
                continue
            if not offers.is_settled(task, digest, desk.tree):
                found.append(task)
                unsettled += 1
    return sorted(found, key=lambda task: -task.active_at)


def _offer(visit: Visit, session: Session) -> None:
    desk = visit.desk
    candidates = _candidates(desk)
    with_work = [task for task in candidates if not offers.is_an_answered_question(task, desk.store.digest(task))]
    chosen = offers.choose(with_work or candidates, session.host)
    if not session.attended:
        for task in [chosen] if chosen else candidates[:1]:
            visit.tell_model(wording.one_task(compose.one_liner(task, desk.now)))
        return
    others = [task for task in candidates if task is not chosen][: offers.OTHERS]
    for task in filter(None, (chosen, *others)):
        recovery.settle(desk, task)
    if chosen:
        guarded = gates.is_guarded(chosen)
        session.offer = chosen.id
        session.gate = STRICT if desk.settings.gate == "strict" else PASSED if guarded else OFFERED
        foot = wording.must_accept(chosen) if session.gate == STRICT else wording.if_continuing(chosen)
        visit.tell_model(pictures.brief_for(desk, session, chosen, foot, beside=_lines(desk, others)))
        visit.tell_user(wording.offered(chosen))
    elif others:
        visit.tell_model(_lines(desk, others))
        visit.tell_user(wording.listed([task.topic for task in others]))


def _lines(desk: Desk, others: list[Task]) -> str:
    return wording.other_tasks([compose.one_liner(task, desk.now) for task in others]) if others else ""
