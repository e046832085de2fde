from tests.ui.pilot import running
from tests.ui.test_play import BEST_WAY


async def test_race(player):
    async with running(player, "first-steps") as app:
        await app.press(f"v enter left {BEST_WAY}")
        assert "AGENT WINS" in app.text
        assert "overtook" in app.text
        await app.press("e")
        assert "Score 2 = par 3 - mistakes 1 + luck 0" in app.text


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
