"""How a task begins, and takes in observations."""

from __future__ import annotations

from baton import home
from baton.brief import wording
from baton.observe.observation import Observation
from baton.record import Any
from baton.task.items import Author
from baton.task.model import Task
from baton.task.session import Session
from baton.tracking import mirrors, topics
from baton.tracking.desk import Desk

_UNREMARKABLE = ("context", "compaction", "turn", "finished", "move")


def create(desk: Desk, topic: str, owner: Author | None, root: str = "") -> Task:
    task = Task(topics.free_topic(desk, topic), project=desk.checkout.project, worktree=root or desk.checkout.root)
    task.owner, task.branch, task.leg_started, task.active_at = (owner, desk.checkout.branch, desk.now, desk.now)
    return desk.store.add_task(task)


def begin(desk: Desk, session: Session, topic: str = "task") -> Task:
    """A task of the session's own, with all that the session did before it had one."""
    task = create(desk, topic, session.author, session.root)
    task.founder, task.attended, task.active_at = session.key, session.attended, 0.0
    task.branch = session.tree.branch if session.tree else task.branch
    desk.store.digest(task).tree, session.tree = session.tree, None
    session.task, session.worked = task.id, True
    adopt(desk, task, desk.store.take_loose_observations(session))
    return task


def begin_if_due(desk: Desk, session: Session, observations: list[Observation]) -> Task | None:
    from baton.observe import fold

    edits = [each.text for each in observations if each.kind == "edit"]
    offer = desk.store.task(session.offer)
    if offer and session.is_waiting and edits and desk.settings.gate != "off":
        session.news.append(wording.slipped(edits, None))
        log_move(desk, offer, session.author, "slipped", paths=edits)
    elif session.is_waiting and edits:
        session.gate, session.offer = "", 0
    may_begin = not session.is_waiting and not session.reviewing
    return begin(desk, session) if may_begin and any(map(fold.is_work, observations)) else None


def adopt(desk: Desk, task: Task, observations: list[Observation]) -> None:
    desk.store.archive(task.id, observations)
    absorb(desk, task, observations)


def absorb(desk: Desk, task: Task, observations: list[Observation]) -> None:
    if not observations:
        return
    from baton.observe import fold

    digest = desk.store.digest(task)
    fold.fold(digest, observations)
    for each in observations:
        if each.kind == "edit" and task.stage == "claimed" and each.time >= task.leg_started:
            log_move(desk, task, task.owner or Author(), "first_write", after=each.time - task.leg_started)
            task.stage = "active"
        # After a pass, the giver's goodbye changes nothing.
        if each.kind in _UNREMARKABLE or task.stage == "done" or (task.stage == "handed-off" and each.kind != "edit"):
            continue
        if task.stage in ("paused", "handed-off"):
            task.stage = "active" if fold.is_work(each) else task.stage
        if not task.active_at:
            task.leg_started = each.time
        task.fresh, task.active_at = True, max(task.active_at, each.time)
        task.unnoted |= each.kind in ("edit", "check") or fold.is_for_the_agent(each)
    if any(each.kind in ("words", "plan", "edit", "rewound") for each in observations):
        topics.improve_name(desk, task)


def remove(desk: Desk, task: Task) -> None:
    home.remove(mirrors.copy_file(task))
    desk.noted.pop(task.id, None)
    desk.store.remove_task(task)


def log_move(desk: Desk, task: Task, author: Author, move: str, **detail: Any) -> None:
    """An entry for `audit`."""
    detail |= {"revision": task.revision, "author": author}
    desk.store.archive(task.id, [Observation("move", move, detail, desk.now)])
