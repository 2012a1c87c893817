"""Which files a command line plainly changes, and which it shows."""

from __future__ import annotations

from baton.observe.shell import flatten, locate, operands, read_line
from baton.observe.syntax import Expanded
from baton.record import Record


class Writes(Record):
    paths: list[str] = []
    anywhere: bool = False
    history: bool = False


def plain_writes(command: str) -> Writes:
    writes = Writes()
    for each in flatten(read_line(command)):
        paths = [target for operator, target in each.redirections if operator.endswith(">")]
        if each.program in ("tee", "rm", "mv", "touch"):
            paths += operands(each.argv[1:])
        elif each.program == "sed" and "-i" in each.argv:
            paths += operands(each.argv[1:])[1:]
        elif each.program == "git" and len(each.argv) > 1:
            writes.history |= each.argv[1] in ("add", "commit", "push")
            writes.anywhere |= each.argv[1] in ("merge", "rebase", "pull", "apply")
        located = (locate(each.folder, path) for path in paths if not path.startswith("/dev/"))
        writes.paths += [path for path in located if not isinstance(path, Expanded)]
    return writes


def only_reads(command: str) -> bool:
    readers = ("ls", "cat", "grep", "rg", "head", "tail", "cd", "sleep")
    return all(each.program in readers for each in flatten(read_line(command))) and ">" not in command


def read_paths(command: str) -> list[str]:
    shown = (each for each in flatten(read_line(command)) if each.program in ("cat", "head", "tail"))
    return [locate(each.folder, path) for each in shown for path in operands(each.argv[1:], "-n")]
