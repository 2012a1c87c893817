"""All that the report tells of one task."""

from __future__ import annotations

from dataclasses import dataclass

from baton import hosts
from baton.brief.picture import Picture
from baton.observe.observation import Observation
from baton.task import verification
from baton.task.audit import Audit
from baton.task.items import Item
from baton.task.model import Checkpoint, Task
from baton.tracking import pictures
from baton.tracking.desk import Desk
from baton.verbs import audit


@dataclass
class History:
    picture: Picture
    audit: Audit
    checkpoints: list[Checkpoint]
    meter: list[Observation]  # context sizes and compactions
    checks: list[Observation]

    @property
    def task(self) -> Task:
        return self.picture.task

    def status_of(self, verify: Item) -> str:
        picture = self.picture
        return verification.status(verify.text, picture.digest.runs, drifted=picture.drift.touches_content)

    def text_of(self, item: Item) -> str:
        """A `verify` note never shows its own claim, only what that comes to now."""
        if item.field != "verify":
            return item.text
        return f"{verification.split(item.text)[0]} — {self.status_of(item)}"


def gather(desk: Desk, task: Task) -> History:
    store = desk.store
    return History(
        pictures.of(desk, task),
        audit.of(desk, task),
        store.checkpoints(task),
        store.observations(task, "context", "compaction"),
        store.observations(task, "check"),
    )


def host_title(name: str) -> str:
    return hosts.get(name).title if name in hosts.names() else "A person" if name in ("", "person") else name


def host_colour(name: str) -> str:
    """A class of the style sheet."""
    return f"host{hosts.names().index(name) % 4}" if name in hosts.names() else "person"
