"""The state folder, and how files are written in it."""

from __future__ import annotations

import os
import sys


def folder() -> str:
    """`$BATON_HOME`, or the platform's state folder. `plugin/run` works out the same path."""
    env = os.environ
    if env.get("BATON_HOME"):
        return os.path.abspath(env["BATON_HOME"])
    if env.get("XDG_STATE_HOME"):
        return os.path.join(env["XDG_STATE_HOME"], "baton")
    if sys.platform == "win32" and env.get("LOCALAPPDATA"):
        return os.path.join(env["LOCALAPPDATA"], "baton")
    return os.path.expanduser("~/.local/state/baton")


def path(*parts: str) -> str:
    return os.path.join(folder(), *parts)


def safe_name(text: str) -> str:
    """`text` as a file name that cannot leave its folder."""
    return "".join(c if c.isalnum() or c in "-_" else "_" for c in text)[:120]


def make_parents(file: str) -> None:
    parent = os.path.dirname(file)
    if parent and not os.path.isdir(parent):
        make_parents(parent)
        os.makedirs(parent, 0o700, exist_ok=True)


def read(file: str) -> bytes:
    """The file's bytes; none if it cannot be read."""
    try:
        with open(file, "rb") as stream:
            return stream.read()
    except OSError:
        return b""


def _put(file: str, text: str, flag: int) -> None:
    make_parents(file)
    with open(os.open(file, os.O_WRONLY | os.O_CREAT | flag, 0o600), "wb") as stream:
        stream.write(text.encode("utf-8", "replace"))


def append(file: str, text: str) -> None:
    _put(file, text, os.O_APPEND)


def write(file: str, text: str) -> None:
    """Replace an owner-only file by atomic rename: a kill leaves the old version or the new."""
    draft = f"{file}.{os.getpid()}.tmp"
    try:
        _put(draft, text, os.O_TRUNC)
        os.replace(draft, file)
    except OSError:
        remove(draft)
        raise


def remove(file: str) -> None:
    if os.path.lexists(file):
        try:
            os.unlink(file)
        except FileNotFoundError:
            return
