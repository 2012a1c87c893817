"""Kills hooks at random moments, and runs many writers at once. Every acknowledged note must be there, once.

python -m benchmarks.kills [--kills 1000] [--writers 32]
"""

import argparse
import os
import random
import signal
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from tests.stage import Stage


def _tally(expected, found):
    counts = Counter(found)
    return {"lost": sum(text not in counts for text in expected), "doubled": sum(n > 1 for n in counts.values())}


def _save(agent, text, kill_after=None):
    """Whether the hook said that it had saved."""
    call = {"tool_name": "Bash", "tool_input": {"command": f"baton save 'fact: {text}'"}}
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(
        ["sh", "-c", agent.command("PreToolUse")], env=agent.stage.env | agent.env, **options
    ) as hook:
        hook.stdin.write(agent.payload("PreToolUse", **call))
        hook.stdin.close()
        if kill_after is not None:
            time.sleep(kill_after)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(hook.pid, signal.SIGKILL)
        return b"Saved" in hook.stdout.read()


def kill_hooks(stage, times, seed=1):
    """Each hook has a new prompt to read and a note to save, so a kill can fall in either."""
    chance, agent = random.Random(seed), stage.open()
    prompts, acknowledged, lifetime = [], [], 0.0
    for number in range(times + 1):
        if number % 25 == 0:  # the next hook must run, and it shows how long one takes
            started = time.monotonic()
            assert _save(agent, f"unkilled {number}")
            lifetime = time.monotonic() - started
        if number < times:
            prompts.append(f"Add feature number {number} to the queue.")
            agent.row("user", prompts[-1])
            if _save(agent, f"note {number}", chance.uniform(0, 1.4 * lifetime)):
                acknowledged.append(f"note {number}")
    task = stage.json("show")
    stored = [each["text"] for each in (*task["items"], *task["user_words"])]
    return {
        "killed": times - len(acknowledged),
        "acknowledged": len(acknowledged),
        **_tally(acknowledged + prompts, stored),
    }


def write_at_once(stage, writers):
    """Into a store that does not exist yet, which is when SQLite is most apt to say "locked"."""
    texts = [f"note {number}" for number in range(writers)]
    with ThreadPoolExecutor(writers) as pool:
        saves = list(pool.map(lambda text: stage.baton("save", "topic: shared", f"fact: {text}"), texts))
    acknowledged = [text for text, save in zip(texts, saves, strict=True) if save.returncode == 0]
    stored = [item["text"] for item in stage.json("show", "shared")["items"]]
    return {"acknowledged": len(acknowledged), **_tally(acknowledged, stored)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--writers", type=int, default=32)
    options = parser.parse_args()
    failed = False
    for trial, size in ((kill_hooks, options.kills), (write_at_once, options.writers)):
        with tempfile.TemporaryDirectory() as folder, Stage(folder) as stage:
            outcome = trial(stage, size)
            print(trial.__name__, size, outcome, stage.errors())
            failed |= bool(outcome["lost"] or outcome["doubled"] or stage.errors())
    raise SystemExit(failed)
