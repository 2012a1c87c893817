"""Keys of realistic shape, made at run time so that no file holds one."""

import random
import re
import string

_MIXED = string.ascii_letters + string.digits
_SHAPES = {
    "aws": ("AKIA", string.ascii_uppercase + "234567", 16),
    "github": ("ghp_", _MIXED, 36),
    "google": ("AIza", _MIXED, 35),
    "openai": ("sk-proj-", _MIXED, 48),
    "password": ("", _MIXED, 18),
}


def fill_in(text, seed):
    """The text with each `{key:SHAPE}` made into a key, and the random part of each."""
    chance, secrets = random.Random(seed), []

    def make(match):
        prefix, alphabet, length = _SHAPES[match[1]]
        secrets.append("".join(chance.choices(alphabet, k=length)))
        return prefix + secrets[-1]

    return re.sub(r"\{key:(\w+)\}", make, text), secrets
