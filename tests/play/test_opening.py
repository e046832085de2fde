import random
import re

import pytest

from tui_explorer.planning.solver import Solver
from tui_explorer.play.opening import EPSILON, Opening, Step
from tui_explorer.ui.views.narration import narration
from tui_explorer.world.game import Game

RIGHT = 1


def walk(opening, dice=None):
    """Straight to the goal, or at random."""
    policy = Solver(opening.level).optimal_agent(0.9).policy
    while opening.is_steered:
        opening.move(int(dice.random() * 4) if dice else int(policy[opening.game.state]))


def reach(step):
    opening = Opening()
    while opening.step < step:
        walk(opening)
        while opening.step == Step.EPSILON and opening.train(500):
            pass
        opening.go_on()
    return opening


@pytest.mark.parametrize("seed", range(20))
def test_what_it_says_of_the_table_is_true_for_a_wanderer(seed):
    opening, dice, said = Opening(), random.Random(seed), {}
    while opening.step <= Step.ALPHA:
        if opening.step == Step.TABLE:
            assert not opening.run.q[opening.level.model.playable].any()
        walk(opening, dice)
        q = opening.run.q[opening.level.model.playable]
        said[opening.step] = (" ".join(narration(opening)), q[::-1, RIGHT].round(9).tolist(), (q != 0).sum())
        opening.go_on()
    assert said[Step.REWARD][0].startswith("+10!")
    words, values, written = said[Step.TABLE]
    assert "worth 10." in words and values[0] == 10 and written == 1
    words, values, _ = said[Step.Q]
    assert "leads to the 10, so it is worth 8." in words and values[:2] == [10, 8]
    words, values, _ = said[Step.GAMMA]
    assert words.startswith("10, 8, 6.4:") and values[:3] == [10, 8, 6.4]
    words, values, _ = said[Step.ALPHA]
    assert "to 15." in words and values[0] == 15


def test_a_walk_that_runs_out_of_moves_begins_again():
    opening = reach(Step.TABLE)
    for action in [RIGHT, *[0] * (opening.level.model.max_moves - 1)]:
        opening.move(action)
    assert (opening.game.moves, opening.run.state) == ([], opening.game.state)


@pytest.mark.parametrize("pace", [1, 7, 100])
def test_training_freezes_on_a_random_move_that_was_not_the_best(pace):
    opening = reach(Step.EPSILON)
    while opening.train(pace):
        pass
    best, went = re.search(r"that (\w+) was best.* went (\w+)", narration(opening)[0]).groups()
    update, names = opening.written, opening.level.model.actions
    row = dict(zip(names, opening.run.q[update.state], strict=True))
    assert update.explored and names[update.action] == went
    assert row[went] < row[best] == max(row.values())
    assert opening.run.epsilon == EPSILON


def test_the_early_race_is_won_even_after_a_long_dawdle():
    opening = reach(Step.EARLY_RACE)
    for _ in range(100):
        opening.move(0)
    walk(opening)
    assert narration(opening)[0].startswith("You win")


def test_the_early_rival_takes_as_long_as_it_is_said_to():
    opening = reach(Step.EARLY_RACE)
    while opening.is_steered:
        opening.move(0)
    first, second = narration(opening)
    moves = len(opening.rival.moves)
    assert Game(opening.level, 0, opening.rival.actions).succeeded
    assert first == f"It got there first, in {moves} moves." and f"needed {moves} moves" in second


@pytest.mark.parametrize(("dawdles", "verdict"), [(False, "A dead heat"), (True, "It got there first")])
def test_the_trained_rival_can_only_be_tied(dawdles, verdict):
    opening = reach(Step.LATE_RACE)
    if dawdles:
        opening.move(0)
    walk(opening)
    assert opening.is_over and narration(opening)[0].startswith(verdict)
