"""What the play screen teaches and tells."""

import pytest

from tests.helpers import cli_json, grid
from tests.ui.pilot import running
from tests.ui.test_play import BEST_WAY
from tui_explorer.lab.lab_file import read_lab
from tui_explorer.play.player import Enrolment, Player
from tui_explorer.ui.views.dial import dial_line
from tui_explorer.world.options import Options


def footer(app):
    return " ".join(app.text.splitlines()[-1].split())


async def test_the_player_s_moves_fill_the_table_until_an_agent_trains(player):
    async with running(player, "first-steps", size=(140, 40)) as app:
        await app.press("right")
        assert "Q-table · from your moves" in app.text
        assert "Q(0,0 right) = -0.5" in app.text and "= 0 + 0.5×(-1 + 1×0 - 0)" in app.text
        await app.press("t")
        await app.finish_training()
        assert "Q-table · worker 1" in app.text and "0.5×" not in app.text


async def test_a_run_ends_with_a_sentence_whether_done_or_stopped(player):
    async with running(player, "cliff") as app:
        await app.press("t")
        await app.finish_training()
        assert "Its best moves score -13" in app.text and "random" in app.text
        await app.press("minus minus minus t x")
        await app.finish_training()
        assert "It was stopped" in app.text


async def test_a_finish_shows_its_stars_what_kept_them_away_and_a_personal_best(player):
    async with running(player, "first-steps") as app:
        await app.press(f"left left {BEST_WAY}")
        assert "★··" in app.text and "Bronze. Mistakes cost 2. Silver allows 0.45." in app.text
        await app.press(f"enter {BEST_WAY}")
        assert "★★★" in app.text and "Gold, and a personal best! No mistakes!" in app.text
    async with running(player, "first-steps") as app:
        await app.press(BEST_WAY)
        assert "Gold." in app.text and "personal best" not in app.text


async def test_silver_and_no_medal_say_what_the_next_one_takes(player):
    async with running(player, grid("XS.G", tables="[tiles.G]\nreward = 21")) as app:
        await app.press("left")
        assert "No medal." in app.text and "Any win earns bronze." in app.text
        await app.press("enter up up up up right right")
        assert "Bronze, and a personal best!" in app.text
        await app.press("enter up right right")
        assert "★★·" in app.text and "Mistakes cost 1. Gold allows 0.2." in app.text


async def test_a_level_that_cannot_be_won_earns_no_medal(player):
    async with running(player, grid("S...G", "max_moves = 2")) as app:
        await app.press("right right")
        assert "No medal. No game can be won" in app.text and "★" not in app.text
    assert [game["medal"] for game in cli_json("scores")] == [""]
    assert [entry.medal for entry in Player(player.home).scorebook.entries()] == [""]


async def test_the_footer_has_the_few_keys_of_the_moment(player):
    async with running(player, "first-steps") as app:
        assert footer(app).startswith("←↑↓→ Move t Train o Levels ")
        await app.press(BEST_WAY)
        assert footer(app).startswith("Enter Next level e Review t Train o Levels ")
        await app.press("minus minus minus t")
        assert footer(app).startswith("p Pause f Full speed x Stop - Slower ")
        assert "Quiz" not in footer(app)
        await app.press("x question_mark")
        assert "Step" in app.text


@pytest.mark.parametrize(("share", "drawn"), [(0, "a ●──── 1"), (0.5, "a ━━●── 1"), (7, "a ━━━━● 1")])
def test_a_dial_fills_its_width(share, drawn):
    assert "".join(text for text, _ in dial_line("a", share, "1", 15)) == drawn.ljust(15)


async def test_dials_turn_take_numbers_and_the_rest_unfolds(player):
    async with running(player, "cliff") as app:
        await app.press("T")
        assert all(word in app.text for word in ("haste", "patience", "curiosity", "practice"))
        assert "alpha schedule" not in app.text
        await app.press("down left down left left 0 . 7 7 right down down left left down")
        assert "alpha schedule" in app.text
        await app.press("right enter")
        wanted = Options(alpha=0.4, alpha_schedule="linear", gamma=0.8, episodes=1000, seed=1)
        assert app.session.workers.selected.asked == wanted
        await app.press("T ctrl+r enter")
        assert app.session.workers.selected.asked == wanted


async def test_the_form_starts_afresh_but_for_the_algorithm_and_the_seed(player):
    async with running(player, "cliff") as app:
        await app.press("T right up up 5 0 enter")
        assert app.session.workers.selected.asked == Options(algorithm="sarsa", steps=50, seed=1)
        await app.press("T enter")
        assert app.session.workers.selected.asked == Options(algorithm="sarsa", seed=1)


async def test_the_shipped_lab_s_hints_work_one_after_the_other(home):
    lab = read_lab("two-hours")
    cliff = next(each for each in lab.levels if each.level().id == "cliff")
    player = Player(home, enrolment=Enrolment(lab, "Al"))
    async with running(player, cliff.level()) as app:
        await app.press("up " + "right " * 11 + "down")
        assert "Task: Teach Q-learning" in app.text
        await app.press("T")
        assert "set by the lab" in app.text
        await app.press("down down down 5 0 enter")
        await app.finish_training()
        player.writes.flush()
        await app.press("r")
        assert "alpha 0.1, epsilon 0.1, 10000 episodes." in app.text
        await app.press("T right down 0 . 1 down 0 . 1 down 1 0 0 0 0 enter")
        await app.finish_training()
        player.writes.flush()
        assert player.coursework.next_task(cliff) is None
