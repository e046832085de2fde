from tests.helpers import grid
from tests.ui.pilot import running
from tui_explorer import load_level
from tui_explorer.play.player import Limits, Player


def squeezed(text):
    return " ".join(text.split())


async def test_the_step_view_reproduces_the_rooms_episodes(player):
    async with running(player, "rooms") as app:
        await app.press("n right enter")
        assert "Q(B F) ←─ 0 + 1×(100 + 0.8×0 - 0)" in app.text
        await app.press("r enter")
        assert "Q(D B) ←─ 0 + 1×(0 + 0.8×100 - 0)" in app.text
        await app.press("right enter")
        assert "D - *80 0 - 0 -" in squeezed(app.text)


async def test_r_and_q_as_matrices_with_dashes_and_scaled(player):
    async with running(player, "commute") as app:
        await app.press("t")
        await app.finish_training()
        await app.press("m")
        assert "scaled to 100" in app.text
        await app.press("m")
        assert "home -15.000 -6.500 -" in squeezed(app.text)
        await app.press("enter enter")
        assert "You scored -30" in app.text


async def test_nim_against_a_perfect_opponent_is_lost_and_stored(player):
    async with running(player, "nim") as app:
        await app.press("v right down right enter")
        assert "Against: perfect" in app.text
        await app.press("down down right")
        assert "Take 2 from C" in app.text
        assert ">C2 1,3,3,7 0.000" in squeezed(app.text)
        while not app.session.game.over:
            await app.press("enter")
        assert "YOU LOSE" in app.text
        await app.press("e")
        assert "Score -1 = par -1 - mistakes 0 + luck 0" in app.text
    assert player.scorebook.replay(1).moves == app.session.game.moves


def policy(app):
    return app.app.screen._analysis.optimal.by_name()["policy"]


async def test_the_policy_flips_as_the_step_reward_falls_and_undo_brings_it_back(player):
    async with running(player, "textbook") as app:
        await app.press("E")
        assert policy(app)["1,2"] == "up"
        await app.press("minus " * 5)
        assert policy(app)["1,2"] == "right"
        await app.press("u " * 5)
        assert "par 0.745" in squeezed(app.text)
        assert "not saved" not in app.text


async def test_painting_with_keys_and_mouse_then_saving(player):
    async with running(player, grid("S../.../..G", 'name = "../x"')) as app:
        await app.press("E right space")
        canvas = app.app.screen.query_one("#map")._canvas
        x, y = next((x, y) for y in range(20) for x in range(50) if canvas.locate(x, y) == (1, 0))
        await app.pilot.click("#map", offset=(x + 1, y + 1))
        await app.settle()
        assert "The goal cannot be" in app.text
        await app.press("7 T down down 0 enter q enter enter")
        assert app.session.level.id == "my-x"
    assert load_level("my-x").rows == ["S#.", "~..", "..G"]
    assert load_level("my-x").spec.step_reward == 0


async def test_unsaved_work_survives_a_hang_up_until_it_is_discarded(player):
    async with running(player, "cliff") as app:
        await app.press("E up 8")
    async with running(player, "cliff") as app:
        assert "You have a draft" in app.text
        await app.press("E")
        assert app.app.screen.draft.level.rows[2][0] == "$"
        await app.press("q left enter")
    assert player.scorebook.unfinished(app.session.level, "draft") == []


async def test_saving_replaces_no_other_level(player, home):
    home.levels.mkdir(parents=True)
    (home.levels / "my-cliff-walk.toml").write_text("precious")
    async with running(player, "cliff") as app:
        await app.press("E up 8 ctrl+s enter")
        assert "already a level" in app.text
    assert (home.levels / "my-cliff-walk.toml").read_text() == "precious"


async def test_generating_obeys_a_servers_limit_and_a_large_map_scrolls(home):
    async with running(Player(home, Limits(states=2500)), "cliff") as app:
        await app.press("N left down 5 1 enter")
        assert "from 4 to 50" in app.text
        await app.press("backspace 0 enter" + " down" * 12)
        assert "12 @" in squeezed(app.text)


async def test_work_after_a_save_is_kept_too(player):
    async with running(player, "cliff") as app:
        await app.press("E up 8 ctrl+s enter right 7")
    async with running(player, player.last_level()) as app:
        await app.press("E")
        assert app.app.screen.draft.level.rows[2].startswith("$~")
