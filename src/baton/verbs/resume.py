"""`resume`: a task's brief and drift. In a session, it arms the gate."""

from __future__ import annotations

from baton.brief import wording
from baton.errors import Refusal
from baton.task.model import Task, slug
from baton.text import one_line
from baton.tracking import choosing, ownership, pictures, recovery
from baton.tracking.desk import Desk
from baton.verbs import status
from baton.verbs.call import SUBAGENT, Answer, Call, task_meant


def run(desk: Desk, call: Call) -> Answer:
    desk.tree()
    with desk:
        session = desk.session(call.session) if call.caller != SUBAGENT else None
        task = _wanted(desk, call)
        if session and session.task != task.id:
            foot = ownership.ask_to_continue(desk, session, task)
        elif session or call.caller == SUBAGENT:
            foot = ""
        else:
            recovery.settle(desk, task)
            foot = wording.must_accept(task)
        brief = pictures.brief_for(desk, session, task, foot)
        data = {**status.summary(task), "brief": brief, "drift": pictures.of(desk, task).drift}
        if call.session and call.by_person:
            return Answer(wording.briefed(task), data, for_model=f"The user asks you to continue this task.\n{brief}")
        return Answer(brief, data)


def _wanted(desk: Desk, call: Call) -> Task:
    words, session = " ".join(call.words), desk.session(call.session)
    if not words:
        chosen = choosing.to_continue(desk, session, "") if session and "task" not in call.options else None
        return chosen or task_meant(desk, call, done=False)
    task = desk.store.task_named(desk.checkout.project, slug(words.partition("@")[0]))
    if task := task or choosing.by_words(desk, words):
        return task
    raise Refusal(f'No task of this project matches "{one_line(words, 80)}". `baton list` shows them.')
