"""A file that git left with conflict markers, as the two files that were being merged."""

from __future__ import annotations

import re

_MARKER = re.compile(r"(<{7,}|>{7,}|\|{7,})(?: .*)?|(={7,})\s*")


def sides(text: str) -> list[str]:
    """Our side and theirs, or just the text if it has no whole conflict. A common ancestor is left out."""
    ours: list[str] = []
    theirs: list[str] = []
    hunk: list[str] = []
    parts: dict[str, list[str]] = {}
    part = ""
    for line in text.split("\n"):
        marker = line[0] if _MARKER.fullmatch(line) else ""
        if (part, marker) == ("=", ">"):
            ours += parts["<"]
            theirs += parts["="]
            hunk, parts, part = [], {}, ""
        elif part + marker in ("<|", "<=", "|=") or (not part and marker == "<"):
            hunk.append(line)
            part = marker
            parts[part] = []
        elif part:
            hunk.append(line)
            parts[part].append(line)
        else:
            ours.append(line)
            theirs.append(line)
    return list(dict.fromkeys("\n".join(side + hunk) for side in (ours, theirs)))
