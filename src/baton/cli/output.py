"""Prints an answer: a table that fits the terminal, and plain text in a pipe."""

from __future__ import annotations

import sys

import click

from baton.verbs import pages
from baton.verbs.call import Answer, Call

_PIPE_COLUMNS = 80


def show(answer: Answer, call: Call | None = None) -> None:
    call = call or Call()
    if answer.table and not call.options.get("json"):
        _table(answer.table)
        answer = Answer(answer.text)
    if text := pages.as_text(answer, call):
        click.echo(text)


def _table(rows: list[list[str]]) -> None:
    if not sys.stdout.isatty():
        # Only the last column, which is prose, is cut: a script needs the others whole.
        before = sum(max(map(len, column)) + 2 for column in list(zip(*rows, strict=True))[:-1])
        room = max(16, _PIPE_COLUMNS - before)
        rows = [[*row[:-1], row[-1] if len(row[-1]) <= room else f"{row[-1][: room - 1]}…"] for row in rows]
        click.echo("\n".join(pages.aligned(rows)))
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for heading in rows[0]:
        table.add_column(heading, overflow="fold")
    for row in rows[1:]:
        table.add_row(*map(Text, row))  # as text, so that nothing in a note is taken for markup
    Console().print(table)
