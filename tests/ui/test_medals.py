"""Medals, ticks and praise go only to the games that earned them."""

import asyncio
import threading

import pytest

from tests.coaching.test_waste import DYNA_ROUTE
from tests.helpers import cli_json, grid, play
from tests.lab.test_labs import LAB, write_lab
from tests.ui.pilot import running
from tests.ui.test_play import BEST_WAY
from tui_explorer.lab.lab_file import read_lab
from tui_explorer.planning.solver import Solver
from tui_explorer.play.player import Enrolment, Player

KEYS = {"U": "up", "R": "right", "D": "down", "L": "left"}


def medals(player):
    player.writes.flush()
    return [entry.medal for entry in player.scorebook.rated_entries()]


async def test_wandering_is_told_and_is_not_gold(player):
    async with running(player, "dyna-maze") as app:
        await app.press(" ".join(KEYS[move] for move in "UD" + DYNA_ROUTE))
        assert "2 moves wasted, so no gold" in app.text
        await app.press("e")
        assert "right was 2 moves quicker" in app.text
        assert "Score 1 = par 1 - mistakes 0 + luck 0 · 2 moves wasted" in app.text
        await app.press("q enter " + " ".join(KEYS[move] for move in DYNA_ROUTE))
    assert medals(player) == ["silver", "gold"]


async def test_waste_is_not_blamed_for_what_a_mistake_lost(player):
    async with running(player, "near-and-far") as app:
        await app.press("left left")
        assert "Mistakes cost 9." in app.text


@pytest.mark.parametrize(
    "peek", ["m m m m", "n m q", "i n q", "E q", "e q", "o e q q", "M enter q q", "b b m m m m"]
)
async def test_any_look_at_the_answer_forfeits_the_medal_even_after_quitting(player, home, peek):
    level = player.levels.save(grid("S./#G", 'name = "mine"').spec)
    async with running(player, level) as app:
        await app.press(f"right down r right {peek}")
        assert "mine · no medal" in app.text
    async with running(player := Player(home), level) as app:
        await app.press("down")
        assert "earns no medal" in app.text
        await app.press("enter right down")
    assert medals(player) == ["gold", "", "gold"]


async def test_arrows_that_stay_on_forfeit_every_game_but_study_between_games_is_free(player):
    async with running(player, grid("SG")) as app:
        await app.press("m right r right m m m r e q right")
    assert medals(player) == ["", "", "gold"]


async def test_a_game_put_aside_is_marked_too(player):
    async with running(player, grid("S.G")) as app:
        await app.press("b right b m b right")
    assert medals(player) == [""]


async def test_a_review_in_the_middle_of_a_race_counts(player):
    async with running(player, "first-steps") as app:
        await app.press(f"v down backspace 3 enter {BEST_WAY} enter")
        if app.app.screen.race.round.mine.over:  # that Enter let the agent finish
            await app.press("enter")
        await app.press("right e q")
    async with running(player, "first-steps") as app:
        await app.settle()
        await app.press(BEST_WAY.removeprefix("right"))
    assert medals(player) == ["gold", ""]


async def test_the_perfect_opponent_s_table_is_not_shown(player):
    async with running(player, "nim") as app:
        app.session.face("perfect", app.session.solver.optimal_agent(1.0), second=False)
        await app.press("right")
        assert "Against: perfect" in app.text
        assert "1.000" not in app.text


async def test_a_helped_game_earns_no_tick_here_or_from_the_grader(tmp_path, home):
    path = write_lab(tmp_path, LAB.replace("hide_agent = true", ""))
    (tmp_path / "in").mkdir()
    lab = read_lab(path)
    player = Player(home, enrolment=Enrolment(lab, "Al", hand_in=tmp_path / "in" / "al.json"))
    async with running(player, lab.levels[0].level()) as app:
        for keys, ticks in (("m right right", 0), ("m m m r right right", 1)):
            await app.press(keys)
            player.writes.flush()
            (row,) = cli_json("grade", path, tmp_path / "in")
            assert sum(player.coursework.tasks_done) == row["tasks_done"] == ticks


async def test_medals_belong_to_the_map_that_they_were_won_on(player, home):
    home.levels.mkdir(parents=True)
    (path := home.levels / "mine.txt").write_text("SG")
    async with running(player, "mine") as app:
        await app.press("right")
        for rows, has_gold in (("S.G", False), ("SG", True)):
            path.write_text(rows)
            await app.press("o")
            assert ("★" in app.text, "gold on 1" in app.text) == (has_gold, has_gold)
            assert ("old map" in app.text) != has_gold
            await app.press("q")


async def test_leaving_the_picker_stops_its_solver(player, monkeypatch):
    player.scorebook.add(play(grid("S.G"), "RR"), "play")
    level = player.levels.save(grid("S..G", 'name = "mine"').spec)
    player.scorebook.add(play(level, "RRR"), "play")
    began, left = threading.Event(), threading.Event()

    def slow_par(solver):
        began.set()
        left.wait(60)
        solver.progress(0.5)
        return 0.0

    async with running(player, "cliff") as app:
        monkeypatch.setattr(Solver, "par", property(slow_par))
        await app.pilot.press("o")
        assert await asyncio.to_thread(began.wait, 60)
        await app.pilot.press("q")
        await app.pilot.pause()
        left.set()
        await app.settle()
    assert [entry.par for entry in player.scorebook.entries()] == [None, None]
