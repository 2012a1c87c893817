"""Token counts by tiktoken, where its vocabulary is already on this machine; else the hooks' estimate."""

from __future__ import annotations

import hashlib
import os
import tempfile
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from baton.brief.tokens import estimate

if TYPE_CHECKING:
    import tiktoken

_VOCABULARY = "https://openaipublic.blob.core.windows.net/encodings/o200k_base.tiktoken"


class Count(NamedTuple):
    tokens: int
    estimated: bool


@cache
def _encoding() -> tiktoken.Encoding | None:
    """Without its cached file, tiktoken would wait on the network with no time limit."""
    default = Path(tempfile.gettempdir(), "data-gym-cache")
    folder = os.environ.get("TIKTOKEN_CACHE_DIR") or os.environ.get("DATA_GYM_CACHE_DIR") or default
    cached = Path(folder, hashlib.sha1(_VOCABULARY.encode()).hexdigest())
    if not cached.is_file():
        return None
    import tiktoken

    try:
        return tiktoken.get_encoding("o200k_base")
    except (OSError, ValueError):
        return None


def count_tokens(text: str) -> Count:
    encoding = _encoding()
    return (
        Count(len(encoding.encode(text, disallowed_special=())), False)
        if encoding
        else Count(estimate(text), True)
    )
