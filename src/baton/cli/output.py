"""Prints an answer: a table that fits the terminal, and plain text in a pipe."""

from __future__ import annotations

import os
import sys
import textwrap

import click

from baton.text import width
from baton.verbs import pages
from baton.verbs.call import Answer, Call

COLUMNS = 80
_GAP = "  "
_LEAST_PROSE = 12


def show(answer: Answer, call: Call | None = None) -> None:
    call = call or Call()
    if answer.table and not call.options.get("json"):
        if _is_terminal():
            _print_table(answer.table)
        else:
            click.echo("\n".join(plain_table(answer.table)))
        answer = Answer(answer.text)
    if text := pages.as_text(answer, call):
        click.echo(text)


def _is_terminal() -> bool:
    return sys.stdout is not None and sys.stdout.isatty()


def _may_style() -> bool:
    return _is_terminal() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styled(text: str, colour: str) -> str:
    return click.style(text, fg=colour, bold=True) if _may_style() else text


def cut(text: str, columns: int) -> str:
    if width(text) <= columns:
        return text
    text = text[:columns]
    while width(text) >= columns:
        text = text[:-1]
    return f"{text}…"


def wrapped(text: str, label: str) -> str:
    indent = " " * len(label)
    return textwrap.fill(text, COLUMNS, initial_indent=label, subsequent_indent=indent, break_on_hyphens=False)


def plain_table(rows: list[list[str]]) -> list[str]:
    """Only the last column, which is prose, is cut: a script needs the others whole."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    room = COLUMNS - sum(widths[:-1]) - len(_GAP) * len(widths[:-1])
    lines = []
    for *cells, prose in rows:
        start = "".join(c + " " * (w - width(c)) + _GAP for c, w in zip(cells, widths, strict=False))
        if room >= min(_LEAST_PROSE, widths[-1]):
            lines.append(start + cut(prose, room))
        else:
            lines += [start, cut(f"{_GAP}{prose}", COLUMNS)]
    return [line.rstrip() for line in lines if line.strip()]


def _print_table(rows: list[list[str]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False)
    for heading in rows[0]:
        table.add_column(heading, overflow="fold")
    for row in rows[1:]:
        table.add_row(*map(Text, row))  # as text, so that nothing in a note is taken for markup
    Console(color_system="auto" if _may_style() else None).print(table)
