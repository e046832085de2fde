import pytest

from tests.helpers import grid, new_run
from tui_explorer import load_level
from tui_explorer.coaching.review import review_game
from tui_explorer.planning.solver import Solver
from tui_explorer.play.race import Race, perfect_opponent, train_opponent, with_whole_curve
from tui_explorer.progress import ignore
from tui_explorer.world.game import read_moves


def opponent(level, strength):
    return train_opponent(Solver(level), new_run(level).settings, strength, ignore)


@pytest.mark.parametrize("level_id", ["frozen-lake-8", "dyna-maze", "bridge"])
def test_perfect_play_makes_no_mistake_and_copying_it_draws(level_id):
    level = load_level(level_id)
    race = Race(level, 7, 1, perfect_opponent(solver := Solver(level)))
    mine, theirs = race.round
    while not mine.over:
        race.move(race.opponent.choose(mine))
    assert mine.moves == theirs.moves
    assert review_game(theirs, solver).mistakes == pytest.approx(0, abs=1e-8)
    assert (race.over, race.tally) == (True, (0, 0))
    assert level_id != "dyna-maze" or len(theirs.moves) == 14


@pytest.mark.parametrize("episodes", [10, 100, 1000])
def test_a_young_opponent_is_the_same_run_stopped_early(episodes):
    level = load_level("four-by-four")
    run = new_run(level)
    run.advance(until_episode=episodes)
    assert (opponent(level, f"{episodes:,} episodes").agent.q == run.q).all()


def test_best_of_three_ends_when_it_is_decided_and_tells_when_the_agent_overtook():
    level = load_level("cliff")
    race = Race(level, 0, 3, opponent(level, "fully trained"))
    race.replay([read_moves(level, "UU" + "R" * 11 + "DD")] * 2)
    assert (race.over, race.tally) == (True, (0, 2))
    episodes = int(race.overtaking(-15).split()[-2])
    scores = {point.episodes: point.score for point in race.opponent.checkpoints}
    assert scores[episodes] > -15 >= scores[max(point for point in scores if point < episodes)]
    assert "drew level" in race.overtaking(-13)


def test_a_young_opponent_is_ready_at_its_age_and_its_curve_comes_later():
    level = load_level("cliff")
    young = opponent(level, "10 episodes")
    assert young.unfinished.episodes == 10
    assert Race(level, 0, 1, young).overtaking(-15) == ""
    whole = with_whole_curve(young, ignore)
    assert whole.checkpoints == opponent(level, "fully trained").checkpoints
    assert whole.agent.episodes == 10


def test_only_a_loss_with_moves_as_good_is_put_down_to_the_dice():
    level = grid("X#/SG/X#", "slip = 0.2")
    solver, told = Solver(level), set()
    perfect = perfect_opponent(solver)
    reckless = perfect._replace(choose=lambda game: 0)
    for seed in range(60):
        for mine, theirs in ((perfect, reckless), (reckless, perfect)):
            race = Race(level, seed, 1, theirs)
            while not race.round.mine.over:
                race.move(mine.choose(race.round.mine))
            race.agent_moves(level.model.max_moves)
            reviews = {game: review_game(game, solver) for game in race.round}
            own, its = reviews.values()
            is_unlucky = own.score < its.score - 1e-9 and own.skill >= its.skill - 1e-9
            assert bool(race.bad_luck(reviews)) == is_unlucky
            told.add((race.round.lead, is_unlucky))
    assert {(-1, True), (-1, False), (1, False)} <= told
