"""The `baton` command: the shared verbs, and those that only it has."""

from __future__ import annotations

import importlib
import pkgutil
import sqlite3
import sys

import click

from baton import __version__
from baton.cli import commands
from baton.errors import BatonError
from baton.store import database
from baton.verbs import table

# Imported only when wanted. One with a shared verb's name does more than a host allows, and takes its place.
_OWN = {module.name.rstrip("_"): module.name for module in pkgutil.iter_modules(commands.__path__)}
_SECTIONS = {
    "Hand work over": ("save", "pass", "resume", "accept", "decline", "done", "lesson", "relay"),
    "Look at tasks": ("status", "list", "show", "log", "diff", "find", "audit", "report", "statusline"),
    "Work with files": ("init", "export", "import", "lint", "brief"),
    "Set up and maintain": ("install", "uninstall", "doctor", "config", "forget", "gc"),
}
_EPILOG = """\b
Examples:
  baton install claude       add the plugin to Claude Code
  baton status               see where the latest task stands
  baton pass --to codex      hand it to Codex
  baton COMMAND --help       see a command's options and examples

\b
Exit codes:
  0  success
  1  a refusal or a failed check
  2  a wrong call

\b
Shell completion, for your shell's start-up file:
  bash  eval "$(_BATON_COMPLETE=bash_source baton)"
  zsh   eval "$(_BATON_COMPLETE=zsh_source baton)"
  fish  _BATON_COMPLETE=fish_source baton | source
"""


class Verbs(click.Group):
    def sections(self) -> dict[str, list[str]]:
        known = dict.fromkeys([*(verb.name for verb in table.VERBS), *_OWN])
        found = {title: [name for name in names if name in known] for title, names in _SECTIONS.items()}
        found["Other"] = [name for name in known if not any(name in names for names in _SECTIONS.values())]
        return {title: names for title, names in found.items() if names}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in self.sections().values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        verb = table.lookup(cmd_name)
        if module := _OWN.get(verb.name if verb else cmd_name):
            command: click.Command = importlib.import_module(f"baton.cli.commands.{module}").command
            return command
        from baton.cli import shared

        return shared.command_for(verb) if verb else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if not (ctx.resilient_parsing or name.startswith("-") or name in _OWN or table.lookup(name)):
            import difflib

            guesses = difflib.get_close_matches(name, self.list_commands(ctx), 1)
            ctx.fail(f"No such command {name!r}." + "".join(f" Did you mean {g!r}?" for g in guesses))
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        longest = max(map(len, self.list_commands(ctx)))
        for title, names in self.sections().items():
            found = {name: command for name in names if (command := self.get_command(ctx, name))}
            with formatter.section(title):
                formatter.write_dl([(n.ljust(longest), c.get_short_help_str(200)) for n, c in found.items()])


@click.group(cls=Verbs, epilog=_EPILOG, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(version)s")
def baton() -> None:
    """Carry a coding task across compactions, sessions, models and tools."""


def main() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        baton(prog_name="baton")
    except (BatonError, sqlite3.DatabaseError, OSError) as error:
        fault = database.explain(error) if isinstance(error, sqlite3.DatabaseError) else error
        click.echo(f"baton: {fault}", err=True)
        sys.exit(fault.exit_code if isinstance(fault, BatonError) else 1)
