import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest


def line(stage, agent=None, stdin=""):
    done = stage.baton("statusline", stdin=agent.payload("Status").decode() if agent else stdin)
    assert (done.returncode, done.stderr, done.stdout.count("\n")) == (0, "", 1)
    return done.stdout.strip()


def working_on(stage, topic):
    agent = stage.open()
    agent.hears(f"Add the {topic} endpoint to the service.")
    agent.writes(f"{topic}.py")
    agent.baton("save", f"topic: {topic}", f"mission: add the {topic} endpoint")
    return agent


def test_each_session_sees_its_own_task_and_a_person_the_latest(stage):
    first, second = working_on(stage, "alpha"), working_on(stage, "beta")
    assert "alpha@1" in line(stage, first) and "beta@1" in line(stage, second)
    assert "beta@1" in line(stage)
    assert line(stage, stdin='{"session_id": "unknown"}') == "baton · no task"


def test_an_offered_task_is_not_shown_as_the_sessions_own(stage):
    giver = working_on(stage, "alpha")
    giver.baton("pass --to claude", "open: add paging")
    assert "handed-off to claude" in line(stage, giver)
    giver.exits()
    assert line(stage, stage.open()) == "baton · no task · alpha@2 on offer"


def test_the_fill_follows_the_transcript_between_checkpoints(stage):
    agent = working_on(stage, "alpha")
    agent.tokens = stage.json("status")["context_limit"] // 2
    agent.says("Thinking.")
    assert line(stage, agent).endswith("context 50%")
    agent.compacts()
    assert "context" not in line(stage, agent)


def test_it_answers_while_the_store_is_locked_and_changes_nothing(stage):
    agent = working_on(stage, "alpha")
    agent.says("Not yet read by any hook.")
    with closing(sqlite3.connect(stage.state / "baton.db", isolation_level=None)) as db:
        before = list(db.iterdump())
        line(stage, agent)
        db.execute("BEGIN IMMEDIATE")
        assert "alpha@1" in line(stage, agent)
        assert list(db.iterdump()) == before


def test_it_does_not_wait_for_an_open_pipe(stage):
    command = [sys.executable, "-m", "baton.cli", "statusline"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=stage.env) as process:
        assert process.wait(timeout=60) == 0
        assert b"no task" in process.stdout.read()


@pytest.mark.parametrize("stdin", ["", "not json", "[1]", '{"session_id": 5, "cwd": []}', '{"cut'])
def test_odd_input_gives_a_line_and_makes_no_store(stage, stdin):
    assert line(stage, stdin=stdin) == "baton · no task"
    assert not stage.state.exists()


def test_a_damaged_store_points_to_the_doctor(stage):
    stage.state.mkdir()
    (stage.state / "baton.db").write_text("not a database" * 100)
    assert "baton doctor" in line(stage)
