"""A session's subagents: when each begins and ends, and what it reports."""

from __future__ import annotations

from collections.abc import Iterator

from baton import fastjson
from baton.hosts.entries import Background, Delegated, Entry
from baton.hosts.fields import is_new, mapping, text, texts
from baton.record import Json

_MAX_AGENTS = 32
NOTIFICATION = "<subagent_notification>"


class Agents:
    def __init__(self, memory: Json) -> None:
        self.known: dict[str, Json] = memory.setdefault("agents", {})
        self.reported: list[int] = memory.setdefault("reported", [])

    def spawned(self, agent: str, description: str) -> Iterator[Entry]:
        if not agent:
            return
        if agent not in self.known and len(self.known) >= _MAX_AGENTS:
            oldest = next(iter(self.known))
            yield from self.ended(oldest)
            del self.known[oldest]
        self.known[agent] = {"description": description[:200], "running": True}
        yield Background(agent, True, description[:200])

    def ended(self, agent: str) -> Iterator[Entry]:
        if self.known.get(agent, {}).pop("running", False):
            yield Background(agent, running=False)

    def activity(self, record: Json) -> Iterator[Entry]:
        agent = text(record.get("agent_thread_id"))
        if record.get("kind") == "started":
            yield from self.spawned(agent, text(record.get("agent_path")))
        elif record.get("kind") != "interacted":
            yield from self.ended(agent)

    def statuses(self, statuses: object) -> Iterator[Entry]:
        for agent, status in mapping(statuses).items():
            if status not in ("running", "pending_init"):
                yield from self._result(agent, text(mapping(status).get("completed")))

    def notified(self, message: str) -> Iterator[Entry]:
        notice = fastjson.load(message.removeprefix(NOTIFICATION))
        return self.statuses({text(notice.get("agent_path") or notice.get("agent_id")): notice.get("status")})

    def wrote(self, message: Json) -> Iterator[Entry]:
        """A message from another agent, which is named by its path and not by its id."""
        header, _, body = "".join(texts(message.get("content"))).partition("Payload:\n")
        if header.startswith("Message Type: FINAL_ANSWER"):
            path = text(message.get("author"))
            named = [agent for agent, facts in self.known.items() if facts["description"] == path]
            yield from self._result(named[-1] if named else path, body)

    def _result(self, agent: str, result: str) -> Iterator[Entry]:
        yield from self.ended(agent)
        # The same result comes as the answer to a wait, and again as a notification.
        if result and is_new(self.reported, agent + result):
            yield Delegated(agent, result, self.known.get(agent, {}).get("description", ""))
