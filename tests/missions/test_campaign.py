"""Every mission, played through its screen."""

from collections import Counter
from contextlib import asynccontextmanager
from functools import partial

import pytest

from tests.helpers import cli_json
from tests.missions.solutions import SOLUTIONS, keys_of
from tests.ui.pilot import running
from tui_explorer.missions.catalogue import campaign
from tui_explorer.missions.kinds import KINDS
from tui_explorer.play.player import Player
from tui_explorer.ui.screens.missions.contest import open_contest
from tui_explorer.ui.screens.missions.kinds import screen_for
from tui_explorer.ui.screens.missions.listing import MissionsScreen

MISSIONS = {mission.id: mission for mission in campaign()}


@asynccontextmanager
async def playing(player, mission_id):
    async with running(player, "first-steps", first_page=partial(screen_for, MISSIONS[mission_id])) as app:
        yield app


async def play(app, solution):
    """The keys go to the screen's bindings without the pilot, which waits a while after each."""
    screen = app.app.screen
    actions = {key: binding.action for binding in screen.BINDINGS for key in binding.key.split(",")}
    for key in keys_of(solution, screen):
        if screen.play.outcome:
            break
        await screen.run_action(actions[key])
        if screen.jobs.running:
            await app.settle()
    await app.pilot.pause()
    return screen.play.outcome


def words_on(app):
    return " ".join(app.text.replace("│", " ").split())


def test_there_are_eight_chapters_of_three_or_more_and_every_kind():
    chapters = Counter(mission.chapter for mission in MISSIONS.values())
    assert len(chapters) == 8 and min(chapters.values()) >= 3
    assert {mission.kind for mission in MISSIONS.values()} == set(KINDS)
    assert len({mission.level.fingerprint for mission in MISSIONS.values()}) == len(MISSIONS)


@pytest.mark.parametrize("mission_id", MISSIONS)
async def test_the_obvious_thing_earns_nothing_and_the_solution_three_stars(player, mission_id):
    mission, (solution, obvious) = MISSIONS[mission_id], SOLUTIONS[mission_id]
    async with playing(player, mission_id) as app:
        assert app.app.screen.brief() in words_on(app)
        assert all(hasattr(app.app.screen, f"action_{each.name}") for each in app.app.screen.OFFERS)
        assert player.campaign.records.stars(mission) == 0
        assert await play(app, obvious)
        assert "NOT YET" in app.text and player.campaign.records.stars(mission) == 0
        await app.press("enter")
        outcome = await play(app, solution)
        for _ in range(5):
            if "lost to the dice" in outcome.story:  # perfect play can lose a duel, and is told so
                await app.press("r")
                outcome = await play(app, solution)
        assert "★ ★ ★" in app.text
        assert outcome.story in words_on(app) and mission.card(outcome) in words_on(app)


async def test_a_guess_that_works_is_kept_at_once(player):
    async with playing(player, "the-optimist") as app:
        assert not await play(app, "R" * 13 + "E")
        assert player.campaign.records.stars(MISSIONS["the-optimist"]) == 2


async def test_stars_and_a_personal_best_survive_a_restart(home):
    async with playing(Player(home), "stuck-in-the-mud") as app:
        await app.press("up up" + " right" * 5 + " down down left right" + " right" * 5)
        assert "★ ★ ·" in app.text
    assert cli_json("missions")[0] == {
        "id": "stuck-in-the-mud",
        "chapter": "Reward",
        "kind": "drive",
        "title": "Stuck in the mud",
        "stars": 2,
    }
    async with playing(Player(home), "stuck-in-the-mud") as app:
        await play(app, SOLUTIONS["stuck-in-the-mud"][0])
        assert "New best! It was 2." in app.text
        await app.press("enter")
        assert "Worth the walk" in app.text and "Reward 2 of 3" in app.text


async def test_hints_come_one_at_a_time_on_request(player):
    async with playing(player, "face-the-wall") as app:
        for hint in MISSIONS["face-the-wall"].spec.hints:
            assert hint not in words_on(app)
            await app.press("i")
            assert hint in words_on(app)


async def test_the_preview_follows_the_dial(player):
    async with playing(player, "just-patient-enough") as app:
        for notches, prize in ((0, "coin"), (7, "purse"), (3, "goal")):
            await app.press("right " * notches)
            assert f"It ends at the {prize}" in app.text


async def test_a_contest_with_no_number_is_on_a_map_that_is_new(player):
    async with running(player, "first-steps") as app:
        open_contest(app.app.screen)
        await app.press("enter down")
        assert "Cave 1" in app.text
        await app.press("r")
        assert "Cave 2" in app.text
        await app.press("q")
        open_contest(app.app.screen)
        await app.press("enter")
        assert "Cave 2" in app.text


async def test_nothing_is_locked(player):
    async with running(player, "first-steps", first_page=MissionsScreen) as app:
        await app.press("up enter")
        assert app.app.screen.mission is campaign()[-1]
