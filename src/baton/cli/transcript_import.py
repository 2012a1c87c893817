"""Makes a session's transcript the record of a task, so that work from before Baton can be continued."""

from __future__ import annotations

import re
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from baton import fastjson
from baton.errors import Refusal
from baton.hosts.base import Host
from baton.observe.follow import follow
from baton.observe.observation import Cursor, Observation
from baton.observe.observer import Observer
from baton.store import sources
from baton.task.model import Task
from baton.tracking import imports, tasks, topics
from baton.tracking.desk import Desk

_CHUNK = 1 << 20  # read in one transaction, so that hooks can go between
_LONG = 2 << 20
_NAMING = (re.compile(rb'[iI]d": ?"[^"]+"'), re.compile(rb"\d{4}-\d\d-\d\dT[\d:.]+"))
_SHOWN = {"words": "message", "edit": "edit", "check": "check"}


@dataclass
class Read:
    task: Task
    is_new: bool
    kinds: Counter[str] = field(default_factory=Counter)

    @property
    def amounts(self) -> dict[str, int]:
        return {noun: self.kinds[kind] for kind, noun in _SHOWN.items()}


def take_in(desk: Desk, host: Host, path: Path, topic: str) -> Read:
    """Goes on from where an earlier import of the same session ended, wherever its file is now."""
    mark = _mark(path)
    desk.tree()
    with desk:
        if followed := _followed(desk, path, topic):
            return Read(followed, is_new=False)
        read = Read(*_task(desk, mark, topic))
        kept = sources.of(desk.store, read.task).get(mark, {})
        cursor = Cursor.from_json(kept.get("cursor", {}))
        sources.remember(desk.store, read.task, mark, kept)
    with _progress(path) as advance_to:
        while _read_on(desk, host, path, read, mark):
            advance_to(_cursor(desk, read.task, mark).offset)
    with desk:
        _finish(desk, read, mark, was_at=cursor.offset)
    return read


def _mark(path: Path) -> str:
    """A session is known by how its file starts, up to its first id and time. That stays as the file grows."""
    with path.open("rb") as stream:
        start = stream.read(_CHUNK)
    ends = [found.end() for pattern in _NAMING if (found := pattern.search(start))]
    start = start[: max(ends)] if ends else start.partition(b"\n")[0]
    return f"transcript-{zlib.crc32(start):08x}{zlib.adler32(start):08x}"


def _followed(desk: Desk, path: Path, topic: str) -> Task | None:
    """The task of a session that Baton's hooks have followed."""
    query = "SELECT key FROM sessions WHERE project = ? AND instr(data, ?)"
    spelled = f'"transcript":{fastjson.dump(str(path.absolute()))}'
    for (key,) in desk.store.read(query, desk.checkout.project, spelled):
        rows = desk.store.read("SELECT max(task) FROM observations WHERE session = ?", key)
        if (task := desk.store.task(rows[0][0])) and topic in ("", task.topic):
            return task
    return None


def _task(desk: Desk, mark: str, topic: str) -> tuple[Task, bool]:
    holders = [] if topic else sources.holders(desk.store, desk.checkout.project, mark)
    if holders and (task := desk.store.task(holders[0])):
        return task, False
    task, is_new = imports.task_for(desk, topic or topics.free_topic(desk, "task"))
    task.named = bool(topic)
    return task, is_new


def _cursor(desk: Desk, task: Task, mark: str) -> Cursor:
    return Cursor.from_json(sources.of(desk.store, task)[mark].get("cursor", {}))


def _reloaded(desk: Desk, read: Read) -> Task:
    if (task := desk.store.task(read.task.id)) is None:
        raise Refusal(f"{read.task.topic} was erased meanwhile. Import the transcript again.")
    read.task = task
    return task


def _read_on(desk: Desk, host: Host, path: Path, read: Read, mark: str) -> bool:
    """One chunk; the place moves in the same transaction as its rows. False at the end."""
    with desk:
        cursor = _cursor(desk, _reloaded(desk, read), mark)
        offset = cursor.offset
        is_here = f"{cursor.root}/".startswith(f"{desk.checkout.root}/")
        root = desk.checkout.root if is_here or _begins_here(desk, host, path, cursor) else ""
        _keep(desk, read, mark, cursor, follow(host, str(path), cursor, root, most_bytes=_CHUNK))
    return cursor.offset != offset


def _begins_here(desk: Desk, host: Host, path: Path, cursor: Cursor) -> bool:
    """A session that ran in a subfolder of this repository has its paths told from the top."""
    if cursor.offset:
        return False
    trial = Cursor()
    follow(host, str(path), trial, "", most_bytes=1 << 16)
    return f"{trial.root}/".startswith(f"{desk.checkout.root}/")


def _keep(desk: Desk, read: Read, mark: str, cursor: Cursor, found: list[Observation]) -> None:
    for each in found:
        if each.kind == "check":
            each.detail["stale"] = True  # nobody saw what has happened to the files since
    stage = read.task.stage
    tasks.adopt(desk, read.task, found)
    read.task.stage = "paused" if found and stage in ("done", "handed-off") else stage
    read.kinds.update(each.kind for each in found)
    sources.remember(desk.store, read.task, mark, {"cursor": cursor})


def _finish(desk: Desk, read: Read, mark: str, *, was_at: int) -> None:
    task = _reloaded(desk, read)
    cursor = _cursor(desk, task, mark)
    if cursor.offset == was_at and not task.fresh and not read.is_new:
        return
    cut_off = list(Observer(cursor, "").unfinished())
    _keep(desk, read, mark, cursor, cut_off)
    if not task.owner:
        task.ending = "cut" if cursor.turn == "open" and cut_off else cursor.turn.replace("open", "normal")
    task.worktree, task.branch = desk.checkout.root, desk.checkout.branch
    imports.conclude(desk, task)
    task.named = True


@contextmanager
def _progress(path: Path) -> Iterator[Callable[[int], None]]:
    size = path.stat().st_size
    if size < _LONG or not sys.stderr.isatty():
        yield lambda offset: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Reading", total=size)
        yield lambda offset: progress.update(bar, completed=offset)
