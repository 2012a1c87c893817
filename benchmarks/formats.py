"""Scores `baton import` on a folder of handoff files.

    python benchmarks/formats.py FOLDER

The folder holds one or both of:
  expected.json  {"FILE": [["field", "text that an item of that field must contain"], ...]}
  labels.json    {"FILE": [[FIRST_LINE, LAST_LINE, "field"], ...]}, for lines that plainly belong to a field
"""

import argparse
import json
import re
import sys
from collections import Counter
from pathlib import Path

from baton.cli.importer import read
from baton.task.items import FIELDS, Item

# Only the first of several next steps can be `next`.
ALSO_RIGHT = {"next": {"open"}, "no_go": {"constraint"}}
MARKER = re.compile(r"^[\s>]*(?:[-*+–•]|\d+[.)])?\s*(?:\[[ xX]\])?")


def items_of(path: Path) -> list[Item]:
    return [item for each in read(path) for item in each.handoff.items]


def score_spans(folder: Path, expected: dict[str, list[list[str]]]) -> bool:
    misses = 0
    for name, spans in expected.items():
        [found] = read(folder / name)
        texts = [("topic", found.handoff.topic), *((item.field, item.text) for item in found.handoff.items)]
        for field, span in spans:
            if not any(field == each and span in text for each, text in texts):
                misses += 1
                print(f"  {name}: no {field} holds {span!r}")
    total = sum(map(len, expected.values()))
    print(f"expected spans: {total - misses} of {total}")
    return not misses


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def content_lines(text: str) -> dict[int, list[str]]:
    """By line number, the parts that an item must hold. Headings and a table's header are structure."""
    lines = text.split("\n")
    found, in_fence = {}, False
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        in_fence ^= line.lstrip().startswith("```")
        is_header = "|" in line and re.fullmatch(r"[\s|:>-]*-[\s|:-]*", below) and "|" in below
        if not in_fence and (re.match(r"#+ ", line) or is_header):
            continue
        body = MARKER.sub("", line)
        parts = body.split("|") if body.startswith("|") else [body]
        if parts := [letters(part) for part in parts if letters(part)]:
            found[number] = parts
    return found


def fields_holding(parts: list[str], texts: list[tuple[str, str]]) -> set[str]:
    return {field for field, text in texts if all(part in text for part in parts)}


def score_file(path: Path, ranges: list[tuple[int, int, str]]) -> Counter[str]:
    found = read(path)
    texts = [(item.field, letters(item.text)) for item in items_of(path)]
    # A label that only names the field is recorded as a placement, and is not repeated in the item.
    labels = [(each.field, letters(each.heading)) for task in found for each in task.placements]
    labels += [(field, field.title()) for field in FIELDS]
    wanted = {number: field for first, last, field in ranges for number in range(first, last + 1)}
    counts: Counter[str] = Counter()
    for number, parts in content_lines(found[0].source_text).items():
        fields = fields_holding(parts, texts)
        for field, label in labels:
            if not fields and label and parts[0].startswith(label):
                fields = fields_holding([parts[0].removeprefix(label), *parts[1:]], texts) & {field}
        counts.update(lines=1, kept=bool(fields))
        if not fields:
            print(f"  {path.name}:{number} is in no item")
        if field := wanted.get(number):
            counts.update(labelled=1, reached=bool(fields & {field, *ALSO_RIGHT.get(field, ())}))
    return counts


def score_lines(folder: Path, labels: dict[str, list[tuple[int, int, str]]]) -> bool:
    total: Counter[str] = Counter()
    for name, ranges in labels.items():
        counts = score_file(folder / name, ranges)
        print(f"  {counts['reached']:4} of {counts['labelled']:4}  {name}")
        total += counts
    print(f"lines kept: {total['kept']} of {total['lines']}, in {len(labels)} files")
    share = total["reached"] / max(total["labelled"], 1)
    print(f"labelled lines that reach their field: {total['reached']} of {total['labelled']} ({share:.1%})")
    return total["kept"] == total["lines"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    scorers = {folder / "expected.json": score_spans, folder / "labels.json": score_lines}
    results = [score(folder, json.loads(path.read_bytes())) for path, score in scorers.items() if path.exists()]
    if not results:
        parser.error(f"{folder} has neither expected.json nor labels.json")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
