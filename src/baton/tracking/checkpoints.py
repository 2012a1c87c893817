"""Makes checkpoints, and looks at the checkout for what a transcript cannot tell."""

from __future__ import annotations

from baton import live
from baton.brief import wording
from baton.observe import checkout, tree
from baton.observe.digest import Digest
from baton.observe.observation import Observation
from baton.task import paths
from baton.task.items import Author
from baton.task.model import Checkpoint, Task
from baton.task.session import ASKED, Session
from baton.tracking import catchup, tasks
from baton.tracking.desk import Desk

# File times come from a coarser clock than a transcript's.
_CLOCK_SLACK = 0.005


def look(desk: Desk, session: Session, task: Task, *, until: float = 0.0) -> None:
    """Compare the checkout with how the task last saw it.

    `until` is when a session that has gone was last active. What changed after that is not its doing,
    and is left for its successor to see as drift.
    """
    digest = desk.store.digest(task)
    new = desk.tree(session.root, digest.tree)
    old = digest.tree or tree.Tree(new.head, new.branch, new.is_git) if new else None
    changes = tree.changes(desk.git, session.root, old, new) if old and new else None
    if not old or not new or changes is None:
        for run in digest.runs.values():
            run.stale = True
        digest.tree = new or digest.tree
        return
    moments = {path: tree.changed_at(session.root, path) for path in changes}
    moments = {path: moment for path, moment in moments.items() if not until or moment <= until}
    # With no earlier tree, the last commit is all that tells of changes which are no longer dirty.
    committed_at = 0.0 if digest.tree or not digest.runs else tree.committed_at(desk.git, session.root)
    _age_runs(digest, max([committed_at, *moments.values()]))
    _claim_shell_writes(desk, session, digest, moments)
    _report_slips(desk, session, task, list(moments) if digest.tree else [])
    digest.looked_at, session.cursor.acted = desk.now, False
    if until:
        digest.tree, digest.drift_since = old.copy(), until
        if checkout.locate(session.root).switched_at <= until:
            task.branch = digest.tree.branch = new.branch
        digest.tree.dirty.update({path: changes[path][1] for path in moments})
        digest.tree.dirty = {path: was for path, was in digest.tree.dirty.items() if was != tree.AS_COMMITTED}
        digest.tree.stamps = {path: stamp for path, stamp in old.stamps.items() if path not in moments}
    else:
        digest.tree, digest.drift_since, task.branch = new.copy(), 0.0, new.branch


def needs_a_look(desk: Desk, session: Session, task: Task) -> bool:
    """A turn that only talked or read leaves nothing for git to tell."""
    digest = desk.store.digest(task)
    edited = max(digest.files.values(), default=0.0) > digest.looked_at
    return edited or session.cursor.acted


def _age_runs(digest: Digest, last_change: float) -> None:
    for run in digest.runs.values():
        run.stale |= bool(last_change) and (run.looked or last_change > run.time + _CLOCK_SLACK)
        run.looked = True
    digest.changed_at = max(digest.changed_at, last_change - _CLOCK_SLACK)


def _claim_shell_writes(desk: Desk, session: Session, digest: Digest, moments: dict[str, float]) -> None:
    """A script or a formatter changes files that its command does not name."""
    spans, session.cursor.spans = session.cursor.spans, []
    written = [p for p, at in moments.items() if p not in digest.files and any(a <= at <= b for a, b in spans)]
    if written:
        from baton.observe.redact import redact

        found = [Observation("edit", redact(path), {"found": True}, moments[path]) for path in written[:200]]
        catchup.record(desk, session, found)


def _report_slips(desk: Desk, session: Session, task: Task, changed: list[str]) -> None:
    for item in task.current("no_go") if changed else ():
        patterns = paths.named_in(item.text)
        if slipped := [path for path in changed if any(paths.covers(each, path) for each in patterns)]:
            session.news.append(wording.slipped(slipped, item))
            tasks.log_move(desk, task, session.author, "slipped", paths=slipped[:20], item=item.id)


def commit(desk: Desk, task: Task, trigger: str, author: Author, session: Session | None = None) -> None:
    """Raise the revision. `session` is the owner's, if it made this checkpoint."""
    digest, last = desk.store.digest(task), desk.store.checkpoints(task, since=task.revision)
    task.revision, task.fresh = task.revision + 1, False
    task.active_at = task.active_at or desk.now
    checkpoint = Checkpoint(task.revision, trigger, desk.now, author, task.state, branch=task.branch)
    checkpoint.commit = digest.tree.head if digest.tree else ""
    checkpoint.files = [path for path, at in digest.files.items() if not last or at > last[-1].time][-200:]
    checkpoint.unfinished, checkpoint.background = (list(digest.unfinished.values()), list(digest.background.values()))
    if session:
        checkpoint.context_tokens, checkpoint.context_limit = session.cursor.tokens, session.context_limit
        task.owner, session.briefed[str(task.id)] = session.author, task.revision
        restart_counts(desk, session)
    desk.store.add_checkpoint(task, checkpoint)
    if any(task.revision in (item.revision, item.closed_revision) for item in task.items):
        desk.noted[task.id] = task


def restart_counts(desk: Desk, session: Session) -> None:
    session.turns, session.checkpoint_at = 0, desk.now
    session.checkpoint_step = live.steps(session.key).count


def automatic(desk: Desk, session: Session, trigger: str, *, always: bool = False, until: float = 0.0) -> bool:
    """A checkpoint of the session's task, if anything is new. Returns whether one was made."""
    task = desk.store.task(session.task)
    if task is None:
        return False
    if task.fresh or needs_a_look(desk, session, task):
        look(desk, session, task, until=until)
    if not task.fresh and (task.stage == "handed-off" or not always):
        return False
    commit(desk, task, trigger, session.author, session)
    return True


def end(desk: Desk, session: Session, trigger: str, *, until: float = 0.0) -> None:
    """The session is over: nothing can wait for a safe point now."""
    catchup.catch_up(desk, session)
    if catchup.is_behind(session):
        return  # it stays open, so the next session goes on reading
    catchup.give_up_on_running_calls(desk, session, subagents=True)
    session.ended = True
    if task := desk.store.task(session.task):
        task.ending = session.cursor.turn.replace("open", "cut")
        task.stage = "paused" if task.stage in ("active", "claimed") else task.stage
        automatic(desk, session, trigger, until=until)
    elif session.gate == ASKED and (offer := desk.store.task(session.offer)):
        # Cut off before it accepted: what the user told it belongs to the task that they meant.
        loose = desk.store.take_loose_observations(session)
        stage, active_at = offer.stage, offer.active_at
        tasks.adopt(desk, offer, [each for each in loose if each.kind in ("words", "rewound")])
        desk.store.archive(0, [each for each in loose if each.kind not in ("words", "rewound")])
        offer.stage, offer.active_at = stage, active_at
