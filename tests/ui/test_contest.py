import threading

import pytest

from tests.helpers import grid
from tests.ui.pilot import running
from tests.ui.test_play import BEST_WAY
from tui_explorer.play.race import Opponent
from tui_explorer.ui.screens import race
from tui_explorer.ui.screens.parts.animation import Animation
from tui_explorer.world.game import Game


async def test_race(player):
    async with running(player, "first-steps") as app:
        await app.press(f"v enter left {BEST_WAY}")
        assert "AGENT WINS" in app.text
        assert "overtook" in app.text
        await app.press("e")
        assert "Score 2 = par 3 - mistakes 1 + luck 0" in app.text


async def test_the_player_moves_while_the_opponent_trains(player, monkeypatch):
    may_finish, find = threading.Event(), race.find_opponent
    monkeypatch.setattr(race, "find_opponent", lambda *given: may_finish.wait() and find(*given))
    async with running(player, "first-steps") as app:
        await app.press("v")
        await app.pilot.press("enter", *BEST_WAY.split())
        text = app.text
        may_finish.set()
        assert "Move 8 of" in text and "The opponent is training" in text
        await app.settle()
        assert "A DRAW" in app.text


def always(action):
    return lambda solver, *_: Opponent("stubborn", lambda game: action, solver.optimal_agent(1), ())


async def test_an_opponent_that_is_lost_uses_up_its_moves_in_five_frames(player, monkeypatch):
    frames = []
    monkeypatch.setattr(race, "find_opponent", always(3))
    monkeypatch.setattr(Animation, "start", lambda self, advance: frames.extend(advance(1) for _ in range(5)))
    async with running(player, grid("SG", "max_moves = 5000")) as app:
        await app.press("v enter right")
        assert frames == [True, True, True, True, False] and "YOU WIN" in app.text


@pytest.mark.parametrize("is_unlucky", [True, False])
async def test_a_loss_to_the_dice_is_told(player, monkeypatch, is_unlucky):
    level = grid("X#/SG/X#", "slip = 0.2")
    mine, theirs = ("right", 0) if is_unlucky else ("up", 1)
    seed = next(each for each in range(99) if Game(level, each, [theirs]).succeeded)
    monkeypatch.setattr(race, "find_opponent", always(theirs))
    async with running(player, level, seed=seed) as app:
        await app.press(f"v down 1 enter {mine}")
        assert "AGENT WINS" in app.text
        assert ("You lost to the dice: your mistakes cost 0, and" in app.text) == is_unlucky


async def test_a_race_that_was_cut_off_resumes(player):
    async with running(player, "textbook") as app:
        await app.press("v right enter up up")
        before = app.app.screen.race.round
    async with running(player, "textbook", seed=99) as app:
        await app.settle()
        assert [game.moves for game in app.app.screen.race.round] == [game.moves for game in before]
        await app.press("q")
    assert player.scorebook.unfinished(app.session.level, "race") == []


async def test_review_shows_costs_and_odds(player):
    async with running(player, "textbook", seed=4) as app:
        await app.press("right right up up right e right right")
        assert "left was better by 0.0189" in app.text
        assert "80% 1,2" in app.text
        await app.press("right right")
        assert "80% goal" in app.text


async def test_no_pane_gives_the_map_away_in_fog(player):
    player.prefer(fog=True)
    async with running(player, "four-by-four") as app:
        await app.finish_training()
        for keys in ("right", "m", "g", "n", "z", "v", "e", "o"):
            await app.press(keys)
            assert not any(
                words in app.text for words in ("red room", "goal +10", "Q-table", "↓ ↓", "spread")
            )
        await app.press("q down")
        assert "red room -10" in app.text, app.text
        assert "●" in app.text
        await app.press("b")
        assert "goal +10" in app.text


async def test_step_shows_the_arithmetic_of_both_kinds_of_move(player):
    async with running(player, "first-steps") as app:
        await app.press("n right")
        assert "Your move: chose right, r = -1" in app.text
        assert "Q(0,0 right) ←─ 0 + 0.5×(-1 + 0.9×0 - 0)" in app.text
        assert "-0.5" in app.text
        await app.press("n")
        assert "Explored" in app.text or "Exploited" in app.text


async def test_quiz(player):
    async with running(player, "cliff") as app:
        await app.press("t")
        await app.finish_training()
        await app.press("z x enter")
        assert "not a number" in app.text
        await app.press("backspace")
        await app.type(f"{app.app.screen.question.solution()[0]:.3f}".replace(".", ","))
        await app.press("enter")
        assert "Right. 1 of 1" in app.text
        await app.press("enter")
        assert "greedy agent" in app.text
