"""The quick way to play: real hooks, with Claude Code's part played by tests/stage.py."""

import itertools
from contextlib import contextmanager

from tests.stage import Stage

_LIMIT = "You have reached your usage limit."


@contextmanager
def theatre(plan, folder):
    with Stage(folder) as stage:
        yield Staged(stage)


class Staged:
    host = "claude"

    def __init__(self, stage):
        self.stage, self.session, self.errors = stage, stage.open(), stage.errors
        self.jobs, self.serial = [], itertools.count()

    def turn(self, turn, agent, tokens, welcome=""):
        """Returns what Baton said before the agent's first reply."""
        self.session.tokens = tokens
        given = "\n".join(filter(None, [welcome, self.session.hears(turn.user).context]))
        agent.hear(given)
        for reply in agent.replies(turn):
            if reply.words:
                self.session.says(reply.words)
            if reply.action:
                agent.hear(self._act(reply.action))
        self.session.fire("Stop", last_assistant_message=turn.agent[-1], background_tasks=self.jobs)
        return given

    def hand_off(self, ending, receiver, arrival, agent, tokens):
        if ending == "compaction":
            return self.turn(arrival, agent, tokens, self.session.compacts().context)
        self.session = self.session.clears() if ending == "clear" else self._cut_off(ending, arrival.user)
        return self.turn(arrival, agent, tokens, self.session.welcome.context)

    def _cut_off(self, ending, prompt):
        session = self.session
        session.hears(prompt)
        if ending == "kill":
            session.begins("Bash", command="slow-job sync")
            session.kill()
        else:
            session.row("assistant", [{"type": "text", "text": _LIMIT}], isApiErrorMessage=True, error="rate_limit")
            session.fire("StopFailure", error="rate_limit", last_assistant_message=_LIMIT)
            session.exits()
        self.jobs = []
        return self.stage.open()

    def _act(self, action):
        session = self.session
        if action.write:
            before = session.writes(action.write, f"version {next(self.serial)}\n")
        elif action.background:
            before = session.begins("Bash", command=action.run, run_in_background=True)
            self.jobs.append({"id": f"job{next(self.serial)}"})
            session.finishes("Command running in background.", backgroundTaskId=self.jobs[-1]["id"])
        else:
            before = session.runs(action.run, action.output, 0 if "|" in action.run else action.exit)
        return "\n".join([before.denial, before.context, session.after_step.context])
