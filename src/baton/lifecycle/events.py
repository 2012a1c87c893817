"""Sends an event to what handles it, and adds what the model and the user are still owed."""

from __future__ import annotations

import os

from baton import settings
from baton.brief import wording
from baton.hosts.base import Event, Host, Reply
from baton.lifecycle import faults
from baton.lifecycle.visit import Visit
from baton.observe import checkout
from baton.tracking.desk import Desk

# Each event's module and function.
_HANDLERS = {
    "session_start": ("arrivals", "start"),
    "prompt": ("prompting", "prompt"),
    "slash_command": ("calls", "slash_command"),
    "pre_tool": ("calls", "pre_tool"),
    "step": ("safe_points", "step"),
    "stop": ("safe_points", "stop"),
    "pre_compact": ("compaction", "before"),
    "post_compact": ("compaction", "after"),
    "subagent_start": ("subagents", "start"),
    "subagent_stop": ("subagents", "stop"),
    "session_end": ("arrivals", "end"),
}
# Closing the database syncs it to disk, which takes as long as the rest of a hook's work. Notes are worth that.
# All else can be read from the transcript again, so the process exits with the database open.
_left_open: list[Desk] = []
_SECONDS = 6.0
_SECONDS_AT_THE_END = 0.9  # hosts kill these hooks after 1 to 1.5 s


def handle(host: Host, event: Event) -> Reply:
    event.cwd = event.cwd or os.getcwd()
    if not settings.load(checkout.locate(event.cwd).root)[0].enabled and event.command != "config":
        return Reply()
    hurried = event.kind == "session_end" or event.cause == "interrupted"
    desk = Desk(event.cwd, seconds=_SECONDS_AT_THE_END if hurried else _SECONDS)
    visit, (module, function) = Visit(host, event, desk), _HANDLERS[event.kind]
    if event.kind == "pre_tool" and "baton" not in event.command:
        module, function = "gate", "check"  # spares a held write the verbs' imports
    getattr(__import__(f"baton.lifecycle.{module}", fromlist=[function]), function)(visit)
    troubles = {"settings": " ".join(desk.problems[:3])}
    troubles["git"] = {"slow": wording.SLOW_GIT, "missing": wording.NO_GIT}.get(desk.git.trouble, "")
    for subject, trouble in troubles.items():
        if trouble and faults.is_first_telling(event, subject):
            visit.tell_user(f"Baton: {trouble}")
    visit.tell_user(faults.untold(event))
    if not desk.has_taken_notes:
        _left_open.append(desk)
    return visit.reply
