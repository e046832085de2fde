import pytest

from tests.helpers import grid
from tests.ui.pilot import running
from tui_explorer.play.player import Player
from tui_explorer.storage.catalogue import COURSE

BEST_WAY = "right right down right right up right right"


async def test_a_first_game_from_hint_to_next_level(player):
    async with running(player, "first-steps") as app:
        assert "You are @. Reach G" in app.text
        await app.press("l d j right l w d right")
        assert "GOAL!  You scored 3 in 8 moves" in app.text
        await app.press("t")
        await app.finish_training()
        assert "a tie!" in app.text
        await app.press("enter")
        assert "Four by four" in app.text
    assert [entry.medal for entry in player.scorebook.entries()] == ["gold"]


@pytest.mark.parametrize("level_id", COURSE)
async def test_every_level_shows_all_four_panes_at_80x24(player, level_id):
    async with running(player, level_id) as app:
        assert all(words in app.text for words in ("Q-table", "Training", "You vs agent", "? Help", "q Quit"))
        assert app.session.par is not None


async def test_a_slip_is_told(player):
    async with running(player, grid(".../S../..G", "slip = 1")) as app:
        await app.press("right")
        assert "chose right, slipped " in app.text


async def test_the_form_refuses_bad_values_and_then_trains(player):
    async with running(player, "near-and-far") as app:
        await app.press("T down down 7 enter")
        assert "gamma: 7 is out of range" in app.text
        await app.press("home 0 . enter")
        await app.finish_training()
        assert "Gamma 0.7 prefers the near" in app.text


async def test_workers_run_side_by_side_while_the_player_moves(player):
    async with running(player, "frozen-lake-8") as app:
        await app.press("minus minus minus t t x left_square_bracket p up")
        first, second = app.session.workers.all
        second.wait()
        assert (first.paused, second.snapshot.status, len(app.session.game.moves)) == (True, "stopped", 1)


async def test_the_table_marks_the_best_move_follows_the_robot_and_scrolls(player):
    async with running(player, "cliff") as app:
        await app.press("t")
        await app.finish_training()
        await app.press("up right")
        assert ">2,1 -13 *-11 -113 -13" in " ".join(app.text.split())
        await app.press("home")
        assert " 0,0 " in app.text


async def test_an_agent_is_saved_and_loaded(player):
    async with running(player, "cliff") as app:
        await app.press("t")
        await app.finish_training()
        await app.press("ctrl+s ctrl+o")
        assert (app.session.workers.snapshot.status, app.session.workers.snapshot.greedy_score) == (
            "loaded",
            -13,
        )


async def test_ascii_covers_every_screen(player):
    async with running(player, grid("S.G", 'name = "Café 迷路"'), ascii_only=True) as app:
        await app.press("t")
        await app.finish_training()
        for keys in ("right", "question_mark", "q T", "escape o", "q ctrl+p"):
            await app.press(keys)
            assert app.text.isascii()


async def test_markup_in_a_level_stays_text(player, home):
    home.levels.mkdir(parents=True)
    (home.levels / "odd.toml").write_text('name = "[/]x[@click=app.quit]"\ndescription = "[b]y"\nmap = "SG"')
    async with running(player, "odd") as app:
        assert "[/]x[@click=app.quit]" in app.text
        await app.press("o")
        assert "[b]y" in app.text


async def test_the_picker_previews_shows_medals_and_survives_a_broken_level(player, home):
    home.levels.mkdir(parents=True)
    (home.levels / "broken.txt").write_text("S?G")
    async with running(player, "first-steps") as app:
        await app.press(f"{BEST_WAY} o")
        assert "★★★" in app.text
        assert "score 3  skill 3" in app.text
        await app.press("end enter")
        assert "unknown tile" in app.text
        await app.press("home down down enter")
        assert app.session.level.id == "mud"


async def test_the_palette_runs_commands(player):
    async with running(player, "cliff") as app:
        await app.press("colon")
        await app.type("review")
        await app.press("enter")
        assert "no game to review" in app.text


async def test_any_size(player):
    async with running(player, "textbook") as app:
        await app.press("t")
        await app.finish_training()
        for size in ((1, 1), (20, 5), (63, 18), (300, 3), (13, 90), (200, 60)):
            await app.pilot.resize_terminal(*size)
            await app.press("left")
        assert "0.745" in app.text


async def test_the_theme_is_remembered(player):
    async with running(player, "cliff") as app:
        await app.press("ctrl+t down enter")
    assert Player(player.home).preferences.theme == "explorer-light"


async def test_opening_the_same_level_again_loses_no_move(player):
    async with running(player, "cliff") as app:
        await app.press("up right o enter")
        assert "Move 2 of" in app.text


async def test_agents_survive_opening_a_level_again(player):
    async with running(player, "cliff") as app:
        await app.press("t p o enter")
        assert app.session.workers.snapshot.active
        await app.press("p")
        await app.finish_training()
        table = app.session.workers.snapshot.agent.q
        for keys in ("b b", "o down enter o up enter"):
            await app.press(keys)
            assert [worker.snapshot.agent.q is table for worker in app.session.workers.all] == [True]
        await app.press("t")
        assert app.session.workers.selected.number == 2


async def test_keys_typed_after_q_are_not_played(player):
    async with running(player, "cliff") as app:
        screen = app.app.screen
        for command in ("steering.move(0)", "leave", "steering.move(1)", "training.train"):
            await screen.run_action(command)
        assert (app.session.game.actions, app.session.workers.all) == ([0], [])


async def test_the_palette_runs_a_part_s_command_and_offers_no_spoiler_in_fog(player):
    async with running(player, "cliff") as app:
        await app.press("colon")
        await app.type("faster")
        await app.press("enter")
        assert "speed ×4" in app.text
        await app.press("b e")
        assert "That would give the map away" in app.text
        await app.press("colon")
        await app.type("re")
        assert "Restart" in app.text and "Review" not in app.text
