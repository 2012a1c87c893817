"""The user sent a prompt. It is not in the transcript yet."""

from __future__ import annotations

from baton.brief import wording
from baton.lifecycle import safe_points, welcomes
from baton.lifecycle.visit import Visit
from baton.observe import prompts, sentences
from baton.task.model import Task
from baton.task.session import OFFERED, PASSED, TAKEN, Session
from baton.text import without_relay_part
from baton.tracking import checkpoints, choosing, ownership, pictures, recovery
from baton.tracking.desk import Desk


def prompt(visit: Visit) -> None:
    desk, text = visit.desk, without_relay_part(visit.event.text)
    visit.prepare()
    continues = prompts.asks_to_continue(text)
    with desk:
        session = visit.caught_up()
        wants_a_task = (continues and not session.worked) or choosing.named_in(desk, text) is not None
        needs_tree = not session.task and session.tree is None
    if wants_a_task:
        recovery.recover(desk, but=visit.key)
    tree = desk.tree() if needs_tree else None
    with desk:
        session = visit.session()
        session.tree = session.tree or tree
        if session.heir_of and text:
            _settle_inheritance(desk, session, text, continues)
        if task := _task_asked_for(desk, session, text, continues):
            _hand_over(visit, session, task, continues)
        welcomes.give(visit, session)
        welcomes.tell_of_takeover(visit, session)
        if not session.cursor.running:
            safe_points.checkpoint_if_due(visit, session, counts=False)
        if session.cursor.turn != "open" and not _has_unsaved_work(desk, session):
            session.checkpoint_at = desk.now  # time away from the keyboard is not work
        session.cursor.turn, session.cursor.turn_time = "open", desk.now
        visit.deliver(session)


def _has_unsaved_work(desk: Desk, session: Session) -> bool:
    task = desk.store.task(session.task)
    return task is not None and task.fresh


def _settle_inheritance(desk: Desk, session: Session, text: str, continues: bool) -> None:
    """People clear both to go on with a clean context and to turn to something else. The first prompt tells."""
    last, session.heir_of = desk.session(session.heir_of), ""
    if continues and (cleared := desk.store.task(session.cleared)) and last and last.task == cleared.id:
        ownership.inherit(desk, session, cleared)
        session.welcome = "clear"
    elif last and (task := desk.store.task(session.task)) and prompts.stands_apart(text, _known_terms(desk, task)):
        checkpoints.automatic(desk, session, "end")
        ownership.bind(last, task)
        session.task, session.worked, session.must_show = 0, False, False


def _known_terms(desk: Desk, task: Task) -> set[str]:
    digest = desk.store.digest(task)
    texts = [*digest.files, *digest.runs, *digest.todos, digest.plan, *(item.text for item in task.items[-50:])]
    quoted = {term for quote in (*digest.quotes, *digest.statements) for term in quote.terms.split()}
    return quoted.union(sentences.terms(" ".join(texts).replace(".", " ")), sentences.terms(" ".join(digest.files)))


def _task_asked_for(desk: Desk, session: Session, text: str, continues: bool) -> Task | None:
    task = choosing.named_in(desk, text)
    if task is None and not session.worked and not session.is_waiting:
        offer = desk.store.task(session.offer)
        if offer and offer.in_review and ("review" in text.lower() or "审" in text):
            return offer
        task = choosing.to_continue(desk, session, text) if continues else None
    return task if task and task.id != session.task else None


def _hand_over(visit: Visit, session: Session, task: Task, continues: bool) -> None:
    desk = visit.desk
    if session.offer == task.id and session.gate == TAKEN:
        return
    if continues or (task.in_review and not session.task):
        foot = ownership.ask_to_continue(desk, session, task)
    else:
        recovery.settle(desk, task)
        foot = wording.if_continuing(task)
        if not session.is_waiting and session.offer != task.id and not session.worked:
            session.offer, session.gate = task.id, PASSED if ownership.is_guarded(task) else OFFERED
    if session.briefed.get(str(task.id)) != task.revision:
        session.welcome = "" if session.welcome == "new" else session.welcome
        visit.tell_model(pictures.brief_for(desk, session, task, foot))
        visit.tell_user(wording.briefed(task))
    elif session.is_waiting:
        visit.tell_model(f"[Baton] The user means {task.topic}, whose brief you have. {foot}")
