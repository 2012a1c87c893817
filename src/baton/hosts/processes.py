"""Tells whether a host's process still runs. A pid is paired with its start time, as pids are reused."""

from __future__ import annotations

import os

from baton import home

_SHELLS = {"sh", "dash", "bash", "zsh", "ash", "ksh", "fish", "env", "timeout"}


def _describe(pid: int) -> tuple[str, int, str] | None:
    """The name, parent and start time of a running process."""
    if os.path.isdir("/proc/self"):
        before, _, after = home.read(f"/proc/{pid}/stat").decode(errors="replace").rpartition(")")
        fields = after.split()
        if not fields or fields[0] in "ZX":
            return None
        return before.partition("(")[2], int(fields[1]), fields[19]
    return _describe_with_ps(pid)


def _describe_with_ps(pid: int) -> tuple[str, int, str] | None:
    import subprocess

    command = ["ps", "-o", "ppid=,lstart=,comm=", "-p", str(pid)]
    try:
        done = subprocess.run(command, capture_output=True, timeout=1, env={**os.environ, "LC_ALL": "C"})
    except (OSError, subprocess.TimeoutExpired):
        return None
    fields = done.stdout.decode(errors="replace").split(None, 6)
    if len(fields) < 7:
        return None
    return os.path.basename(fields[6].strip()).lstrip("-"), int(fields[0]), "-".join(fields[1:6])


def first_ancestor_beyond_shells() -> int:
    pid = os.getppid()
    while (found := _describe(pid)) and found[0] in _SHELLS:
        pid = found[1]
    return pid


def token(pid: int) -> str:
    found = _describe(pid)
    return f"{pid}@{found[2] if found else ''}"


def is_running(process: str) -> bool | None:
    pid, _, started = process.partition("@")
    if not pid.isdigit() or os.name == "nt":
        return None
    return bool(started) and token(int(pid)) == process
