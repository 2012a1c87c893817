"""Never a false `passed`; and which files are the task's."""

import shutil

import pytest

PASSING = "3 passed in 0.10s"


@pytest.fixture
def agent(stage):
    agent = stage.open()
    agent.hears("Add a retry queue for failed webhooks.")
    agent.writes("queue.py")
    return agent


def is_stale(stage):
    (check,) = stage.json("show")["checks"]
    assert check["result"] == "passed"
    return check["stale"]


def test_a_pass_that_nobody_observed_is_unverified_and_a_gap(stage, agent):
    agent.runs("pytest tests/test_one.py", output=PASSING)
    agent.baton("save", "verify: pytest — passed", "verify: make e2e — passed outside sandbox")
    brief = agent.compacts().context
    assert "pytest — expected to pass, unverified" in brief and "passed outside sandbox (its author's word)" in brief
    assert "v1 pytest — expected to pass, unverified" in stage.json("audit")["verification_gaps"]


def test_an_observed_failure_outranks_a_claim(agent):
    agent.runs("pytest -q | tail -1", output="1 failed, 2 passed in 0.10s")
    agent.says("All the tests pass now, so the work is complete.")
    agent.baton("save", "verify: pytest — passed")
    brief = agent.compacts().context
    assert "pytest — failed (observed)" in brief and "tests pass" not in brief


@pytest.mark.parametrize("by", ["the agent", "a script", "a person", "a person, in mid-turn"])
def test_a_pass_survives_a_commit_and_turns_stale_after_an_edit(stage, agent, by):
    stage.put("fix.sh", "echo fixed > queue.py")
    agent.runs("pytest", output=PASSING)
    agent.runs("git add -A && git commit -qm Queue")
    if "mid-turn" not in by:
        agent.baton("save", "verify: pytest — passed")
        agent.answers()
        assert not is_stale(stage) and "passed (observed)" in stage.baton("show").stdout
    if by == "the agent":
        agent.writes("queue.py", "more\n")
    elif by == "a script":
        agent.runs("sh fix.sh")
    else:
        stage.put("app.py", "x = 2\n")
    assert is_stale(stage)
    assert "`pytest` passed" not in agent.compacts().context and is_stale(stage)


def test_a_pass_is_not_stale_for_the_edits_that_came_before_it(stage, agent):
    agent.runs("pytest", output=PASSING)
    assert not is_stale(stage)


def test_a_background_pass_is_stale_for_an_edit_made_while_it_ran(stage, agent):
    agent.begins("Bash", command="pytest", run_in_background=True)
    agent.finishes("Running", backgroundTaskId="b1")
    agent.writes("queue.py", "more\n")
    ending = "<task-id>b1</task-id><status>completed</status><summary>completed (exit code 0)</summary>"
    agent.row("user", f"<task-notification>{ending}</task-notification>")
    assert is_stale(stage)


def test_a_plain_folder_has_staleness_too(stage):
    shutil.rmtree(stage.project / ".git")
    agent = stage.open()
    agent.hears("Check the app.")
    agent.runs("pytest", output=PASSING)
    agent.answers()
    assert not is_stale(stage)
    stage.put("app.py", "x = 22\n")
    assert is_stale(stage)


def test_files_are_the_tasks_when_its_own_calls_changed_them(stage):
    stage.put("mine.txt", "the user's draft")
    stage.put("generate.sh", "echo made > made.py")
    agent = stage.open()
    agent.hears("Add a retry queue for failed webhooks.")
    agent.runs("sed -i s/1/2/ app.py")
    agent.runs("sh generate.sh")
    agent.writes(stage.root / "tmp/scratch.py")
    brief = agent.compacts().context
    assert sorted(file["path"] for file in stage.json("show")["files"]) == ["app.py", "made.py"]
    assert "not by this task: generate.sh, mine.txt" in brief
