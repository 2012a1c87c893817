"""A task as it travels outside the store: in a Markdown copy, an export or an imported file."""

from __future__ import annotations

from baton.record import Record
from baton.task.items import Item


class Check(Record):
    """One shell call that ran a test, lint, type check or build."""

    command: str
    result: str  # passed, failed or unknown
    stale: bool = False
    detail: str = ""  # the runner's own summary, and the first failing tests
    time: float = 0.0


class Round(Record):
    """One owner's turn with the task."""

    agent: str  # such as "claude (claude-opus-5-6)", or "a person"
    first_revision: int = 0
    last_revision: int = 0
    time: float = 0.0
    summary: str = ""


class Handoff(Record):
    topic: str
    format: int = 1
    revision: int = 0
    state: str = ""
    last_move: str = ""
    last_agent: str = ""
    next_agent: str = ""
    owner: str = ""  # "host:session", or empty
    updated: float = 0.0
    branch: str = ""
    commit: str = ""
    items: list[Item] = []  # in the order they were added, closed ones too
    files: list[str] = []  # observed: changed by the task's own calls, relative to the repository
    uncommitted: list[str] = []
    checks: list[Check] = []  # observed: the latest run of each
    words: list[str] = []  # the user's, only where they asked for them
    rounds: list[Round] = []
