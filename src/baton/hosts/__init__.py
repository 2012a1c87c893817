"""Everything that knows a host's names. Each folder here is one host."""

from __future__ import annotations

import os

from baton.errors import WrongCall
from baton.hosts.base import Host

_HERE = os.path.dirname(__file__)


def _is_host(name: str) -> bool:
    return name.isalpha() and os.path.isfile(os.path.join(_HERE, name, "__init__.py"))


def names() -> list[str]:
    return sorted(filter(_is_host, os.listdir(_HERE)))


def get(name: str) -> Host:
    if not _is_host(name):
        raise WrongCall(f"There is no host {name!r}. Use one of: {', '.join(names())}.")
    host: Host = __import__(f"{__name__}.{name}", fromlist=["HOST"]).HOST
    return host
