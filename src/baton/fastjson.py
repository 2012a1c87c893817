"""JSON for hooks. `import json` takes as long as starting Python, so its C parts are used directly."""

from __future__ import annotations

from baton.record import Any, Json


class _Options:
    strict = False
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


try:
    from _json import make_scanner

    _scan: Any = make_scanner(_Options)  # type: ignore[arg-type]
except (ImportError, AttributeError, TypeError):
    from json import JSONDecoder

    _scan = JSONDecoder(strict=False).raw_decode


def objects(data: bytes | str) -> list[Json]:
    """The whole JSON objects at the start of `data`. Hosts sometimes write two on one line."""
    text = data.decode("utf-8", "replace") if isinstance(data, bytes) else data
    found: list[Json] = []
    position = 0
    while True:
        while position < len(text) and text[position] in " \t\r\n\ufeff\0":
            position += 1
        if not text.startswith("{", position):
            return found
        try:
            value, position = _scan(text, position)
        except (ValueError, StopIteration, RecursionError, SystemError):
            # SystemError: before 3.12 the scanner cannot build its error unless `json` is loaded.
            return found
        found.append(value)


def load(data: bytes | str) -> Json:
    """The first JSON object in `data`, or an empty one."""
    return next(iter(objects(data)), {})


def dump(value: Any) -> str:
    """Compact and in ASCII. Records become objects."""
    try:
        from _json import encode_basestring_ascii, make_encoder

        encoder = make_encoder(None, vars, encode_basestring_ascii, None, ":", ",", False, False, True)
    except (ImportError, TypeError):
        import json

        return json.dumps(value, separators=(",", ":"), default=vars)
    return "".join(encoder(value, 0))
