"""`decline`: open the gate for this session alone. The task stays as it is."""

from __future__ import annotations

from baton.errors import Refusal
from baton.tracking import gates, tasks
from baton.tracking.desk import Desk
from baton.verbs.call import SUBAGENT, Answer, Call


def run(desk: Desk, call: Call) -> Answer:
    if call.caller == SUBAGENT:
        raise Refusal("A subagent cannot decline a task. Report to the agent that started you instead.")
    with desk:
        session = desk.session(call.session)
        if session is None:
            raise Refusal("Only a session is offered a task. In the host, type /baton:decline.")
        task = desk.store.task(session.offer)
        gates.open_gate(session)
        if task is None:
            return Answer("No task was waiting for this session's answer. Carry on.")
        tasks.log_move(desk, task, call.author(session), "declined")
        return Answer(f"Declined {task.topic}; it stays as it is. You may write, and your work is a task of its own.")
