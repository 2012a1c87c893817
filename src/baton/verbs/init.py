"""`init`: the project chooses to keep its hand-offs in the repository."""

from __future__ import annotations

from baton.tracking import sharing
from baton.tracking.desk import Desk
from baton.verbs import config
from baton.verbs.call import Answer, Call


def run(desk: Desk, call: Call) -> Answer:
    root = desk.checkout.root
    changed, remarks = config.change(root, "share", True, in_project=True)
    lines = [
        f"Wrote {config.PROJECT_FILE}; commit it." if changed else f"{config.PROJECT_FILE} already says to share.",
        f"`save`, `pass` and `done` now refresh {sharing.name_of('TOPIC')}, which you commit for colleagues.",
        "The user's own words go in too, as you have set `share_words`."
        if desk.settings.share_words
        else "Notes go in; what you type to the agent stays out.",
        *remarks,
    ]
    if not desk.checkout.is_git:
        lines.append("This folder is not a git repository, so nothing carries the files yet.")
    elif desk.git.run(root, "check-ignore", "--", sharing.name_of("task"), config.PROJECT_FILE):
        lines.append("git ignores these files. Take `.baton` out of .gitignore, or nobody will get them.")
    with desk:
        return Answer("\n".join([*lines, sharing.notice(sharing.waiting(desk))]).strip())
