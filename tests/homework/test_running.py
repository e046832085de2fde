import asyncio
import json
import shlex
import subprocess

import pytest

from tests.helpers import cli, cli_json, refusal
from tests.homework.learners import CHOOSE, RIGHT, SARSA, updating, with_max
from tests.terminal import GAME
from tests.ui.pilot import running
from tui_explorer import ExplorerError, load_agent
from tui_explorer.homework.learner_file import LearnerFile
from tui_explorer.world.level_file import parse_level

SHORT = ("--alpha", 0.5, "--epsilon", 0.2, "--steps", 3000, "--seed", 4)


@pytest.mark.parametrize("level", ["textbook", "commute", "nim"])
@pytest.mark.parametrize(("text", "algorithm"), [(RIGHT, "q-learning"), (SARSA, "sarsa")])
def test_a_right_learner_makes_our_own_table(written, level, text, algorithm):
    theirs = cli_json("train", level, "--learner", written(text), *SHORT)
    assert theirs["q"] == cli_json("train", level, "--algorithm", algorithm, *SHORT)["q"]


def test_compiled_it_makes_the_same_table_and_its_command_repeats_it(written):
    plain = cli_json("train", "textbook", "--learner", written(RIGHT), *SHORT)
    compiled = cli_json(*shlex.split(plain["command"])[1:], "--compile")
    assert compiled["q"] == plain["q"] and "--compile" in compiled["command"]


def test_its_own_choices_work_compiled_and_where_moves_are_not_allowed(written):
    for flags in ((), ("--compile",)):
        trained = cli_json("train", "rooms", "--learner", written(RIGHT + CHOOSE), *flags)
        assert trained["expected_score"] == trained["par"]


def test_what_numba_cannot_compile_is_named_by_its_line(written):
    assert "line 3: Numba" in refusal(
        "train", "cliff", "--learner", written(updating("open('x')")), "--compile"
    )


def test_it_is_swept_beside_ours(written):
    flags = ("--algorithm", "q-learning", "--episodes", 20, "--seeds", 3, "--alpha", "0.1,0.5")
    rows = cli_json("sweep", "cliff", "--learner", written(RIGHT), *flags)
    assert [row["algorithm"] for row in rows] == ["mine.py"] * 2 + ["q-learning"] * 2
    assert [row["training_score"] for row in rows[:2]] == [row["training_score"] for row in rows[2:]]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("q[s, a] = np.nan", "left nan in q[36,"),
        ("q[s, 9] = 0", "line 3: IndexError"),
        ("while True:\n    pass", "may never return"),
    ],
)
def test_train_tells_of_a_failure(written, body, words):
    assert words in refusal("train", "cliff", "--learner", written(updating(body)))


def test_a_bug_is_not_blamed_on_the_settings(written):
    trained = cli_json("train", "cliff", "--learner", written(with_max("np.argmax(q[next_state])")), *SHORT)
    assert "best action's number" in trained["diagnosis"] and trained["advice"] is None


def test_a_fault_is_told_even_at_par_and_choose_is_never_passed_off_as_softmax(written):
    assert (
        "past an ending"
        in cli(
            "train", "cliff", "--learner", written(RIGHT.replace("0.0 if done else ", "")), "--steps", 1
        ).output
    )
    assert "take the place of softmax" in refusal(
        "train", "cliff", "--learner", written(RIGHT + CHOOSE), "--exploration", "softmax"
    )


def test_saving_a_file_that_it_imports_counts_as_a_save(written):
    helper = (path := written("from my_helper import best\n" + with_max("best(q[next_state])"))).with_name(
        "my_helper.py"
    )
    helper.write_text("best = max")
    learner = LearnerFile(path)
    assert not learner.draft.faults and not learner.was_saved()
    helper.write_text("best = min ")
    assert learner.was_saved() and learner.draft.faults[0].kind == "min-for-max"


def test_a_debugger_works_and_prints_stay_out_of_the_json(written):
    path = written(RIGHT + "    print('hello')\n    breakpoint()\n")
    command = [*GAME, "train", "cliff", "--learner", path, "--steps", "1", "--json"]
    done = subprocess.run(command, input="p state + 6\nc\n", capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["steps"] == 1 and "hello" in done.stderr and "(Pdb) 42" in done.stderr


def test_no_file_can_name_a_learner(written):
    path = written(RIGHT)
    for key in ("learner", "algorithm"):
        with pytest.raises(ExplorerError, match="unknown"):
            parse_level(f'map = "SG"\n[training]\n{key} = "mine.py"')
    cli_json("train", "cliff", "--learner", path, "--save", "agent.npz", *SHORT)
    assert load_agent("agent.npz", "cliff").settings is None
    assert "No such option" in cli("serve", "--learner", path).stderr


async def shows(app, words):
    async with asyncio.timeout(60):
        while words not in app.text:
            await asyncio.sleep(0.05)


async def test_in_the_app_each_save_runs_it_again_and_nothing_takes_the_app_down(player, written):
    player.learner = LearnerFile(written("def update(:"))
    async with running(player, "first-steps") as app:
        await shows(app, "mine.py, line 1")
        written(updating("while True:\n    pass"))
        await app.press("right")
        await shows(app, "still running")
        written(updating("import ctypes\nctypes.string_at(0)"))
        await shows(app, "made Python stop")
        written(RIGHT + "    print('[bold]seen\\x1b[2J', alpha)\n")
        await shows(app, "[bold]seen")
        written(RIGHT)
        await shows(app, "You vs agent")
        await app.press("r")
        await shows(app, "mine.py passes the check")
        await app.press("t")
        await app.finish_training()
        assert [each.snapshot.greedy_score for each in app.session.workers.all] == [3, 3]
        await app.press("[ v enter")
        assert app.app.screen.race.opponent.agent.settings.algorithm == "mine.py"


async def test_the_step_view_stops_at_the_first_update_that_differs(player, written):
    player.learner = LearnerFile(written(RIGHT.replace("0.0 if done else ", "")))
    async with running(player, "first-steps") as app:
        await app.press("n n")
        assert "Your code stored that" in app.text
        while "first to differ" not in app.text:
            await app.press("f")
        run = app.app.screen.run
        assert (
            run.last_update().ended
            and "✗ Your code made" in app.text
            and f"Update {run.steps:,} was" in app.text
        )
        written(RIGHT)
        await shows(app, "Update 0")
