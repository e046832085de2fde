"""Each shipped task that says how to train is followed through the real form, in order, as a student would."""

import pytest

from tests.lab.students import at_home, play
from tests.ui.pilot import running
from tui_explorer.lab.lab_file import read_lab
from tui_explorer.text import setting

# Words of a task, and what they lead to. Where a task says "find", this is one answer.
FOLLOWING = {
    "settles for the coin": {"gamma": 0.5},
    "gamma of 0.85 or less": {"gamma": 0.85},
    "in 50 episodes": {"episodes": 50},
    "SARSA learn a safer route: alpha 0.1, epsilon 0.1, 10000 episodes": {
        "algorithm": "sarsa",
        "alpha": 0.1,
        "epsilon": 0.1,
        "episodes": 10000,
    },
    "a constant alpha": {"alpha": 0.001},
    "epsilon 0 (T)": {"epsilon": 0},
}
FIELDS = ("algorithm", "alpha", "gamma", "epsilon", "episodes")


@pytest.mark.parametrize(
    ("name", "seed"), [("two-hours", 1), ("week-1", 500), ("week-2", 1), ("week-3", 500)]
)
async def test_following_a_task_completes_it(tmp_path, name, seed):
    player = at_home(tmp_path, name, f"Student {seed}", tmp_path / "work.json")
    for place, level in enumerate(player.enrolment.lab.levels):
        play(player, place, seed=seed)
        if not (tasks := [task for task in level.tasks if task.kind == "train"]):
            continue
        async with running(player, level.level(), seed=seed) as app:
            for task in tasks:
                (typed,) = [typed for words, typed in FOLLOWING.items() if words in task.text]
                await app.press("T")
                for field in [each for each in FIELDS if each not in level.lock.fixed]:
                    if field in typed:
                        await (
                            app.press("right") if field == "algorithm" else app.type(setting(typed[field]))
                        )
                    await app.pilot.press("down")
                await app.press("enter")
                await app.finish_training()
    player.writes.flush()
    done = zip(player.enrolment.lab.tasks, player.coursework.tasks_done, strict=True)
    assert [task.text for (_, task), is_done in done if not is_done and task.kind in ("skill", "train")] == []


def test_the_shipped_numeric_answers_are_the_rule_s():
    answers = [
        task.answer
        for week in ("week-1", "week-2")
        for _, task in read_lab(week).tasks
        if task.kind == "number"
    ]
    assert answers == pytest.approx([5 + 0.5 * (-1 + 0.5 * max(7, 5) - 5), 1 - 0.8 + 0.8 / 2])
