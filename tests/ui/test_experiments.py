import asyncio

import pytest

from tests.helpers import ALGORITHM_NAMES
from tests.ui.pilot import running


async def test_a_sweep_fills_in_and_a_cell_opens_its_agent(player, home):
    async with running(player, "cliff") as app:
        await app.press("X enter")
        assert "400 of 400 runs" in app.text
        assert all(words in app.text for words in ("alpha →", "±", "B sarsa", "95% interval of A"))
        await app.press("m")
        assert "*-13" in app.text
        await app.press("ctrl+e q down right")
        expected = app.app.screen.sweep.tallies[5].column("expected_score")[0]
        await app.press("enter")
        await app.finish_training()
        snapshot = app.session.workers.snapshot
        assert (snapshot.agent.settings.algorithm, snapshot.agent.settings.alpha) == ("sarsa", 0.3)
        assert snapshot.greedy_score == expected
    assert len(list(home.exports.glob("*.csv"))) == 2


async def test_value_iteration_sweep_by_sweep(player):
    async with running(player, "book-grid") as app:
        await app.press("i n n")
        assert app.app.screen.plan.agent.by_name()["values"]["0,2"] == pytest.approx(0.72)
        await app.press("n")
        assert "After sweep 3" in app.text
        assert "0.78" in app.text


async def test_the_table_shows_its_distance_from_the_optimal_one(player):
    async with running(player, "first-steps") as app:
        await app.press("m m")
        assert "Q - optimal Q · most 10" in app.text
        await app.press("T down 1 enter")
        await app.finish_training()
        assert "Q - optimal Q · most 0 " in app.text


@pytest.mark.parametrize("algorithm", ALGORITHM_NAMES[1:])
async def test_every_algorithm_trains_steps_and_races(player, algorithm):
    async with running(player, "four-by-four") as app:
        await app.press("T" + " right" * ALGORITHM_NAMES.index(algorithm) + " enter")
        await app.finish_training()
        await app.press("n n n")
        assert f"Step · {algorithm}" in app.text
        await app.press("q v enter down")
        assert app.app.screen.race.opponent.agent.settings.algorithm == algorithm


async def test_work_may_outlive_its_screen(player):
    async with running(player, "cliff") as app:
        await app.press("i")
        screen = app.app.screen
        await app.press("q")
        assert await asyncio.get_running_loop().run_in_executor(None, lambda: screen.session) is app.session
