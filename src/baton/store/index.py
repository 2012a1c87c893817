"""The search index: a file beside the store that can be deleted at any time.

No hook writes it. It catches up from the store's row numbers when someone searches, and it holds only what
never changes: a row's terms. Topics, closings and removals are read from the store itself. A Python without
FTS5 keeps a plain table in a file of its own, so two copies of Baton never meet in one file.
"""

from __future__ import annotations

import os
import sqlite3
import time
import zlib

from baton import fastjson, home
from baton.store import terms
from baton.store.store import Store

ITEMS, WORDS = "items", "observations"
_PREFIX = "search-"
_FORMAT = 1  # of the terms; part of the file's name
_BATCH = 5000
_NEW_ROWS = {
    ITEMS: "SELECT row, project, task, items.data FROM items CROSS JOIN tasks ON tasks.id = task "
    "WHERE row > ? AND row <= ?",
    WORDS: "SELECT row, project, task, text FROM observations CROSS JOIN tasks ON tasks.id = task "
    "WHERE row > ? AND row <= ? AND kind = 'words'",
}


def has_fts5() -> bool:
    db = sqlite3.connect(":memory:")
    try:
        db.execute("CREATE VIRTUAL TABLE probe USING fts5(terms)")
    except sqlite3.OperationalError:
        return False
    finally:
        db.close()
    return True


def delete() -> None:
    for name in os.listdir(home.folder()):
        if name.startswith(_PREFIX):
            home.remove(home.path(name))


# A row's project and task are terms too. No word has a `§` in it.
def project_term(project: str) -> str:
    return f"§p{zlib.crc32(os.fsencode(project))}"


def task_term(task: int) -> str:
    return f"§t{task}"


class Index:
    def __init__(self, store: Store) -> None:
        self.store, self.fts = store, has_fts5()
        file = home.path(f"{_PREFIX}{_FORMAT}{'' if self.fts else '-plain'}.db")
        home.append(file, "")  # owner-only
        self.db = sqlite3.connect(file, timeout=10, isolation_level=None)

    def catch_up(self, deadline: float) -> bool:
        """Whether it got to the end in time. What it did is kept either way."""
        identity = self.store.read("SELECT value FROM meta WHERE key = 'identity'")[0][0]
        ends = {ITEMS: 0, WORDS: 0, **dict(self.store.read("SELECT name, seq FROM sqlite_sequence"))}
        wanted = {"store": identity, ITEMS: ends[ITEMS], WORDS: ends[WORDS]}
        self.db.execute("CREATE TABLE IF NOT EXISTS marks (name TEXT PRIMARY KEY, value)")
        while self._marks() != wanted:
            self.db.execute("BEGIN IMMEDIATE")
            is_ahead = self._advance(wanted)
            self.db.execute("COMMIT")
            if is_ahead or time.monotonic() > deadline:
                return is_ahead or self._marks() == wanted
        return True

    def _marks(self) -> dict[str, int]:
        return dict(self.db.execute("SELECT name, value FROM marks"))

    def _advance(self, wanted: dict[str, int]) -> bool:
        """One batch. True if another search has meanwhile gone further than this one needs."""
        marks = self._marks()
        ends = dict(self.store.read("SELECT name, seq FROM sqlite_sequence"))
        # The store was replaced, or put back from a backup.
        if marks.get("store") != wanted["store"] or any(marks[t] > ends.get(t, 0) for t in _NEW_ROWS):
            marks = {"store": wanted["store"], ITEMS: 0, WORDS: 0}
            self._empty()
        for table in _NEW_ROWS:
            end = max(marks[table], min(wanted[table], marks[table] + _BATCH))
            self._add(table, marks[table], end)
            marks[table] = end
        self.db.executemany("INSERT OR REPLACE INTO marks VALUES (?, ?)", marks.items())
        return all(marks[table] >= wanted[table] for table in _NEW_ROWS)

    def _empty(self) -> None:
        for table in _NEW_ROWS:
            self.db.execute(f"DROP TABLE IF EXISTS {table}")
            self.db.execute(
                f"CREATE VIRTUAL TABLE {table} USING fts5(terms, content='', detail=none, tokenize=ascii)"
                if self.fts
                else f"CREATE TABLE {table} (terms TEXT)"
            )

    def _add(self, table: str, start: int, end: int) -> None:
        rows = []
        for row, project, task, data in self.store.read(_NEW_ROWS[table], start, end):
            found = terms.indexed(fastjson.load(data)["text"] if table == ITEMS else data)
            rows.append((row, f" {project_term(project)} {task_term(task)} {' '.join(found)} "))
        self.db.executemany(f"INSERT INTO {table} (rowid, terms) VALUES (?, ?)", rows)

    def rows(self, table: str, wanted: list[str], most: int) -> list[int]:
        """The newest rows that have all the terms. A term that ends in `*` is the start of one."""
        if self.fts:
            condition = f"{table} MATCH ?"
            values = [" ".join(f'"{term.rstrip("*")}"{"*" * term.endswith("*")}' for term in wanted)]
        else:
            condition = " AND ".join(["instr(terms, ?)"] * len(wanted))
            values = [f" {term[:-1]}" if term.endswith("*") else f" {term} " for term in wanted]
        query = f"SELECT rowid FROM {table} WHERE {condition} ORDER BY rowid DESC LIMIT {most}"
        return [row for (row,) in self.db.execute(query, values)]
