"""Gathers what a brief is made from."""

from __future__ import annotations

from baton.brief.picture import Picture
from baton.observe import checkout, drift
from baton.task.model import Task
from baton.task.session import Session
from baton.tracking import catchup, looks, recovery, tasks
from baton.tracking.desk import Desk

_MOST_LESSONS = 3


def of(desk: Desk, task: Task) -> Picture:
    digest, owner = desk.store.digest(task), desk.owner_of(task)
    if owner and desk.store.writable and looks.needs_a_look(desk, owner, task):
        looks.look(desk, owner, task, until=recovery.last_active(owner))  # or its own work would be drift
    tree = desk.tree(earlier=digest.tree)
    picture = Picture(task, digest, desk.now, drift.measure(desk.git, desk.checkout.root, digest, tree))
    dirty = list(tree.dirty) if tree and tree.is_git else []
    picture.uncommitted = [path for path in dirty if path in digest.files]
    told = {*digest.files, *picture.drift.changed, *picture.drift.missing, *sum(picture.drift.moved, [])}  # noqa: RUF017
    if owner:  # a host may report a step before it has written the result down
        told.update(checkout.relative(subject, owner.root) for _, subject, *_ in owner.cursor.running.values())
    picture.others = [path for path in dirty if path not in told]
    picture.lessons = _lessons(desk, task)
    picture.behind = owner is not None and catchup.is_behind(owner)
    return picture


def _lessons(desk: Desk, task: Task) -> list[str]:
    """Those that share enough words with what the task is about."""
    own = {item.text for item in task.items if item.field == "lesson"}
    lessons = [lesson.text for lesson in desk.store.lessons(task.project) if lesson.text not in own]
    if not lessons:
        return []
    from baton.observe.sentences import terms

    digest = desk.store.digest(task)
    core = set(terms(" ".join([task.topic, task.headline, *(i.text for i in task.current("next", "scope"))])))
    wider = {term for quote in digest.quotes[-20:] for term in quote.terms.split()}
    noted = [item.text for item in task.current("open", "decision", "status")[-20:]]
    wider.update(terms(" ".join([*noted, *list(digest.files)[-30:], *digest.runs]).replace(".", " ")))
    scores = {text: sum(2 if term in core else term in wider for term in terms(text)) for text in lessons}
    return sorted((text for text in lessons if scores[text] >= 2), key=lambda t: -scores[t])[:_MOST_LESSONS]


def brief_for(desk: Desk, session: Session | None, task: Task, foot: str, *, beside: str = "") -> str:
    """`beside` follows the brief, and shares its budget."""
    from baton.brief import compose
    from baton.brief.tokens import estimate

    brief = compose.brief(
        of(desk, task), desk.settings.budget - estimate(beside), foot, spare_bytes=len(beside.encode())
    )
    if session:
        session.briefed[str(task.id)] = task.revision
        if task.id == session.task:
            session.must_show = not brief.whole_head
        else:
            session.unread_limits = 0 if brief.whole_head else task.id
        tasks.log_move(desk, task, session.author, "briefed", tokens=estimate(brief.text))
    return f"{brief.text}\n{beside}".strip()
