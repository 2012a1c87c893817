"""Plays an example session through Baton's real hooks in a temporary folder. Needs no host and no account."""

import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tests.stage import Stage

FAILING = "FAILED tests/test_flow.py::test_replay - AssertionError\n1 failed, 11 passed in 0.84s"


def show(title, text):
    print(f"\n=== {title} ===\n{text}")


def first_session(stage):
    agent = stage.open()
    agent.hears("morning! how are you?")
    agent.answers("Well, thanks. What shall we work on?")
    agent.hears("Add a retry queue for failed webhooks. Never add a dependency without asking me.")
    agent.says("I tried a retry decorator, but it loses its count on restart.")
    agent.writes("src/queue.py")
    agent.answers("The queue now stores failed webhooks.")
    agent.hears("Good. The migrations belong to the platform team. Now add the replay command.")
    agent.tokens = 130_000
    agent.writes("src/replay.py")
    show("The context passes the threshold. At the next safe point the agent is asked", agent.after_step.context)
    notes = ["decision: SQLite over Redis, as the app must run with no server", "next: make test_replay pass"]
    show("Its `baton save` is answered by the hook", agent.baton("save", *notes, "no_go: migrations/"))
    agent.runs("pytest -q | tail -2", output=FAILING)
    agent.begins("Bash", command="python scripts/backfill.py --apply")
    show("Checkpoints so far", agent.slash("log").shown)
    agent.kill()
    print("\n... and the host is killed during a call.")


with tempfile.TemporaryDirectory() as folder, Stage(folder) as stage:
    first_session(stage)
    agent = stage.open()
    show("A new session. The user sees", agent.welcome.notice)
    show("The agent is given", agent.welcome.context)
    agent.hears("continue")
    show("Its first write", agent.writes("src/replay.py").denial)
    version = agent.welcome.context.split()[2]
    receipt = [f"version: {version}", "scope: make test_replay pass", "limits: no new dependency; leave migrations"]
    show("Its receipt", agent.baton("accept", *receipt))
    show("Checkpoints", agent.slash("log").shown)
    sys.exit(stage.errors() or 0)
