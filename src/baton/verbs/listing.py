"""`list`: this project's tasks."""

from __future__ import annotations

from baton.text import age, one_line
from baton.tracking import sharing
from baton.tracking.desk import Desk
from baton.verbs import status
from baton.verbs.call import Answer, Call, number


def run(desk: Desk, call: Call) -> Answer:
    most = number(call.options.get("limit", "50"), "`--limit`")
    with desk:
        found = desk.store.task_headers(desk.checkout.project, most + 1 if most else -1)
        notice = sharing.notice(sharing.waiting(desk))
    tasks = found[: most or None]
    rows = [
        [t.version, t.state, (t.owner and t.owner.host) or "-", age(desk.now - t.active_at), one_line(t.headline, 40)]
        for t in tasks
    ]
    more = "There are older ones: `--limit 0` lists all." * (len(found) > len(tasks))
    table = [["task", "state", "owner", "active", "mission"], *rows] if rows else []
    text = f"{more if rows else 'This project has no task yet.'}\n{notice}".strip()
    return Answer(text, [status.summary(t) for t in tasks], table)
