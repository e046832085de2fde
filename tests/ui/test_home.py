import pytest

from tests.terminal import GAME, Terminal
from tests.ui.pilot import running
from tui_explorer.lab.lab_file import read_lab
from tui_explorer.play.coursework import Enrolment
from tui_explorer.play.opening import Step
from tui_explorer.play.player import Player
from tui_explorer.ui.screens.start import opening_page
from tui_explorer.ui.views.narration import narration


async def choose(app, title):
    await app.press("H")
    place = [entry.title for entry in app.app.screen.entries].index(title)
    await app.press("down " * place + "enter")


def names(app):
    return [type(page).__name__.removesuffix("Screen") for page in app.app.pages()]


async def test_the_opening_shows_each_word_and_leads_to_the_first_mission(player):
    async with running(player, "first-steps", first_page=opening_page) as app:
        opening = app.app.screen.opening
        for word in ("reward", "worth 10", "called Q", "gamma γ", "alpha α"):
            await app.press("enter " + "right " * 5)
            assert word in app.text
        await app.press("enter t")
        while opening.train(500):
            pass
        await app.press("left")
        assert "epsilon ε" in app.text
        policy = opening.run.policy()
        for verdict in ("You win", "A dead heat"):
            await app.press("enter")
            while opening.is_steered:
                await app.press(opening.level.model.actions[policy[opening.game.state]])
            assert (
                all(line.replace("*", "") in app.text for line in narration(opening)) and verdict in app.text
            )
        assert opening.step == Step.LATE_RACE
        await app.press("enter")
        assert player.campaign.next_mission().title in app.text and names(app)[:2] == ["Play", "Home"]


def test_only_a_first_start_has_the_opening():
    with Terminal(*GAME) as game:
        game.wait_for("You are the robot")
        game.press("q")
        game.wait_for("Daily map")
        game.press("enter")
        game.wait_for("Move 0 of")
        game.press("right")
        game.wait_for("Move 1 of")
    with Terminal(*GAME) as game:
        game.wait_for("Move 1 of")


@pytest.mark.parametrize(
    ("title", "pages"),
    [
        ("Missions", ["Play", "Home", "Missions"]),
        ("Daily map", ["Play", "Home", "Daily"]),
        ("The opening", ["Play", "Home", "Opening"]),
        ("Free play", ["Play", "Levels"]),
        ("Editor", ["Play", "Editor"]),
    ],
)
async def test_pages_do_not_pile_up(player, title, pages):
    async with running(player, "first-steps", first_page=opening_page) as app:
        for _ in range(2):
            await choose(app, title)
            assert names(app) == pages and "H Home" in app.text


async def test_continue_goes_back_to_the_very_screen(player):
    async with running(player, "first-steps") as app:
        await app.press("n right right")
        before = app.text
        await choose(app, "Continue")
        assert app.text == before


async def test_going_elsewhere_keeps_a_draft_and_a_race(player):
    async with running(player, "first-steps") as app:
        await app.press("E minus")
        await choose(app, "Missions")
        await choose(app, "Editor")
        assert "Your draft is back" in app.text
        await app.press("u q v enter right right")
        await choose(app, "Daily map")
        await app.press("q enter")
        assert names(app) == ["Play", "Race"] and "Move 2 of" in app.text


@pytest.mark.parametrize("title", ["Editor", "Experiments", "From examples"])
async def test_a_lab_that_hides_the_agent_bars_the_workshop(home, tmp_path, title):
    (path := tmp_path / "lab.toml").write_text('hide_agent = true\n[[level]]\nid = "cliff"')
    player = Player(home, enrolment=Enrolment(read_lab(str(path)), "Ann"))
    async with running(player, "cliff") as app:
        await choose(app, title)
        assert type(app.app.screen).__name__ == "HomeScreen" and "stays hidden" in app.text
