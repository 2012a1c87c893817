"""How far the hooks' token estimate is from tiktoken's o200k_base, by kind of text.

    python benchmarks/tokens.py CORPUS_FOLDER notes.md module.py ...

A file is a kind of its own. A corpus folder (keys.json and its transcripts) gives several kinds.
Text is measured as a brief is: in pieces of about 1,000 bytes, estimated line by line.
"""

import argparse
import json
import lzma
import re
import statistics
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import tiktoken

from baton.brief.tokens import estimate

PIECE_BYTES = 1000
HAN = re.compile("[\u4e00-\u9fff]")


def language(text: str) -> str:
    return "Chinese" if len(HAN.findall(text)) > len(text) / 10 else "English"


def labelled_texts(session: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for words in session["user_words"]:
        yield f"user's words, {language(words['text'])}", words["text"]
        yield "brief-like", f'- "{" ".join(words["text"].split())[:200]}"'
    for file in session["files"]:
        yield "paths", file["path"]
        yield "brief-like", f"- changed: {'/'.join(file['path'].split('/')[-3:])}"
    for check in session["checks"]:
        yield "commands", check["command"]
        yield "brief-like", f"- {check['result']}: `{' '.join(check['command'].split())[:120]}`"


def agent_texts(transcript: Path) -> Iterator[tuple[str, str]]:
    with lzma.open(transcript, "rt", encoding="utf-8") as lines:
        replies = [row["message"] for row in map(json.loads, lines) if row.get("type") == "assistant"]
    for block in (block for reply in replies for block in reply["content"]):
        if block["type"] == "text":
            yield f"agent's prose, {language(block['text'])}", block["text"]
        elif block.get("name") == "Write" and not block["input"].get("file_path", ".md").endswith(".md"):
            yield "code", block["input"].get("content", "")


def texts(source: Path) -> Iterator[tuple[str, str]]:
    if not source.is_dir():
        yield source.name, source.read_text(encoding="utf-8")
        return
    for session in json.loads((source / "keys.json").read_text(encoding="utf-8")):
        yield from labelled_texts(session)
        if session["host"] == "claude":
            yield from agent_texts(source / f"{session['name']}{session['suffix']}.xz")


def pieces(lines: Iterable[str]) -> Iterator[list[str]]:
    piece: list[str] = []
    for line in lines:
        piece.append(line)
        if len("".join(piece).encode()) >= PIECE_BYTES:
            yield piece
            piece = []
    if piece:
        yield piece


def report(kind: str, lines: list[str], encoding: tiktoken.Encoding) -> str:
    pairs = [(sum(map(estimate, p)), len(encoding.encode_ordinary("".join(p)))) for p in pieces(lines)]
    errors = sorted(abs(guess / real - 1) for guess, real in pairs)
    bias = sum(guess for guess, _ in pairs) / sum(real for _, real in pairs) - 1
    tail = errors[len(errors) * 95 // 100]
    return f"{kind:28}{len(pairs):7}{bias:+8.1%}{statistics.mean(errors):8.1%}{tail:8.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sources", nargs="+", type=Path)
    by_kind: dict[str, list[str]] = defaultdict(list)
    try:
        encoding = tiktoken.get_encoding("o200k_base")
        for source in parser.parse_args().sources:
            for kind, text in texts(source):
                by_kind[kind] += [line + "\n" for line in text.splitlines() if line.strip()]
    except (OSError, UnicodeError) as error:
        sys.exit(f"Cannot read a source, or tiktoken's vocabulary (see TIKTOKEN_CACHE_DIR): {error}")
    print(f"{'kind':28}{'pieces':>7}{'bias':>8}{'mean':>8}{'p95':>8}")
    for kind, lines in sorted(by_kind.items()):
        if lines:
            print(report(kind, lines, encoding))


if __name__ == "__main__":
    main()
