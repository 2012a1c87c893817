"""Whether a command line ran a test, lint, type check or build, and with what result."""

from __future__ import annotations

from baton.observe.shell import flatten, read_line
from baton.observe.syntax import Command
from baton.observe.wrappers import program_name
from baton.record import Record


class Verdict(Record):
    result: str = "unknown"
    runs: dict[str, str] = {}
    detail: str = ""
    wrote_after: bool = False


def is_check(command: str) -> bool:
    return any(map(_is_runner, flatten(read_line(command))))


def judge(command: str, output: str, exit_code: int | None) -> Verdict | None:
    commands = flatten(read_line(command))
    runners = [each for each in commands if _is_runner(each)]
    if not runners:
        return None
    result = "failed" if "FAIL" in output else "unknown"
    if len(commands) == 1 and exit_code is not None:
        result = "failed" if exit_code else "passed"
    return Verdict(result, {" ".join(each.argv): result for each in runners})


def _is_runner(command: Command) -> bool:
    name = program_name(command.program)
    if name in ("go", "cargo", "npm", "make"):
        return command.argv[1:2] == ["test"]
    return name in ("pytest", "unittest", "mypy", "jest", "vitest", "tsc", "eslint")
