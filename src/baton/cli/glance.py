"""The store, for a caller that must neither write nor wait: a status bar, or a shell's completion."""

from __future__ import annotations

import os

from baton.store import database
from baton.store.store import Store

_PATIENCE = 0.1


def open_store() -> Store | None:
    """None if there is no store yet. Outside a transaction it takes no lock, so a writer never delays it."""
    if not os.path.exists(database.file()) or not os.path.getsize(database.file()):
        return None
    store = Store(_PATIENCE)
    store.writable = False
    return store
