"""Ghost levels, through everything that reads a level."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

from tests.helpers import grid, play
from tests.stand_in import stand_in_policies
from tests.ui.pilot import running
from tui_explorer import ExplorerError, train
from tui_explorer.cli import main
from tui_explorer.examples.datasets import features_of
from tui_explorer.gym import LevelEnv
from tui_explorer.planning.solver import Solver
from tui_explorer.play.draft import Draft
from tui_explorer.play.fog import Fog
from tui_explorer.storage.catalogue import load_level
from tui_explorer.training.settings import resolve
from tui_explorer.world.game import Game
from tui_explorer.world.options import Options

SHIPPED = ("ghost-alley", "ghost-pincer", "ghost-town")


def printed(*words):
    result = CliRunner().invoke(main, list(map(str, words)))
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize("level_id", SHIPPED)
def test_dodging_one_step_ahead_is_not_enough(level_id):
    solver = Solver(level := load_level(level_id))
    level.check_fits(20_000)
    assert resolve(level, Options()).steps < 100_000_000
    assert solver.evaluate(solver.optimal_agent(1.0).policy).success > 0.95
    assert max(solver.evaluate(policy).success for policy in stand_in_policies(level)) <= 0.62


def test_a_table_goes_out_and_comes_back(tmp_path):
    path = tmp_path / "q.csv"
    assert "with the ghosts where they start" in printed(
        "train", "ghost-alley", "--steps", 3_000_000, "--csv", path
    )
    assert "2,3/0,0/2,5" in path.read_text("utf-8-sig")
    score = train("ghost-alley", steps=3_000_000).expected_score
    assert json.loads(printed("evaluate", "ghost-alley", path, "--json"))["expected_score"] == pytest.approx(
        score
    )


def test_gymnasium_has_the_dice_of_the_game():
    env = LevelEnv("ghost-town")
    for seed in range(10):
        env.reset(seed=seed)
        for move in Game(env.level, seed, [0] * 20).moves:
            assert env.step(0)[:3] == (move.next_state, move.reward, bool(move.ending))


def test_a_classifier_can_tell_every_state_apart():
    level = load_level("ghost-alley")
    rows = np.column_stack(list(features_of(level).values()))
    assert len(np.unique(rows, axis=0)) == level.model.states


def test_fog_keeps_a_tiles_reward_secret_when_a_ghost_paid_instead():
    level = grid("S~M/G##", tables='[tiles.M]\neffect = "ghost"')
    fog = Fog(level)
    fog.finish(play(level, "R"))
    assert (fog.scores, fog.paid) == ((-10,), set())


def test_the_spare_ghost_takes_a_free_letter_and_stays_out_of_the_file_until_painted():
    draft = Draft(grid("S.M./...G", tables="[tiles.M]\nreward = -3"), 20_000)
    draft.paint((1, 0), "~")
    assert list(draft.level.spec.tiles) == ["M"]
    draft.paint((1, 1), "W")
    assert draft.level.ghost_cells(draft.level.model.starts[0]) == [(1, 1)]
    draft.undo()
    assert list(draft.level.spec.tiles) == ["M"]


def test_a_ghost_too_many_leaves_the_draft_as_it_was():
    draft = Draft(load_level("ghost-town"), 20_000)
    with pytest.raises(ExplorerError, match=r"editor's limit.*fewer ghosts"):
        draft.paint((2, 2), "M")
    assert draft.is_saved


async def test_painting_a_ghost_and_saving_it(player):
    async with running(player, "four-by-four") as app:
        await app.press("E right right 1 left_square_bracket space ctrl+s")
        await app.press("enter")
    level = load_level(next(player.home.levels.iterdir()))
    assert [(ghost.reward, ghost.chase) for ghost in level.ghosts] == [(-10, 0.6)]
