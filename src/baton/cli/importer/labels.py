"""Splits a section's blocks into entries, each with the label that governs it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from baton.cli.importer import vocabulary
from baton.cli.importer.outline import Block, blocks, body_of
from baton.cli.importer.vocabulary import Meaning
from baton.task.items import FIELDS

_BOLD = re.compile(r"[^\w\s*`]{0,3} ?(\*\*|__)(?P<name>[^*\n]{1,80}?)(?P<in>[:：] ?)?\1(?P<out> ?[:：])?")
_PLAIN = re.compile(r"(?P<name>[^:：`\n]{1,48})(?:：|:(?![/\\:]))")
_BRACKETED = re.compile(r"【(?P<name>[^】\n]{1,20})】[:：]?")
_LONGEST_COLUMN_NAME = 60
_NESTING = 2


class Label(NamedTuple):
    name: str = ""
    meaning: Meaning = Meaning()
    bold: bool = False
    rest: str = ""  # what follows it on its line


@dataclass
class Entry:
    text: str  # without its label
    label: Label
    kind: str
    inline: bool = False  # the label stands on the entry's own line


def find_label(line: str) -> Label | None:
    """A bold lead, or a few words before a colon. Its meaning is empty if it names no field."""
    if bold := _BOLD.match(line):
        name, rest = bold["name"].strip(), line[bold.end() :].strip()
        if not rest:
            meaning = vocabulary.label(name) if vocabulary.label(name).field else vocabulary.heading(name)
            return Label(name, meaning, bold=True)
        return Label(name, vocabulary.label(name), True, rest) if bold["in"] or bold["out"] else None
    if plain := _BRACKETED.match(line) or _PLAIN.match(line):
        name = plain["name"].strip()
        return Label(name, vocabulary.label(name), rest=line[plain.end() :].strip())
    return None


def entries(section_blocks: list[Block], governing: Label | None = None, depth: int = 0) -> list[Entry]:
    """A bold label alone on its line governs like a heading. Any other governs only the list under it."""
    found: list[Entry] = []
    outer = scope = governing or Label()
    waiting = False  # a label that no entry has used yet
    for block in _split_at_labels(section_blocks):
        label = find_label(block.text.partition("\n")[0]) if block.kind in ("paragraph", "bullet") else None
        counts = label is not None and bool(label.meaning.field or (label.bold and block.kind == "paragraph"))
        starts = counts and block.kind == "paragraph"
        lapses = block.kind == "paragraph" and not waiting and (scope.rest or not scope.bold)
        if starts or lapses or block.kind == "rule":
            found += [Entry("", scope, "paragraph", inline=True)] if waiting else []
            scope, waiting = outer, False
        own = _labelled(block, label, depth) if label and counts else _unlabelled(block, scope)
        if label and starts:
            scope, waiting = (outer if label.rest and label.meaning.field not in FIELDS else label), not own
        else:
            waiting = waiting and not own
            own = own or ([Entry("", label, block.kind, inline=True)] if label and counts else [])
        found += own
    return _with_introductions(found + ([Entry("", scope, "paragraph", inline=True)] if waiting else []))


def _labelled(block: Block, label: Label, depth: int) -> list[Entry]:
    body = body_of(block.text)
    if not label.rest and body.strip() and block.kind == "bullet" and depth < _NESTING:
        return entries(blocks(body), label._replace(bold=True), depth + 1)
    text = f"{label.rest}\n{block.text.partition(chr(10))[2]}".strip()
    return [Entry(text, label, block.kind, inline=True)] if text else []


def _unlabelled(block: Block, scope: Label) -> list[Entry]:
    if block.kind != "row":
        return [Entry(block.text, scope, block.kind)] if block.text.strip() else []
    cells = [(column, cell) for column, cell in block.cells if cell]
    if not cells:
        return []
    name = cells[0][1].strip("*_:： ")
    if len(block.cells) == len(cells) == 2 and not (meaning := vocabulary.label(name)).weak and meaning.field:
        return [Entry(cells[1][1], Label(name, meaning), "row", inline=True)]
    named = [f"{column[:_LONGEST_COLUMN_NAME]}: {cell}" if column else cell for column, cell in cells[1:]]
    return [Entry(" — ".join([cells[0][1], *named]), scope, "row")]


def _split_at_labels(section_blocks: list[Block]) -> Iterator[Block]:
    """Markdown runs `label: text` lines together, and into the bullet above them."""
    for block in section_blocks:
        if block.kind not in ("paragraph", "bullet"):
            yield block
            continue
        kind, (first, *rest) = block.kind, block.text.split("\n")
        lines = [first]
        for line in rest:
            if _starts_entry(line.lstrip() if block.kind == "paragraph" else line, lines[-1]):
                yield Block(kind, "\n".join(lines))
                kind, lines, line = "paragraph", [], line.lstrip()
            lines.append(line)
        yield Block(kind, "\n".join(lines))


def _starts_entry(line: str, previous: str) -> bool:
    label = None if line[:1].isspace() else find_label(line)
    if label is None:
        return False
    # Bold words that fill a wrapped line are emphasis, unless a sentence ended before them.
    is_bold_label = label.bold and (bool(label.rest) or previous.rstrip().endswith((".", "。", "*")))
    return is_bold_label or bool(label.meaning.field)


def _with_introductions(found: list[Entry]) -> list[Entry]:
    """A paragraph that ends in a colon belongs with the code or the bullet that it introduces."""
    joined: list[Entry] = []
    for entry in found:
        last = joined[-1] if joined else None
        introduced = last and last.kind == "paragraph" and last.text.rstrip("*").endswith((":", "："))
        if last and introduced and entry.kind in ("code", "bullet") and _continues(last, entry):
            last.text, last.kind = f"{last.text}\n{entry.text}", entry.kind
        else:
            joined.append(entry)
    return joined


def _continues(last: Entry, entry: Entry) -> bool:
    return entry.label == last.label and not entry.inline and not entry.text.startswith("[")
