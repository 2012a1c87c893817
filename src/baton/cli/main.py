"""The `baton` command: the shared verbs, and those that only it has."""

from __future__ import annotations

import importlib
import pkgutil
import sqlite3
import sys

import click

from baton import __version__
from baton.cli import commands, shared
from baton.errors import BatonError
from baton.store import database
from baton.verbs import table

# Imported only when wanted. One with a shared verb's name does more than a host allows, and takes its place.
_OWN = {module.name.rstrip("_"): module.name for module in pkgutil.iter_modules(commands.__path__)}

_EPILOG = """\b
Exit codes: 0 success, 1 a refusal or a failed check, 2 a wrong call.
`baton VERB --help` has an example of each verb.
"""


class Verbs(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(dict.fromkeys([*(verb.name for verb in table.VERBS), *_OWN]))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _OWN:
            command: click.Command = importlib.import_module(f"baton.cli.commands.{_OWN[cmd_name]}").command
            return command
        verb = table.lookup(cmd_name)
        return shared.command_for(verb) if verb else None


@click.group(cls=Verbs, epilog=_EPILOG, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(version)s")
def baton() -> None:
    """Carry a coding task across compactions, sessions, models and tools."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        baton(prog_name="baton")
    except (BatonError, sqlite3.DatabaseError, OSError) as error:
        fault = database.explain(error) if isinstance(error, sqlite3.DatabaseError) else error
        click.echo(f"baton: {fault}", err=True)
        sys.exit(fault.exit_code if isinstance(fault, BatonError) else 1)
