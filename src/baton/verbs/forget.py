"""`forget`: erase a task, so that nothing of it is left in the state folder."""

from __future__ import annotations

import os
import sys

from baton import home, hosts
from baton.errors import Refusal, WrongCall
from baton.store import space
from baton.task.model import Task
from baton.text import count
from baton.tracking import catchup, erasing, sharing
from baton.tracking.desk import Desk
from baton.verbs.call import COMMAND_LINE, Answer, Call, named_task

BUSY = "Another process is using the store, so its files may still hold deleted text. `baton gc` wipes them."


def run(desk: Desk, call: Call) -> Answer:
    names = [*call.words, *filter(None, [call.options.get("task")])]
    if len(names) != 1 or "@" in names[0]:
        raise WrongCall("Name one task to erase, with no revision, such as `baton forget retry-queue`.")
    with desk:
        task = named_task(desk, names[0])
        extent, keys = _extent(desk, task), [session.key for session in erasing.sessions_of(desk, task)]
    if not call.options.get("yes"):
        _confirm(call, task, extent)
    for key in keys:
        catchup.drain(desk, key)
    with desk:
        task = _caught_up(desk, task, keys)
        erasing.erase(desk, task)
    lines = [f"Erased {task.topic}: {extent}.", *([] if space.wipe(desk.store) else [BUSY])]
    if os.path.lexists(os.path.join(desk.checkout.root, copy := sharing.name_of(task.topic))):
        lines.append(f"{copy} is still in the repository, and perhaps in its history: `git rm` it.")
    lines += [f"{folder} is an old, damaged store and may hold it too: delete it." for folder in _old_stores()]
    lines += ["The hosts' own transcripts are not touched."] * bool(keys)
    return Answer("\n".join(lines), exit_code=int(BUSY in lines))


def _old_stores() -> list[str]:
    return [home.path(name) for name in os.listdir(home.folder()) if name.startswith("damaged-")]


def _extent(desk: Desk, task: Task) -> str:
    amounts = [count(len(task.items), "note")]
    for table in ("checkpoints", "observations", "lessons"):
        [(rows,)] = desk.store.read(f"SELECT count(*) FROM {table} WHERE task = ?", task.id)
        amounts += [count(rows, table[:-1])] if rows else []
    return ", ".join(amounts)


def _confirm(call: Call, task: Task, extent: str) -> None:
    what = f"This erases {task.topic} ({task.state}) for good: {extent}."
    if call.caller != COMMAND_LINE or not (sys.stdin and sys.stdin.isatty()):
        again = f"{'baton ' if call.caller == COMMAND_LINE else '/baton:'}forget {task.topic} --yes"
        raise Refusal(f"{what} Nothing was erased. To go ahead: {again}")
    print(f"{what} Erase it? [y/N] ", end="", file=sys.stderr, flush=True)
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise Refusal("Nothing was erased.")


def _caught_up(desk: Desk, task: Task, keys: list[str]) -> Task:
    """What its transcripts still hold is read now, or it would come back later as a new task."""
    for session in filter(None, map(desk.session, keys)):
        catchup.catch_up(desk, session)
        if catchup.is_behind(session):
            raise Refusal("A long transcript of this task is still being read. Nothing was erased: try again.")
        if session.task == task.id:
            for transcript in hosts.get(session.host).subagent_transcripts(session.transcript):
                catchup.catch_up_subagent(desk, session, transcript)
    return desk.store.task(task.id) or named_task(desk, task.topic)
