"""The paths that a note names, and whether a file falls under them. On the guarded step's path."""

from __future__ import annotations

_EXCEPT = " except "


def named_in(note: str) -> list[str]:
    """From "migrations/**, setup.py (generated)": the paths and globs, without the remark."""
    for remark in (_EXCEPT, " — ", " – ", " - ", " (", "（", ": "):
        note = note.partition(remark)[0]
    if quoted := note.split("`")[1::2]:
        return [path.removeprefix("./") for path in quoted if path]
    for separator in ("，", "、", ";", " and "):
        note = note.replace(separator, ",")
    found = []
    for part in (part.strip(" `\"'") for part in note.split(",")):
        words = [word.strip("`\"'").rstrip(".。") for word in part.split()]
        # A path may hold spaces, so the whole part counts too. Of a sentence, only what looks like a path.
        marked = [word for word in words if any(mark in word for mark in "/.*")]
        found += [part, *(marked or words * (len(words) <= 3))] if len(marked) <= 1 else marked
    return [path.removeprefix("./") for path in dict.fromkeys(found) if path]


def forbids(note: str, path: str) -> bool:
    """Whether a `no_go` note, such as "migrations/ except migrations/2.sql", is against changing the path."""
    is_excepted = any(covers(pattern, path) for pattern in named_in(note.partition(_EXCEPT)[2]))
    return not is_excepted and any(touches(pattern, path) for pattern in named_in(note))


def covers(pattern: str, path: str) -> bool:
    """As in .gitignore: a folder covers all in it, and a name with no slash matches at any depth."""
    if pattern.startswith("/") and f"/{path}/".startswith(f"{pattern.rstrip('/')}/"):
        return True
    pattern = pattern.removesuffix("/**").removesuffix("/*").rstrip("/")
    if f"{path}/".startswith(f"{pattern}/"):
        return True
    parts = path.split("/")
    if not any(mark in pattern for mark in "*?["):
        return pattern in parts
    from fnmatch import fnmatchcase

    patterns = {pattern, pattern.replace("**/", "")}
    names = ["/".join(parts[:end]) for end in range(1, len(parts) + 1)] + parts * ("/" not in pattern)
    return any(fnmatchcase(name, each) for name in names for each in patterns)


def touches(pattern: str, target: str) -> bool:
    """Also where the target is a folder or a glob that holds the pattern's files, as in `rm -r db`."""
    return covers(pattern, target) or (
        target != "." and ("/" in target or "*" not in target) and _holds(target, pattern)
    )


def _holds(target: str, pattern: str) -> bool:
    return covers(target, pattern.lstrip("/")) if "*" in target else f"/{pattern.lstrip('/')}".startswith(f"/{target}/")
