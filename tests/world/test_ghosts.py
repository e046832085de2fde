"""Ghosts, against a plain simulation of the manual's rules."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from tests.helpers import grid, play, state_of, where
from tui_explorer import ExplorerError
from tui_explorer.world.level_file import parse_level
from tui_explorer.world.model import FAILS, GOES_ON, SUCCEEDS

WAYS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
GHOSTS = {"A": (-20, 0.6), "B": (-7, 0), "Z": (-9, 1)}
TABLES = '[tiles.E]\neffect = "exit"\nreward = 3\n' + "".join(
    f'[tiles.{letter}]\neffect = "ghost"\nreward = {reward}\nchase = {chase}\n'
    for letter, (reward, chase) in GHOSTS.items()
)


def haunted(rows, rules=""):
    return grid(rows, rules, TABLES)


class Simulation:
    """A situation is the robot's cell, the cells of what it has picked up, and each ghost's reward and cell."""

    def __init__(self, rows, slip):
        self.map = {(r, c): tile for r, row in enumerate(rows.split("/")) for c, tile in enumerate(row)}
        self.slip, self.starts = slip, [cell for cell, tile in self.map.items() if tile == "S"]
        self.ghosts = tuple(
            sorted((*GHOSTS[tile], cell) for cell, tile in self.map.items() if tile in GHOSTS)
        )

    def steps(self, cell):
        around = [(cell[0] + down, cell[1] + right) for down, right in WAYS]
        return [each for each in around if self.map.get(each, "#") not in "#DGXCE"]

    def distance(self, cell, robot):
        seen = {cell}
        for far in range(len(self.map)):
            if robot in seen:
                return far
            seen |= {step for each in seen for step in self.steps(each)}
        return np.inf

    def ghost_turn(self, ghost, robot):
        reward, chase, cell = ghost
        steps = self.steps(cell) or [cell]
        least = min(self.distance(step, robot) for step in steps)
        best = [step for step in steps if self.distance(step, robot) == least]
        draws = [(step, chase / len(best)) for step in best] + [(s, (1 - chase) / len(steps)) for s in steps]
        return [((reward, chase, step), odds) for step, odds in draws if odds]

    def robot_turn(self, robot, held, action):
        for way, odds in ((action, 1 - self.slip), (action - 1, self.slip / 2), (action - 3, self.slip / 2)):
            cell = robot[0] + WAYS[way][0], robot[1] + WAYS[way][1]
            if self.map.get(cell, "#") in ("#" if "K" in map(self.map.get, held) else "#D"):
                cell = robot
            tile = "." if cell in held else self.map[cell]
            reward = {"G": 10, "X": -10, "C": -100, "$": 5}.get(tile, -1)
            ending = {"G": SUCCEEDS, "X": FAILS}.get(tile, GOES_ON)
            cells = self.starts if tile == "C" else [cell]
            for each in cells if odds else ():
                yield each, held | {cell} if tile in "$K" else held, reward, ending, odds / len(cells)

    def outcomes(self, situation, action):
        robot, held, ghosts = situation
        if self.map[robot] == "E":
            return {(situation, 3, SUCCEEDS): 1}
        found = Counter()
        for cell, holds, reward, ending, odds in self.robot_turn(robot, held, action):
            is_over = ending or any(ghost[2] == cell for ghost in ghosts)
            for turn in product(
                *([(each, 1)] if is_over else self.ghost_turn(each, cell) for each in ghosts)
            ):
                after = tuple(sorted(ghost for ghost, _ in turn))
                catches = [ghost[0] for ghost in after if ghost[2] == cell]
                result = (min(catches), FAILS) if catches else (reward, ending)
                found[(cell, holds, after), *result] += odds * np.prod([chance for _, chance in turn])
        return found


def situation_of(level, state):
    things = [cell for cell in np.ndindex(level.height, level.width) if level.rows[cell[0]][cell[1]] in "$K"]
    ghosts = zip(level.ghosts, level.ghost_cells(state), strict=True)
    return (
        level.cell(state),
        frozenset(cell for cell in things if level.is_gone(cell, level.held(state))),
        tuple(sorted((tile.reward, tile.chase, cell) for tile, cell in ghosts)),
    )


@pytest.mark.parametrize(
    ("rows", "slip"),
    [
        ("S..A/.#.#/X..G", 0.2),
        ("S.A/.../A.G", 0),
        ("S.B/.../A.G", 0),
        ("S...Z/.###./....G", 0),
        ("SK.D.G/$A.#A.", 0),
        ("S.A./SCCG/...E", 0.3),
        ("S..G/##X#/A#XZ", 0),
    ],
)
def test_the_model_is_the_simulation(rows, slip):
    level, simulation = haunted(rows, f"slip = {slip}"), Simulation(rows, slip)
    model, world = level.model, level.model.outcomes
    situations = [situation_of(level, state) for state in range(model.states)]
    assert len(set(situations)) == len({level.state_name(s) for s in range(model.states)}) == model.states
    assert len({level.state_label(state) for state in range(model.states)}) == model.states
    assert [situations[s] for s in model.starts] == [(s, set(), simulation.ghosts) for s in simulation.starts]
    assert {*world.next_state, *model.starts} == set(range(model.states))
    assert model.playable[world.next_state[world.ending == GOES_ON]].all()
    for state, action in np.argwhere(model.allowed):
        found = Counter()
        for entry in model.entries(state, action):
            result = situations[world.next_state[entry]], world.reward[entry], world.ending[entry]
            found[result] += world.probability[entry]
        assert dict(found) == pytest.approx(dict(simulation.outcomes(situations[state], action)))


def test_being_caught_either_way():
    level = haunted("S..Z/..../G...")
    walked_into, reached = play(level, "RR"), play(level, "URU")
    assert (where(walked_into), walked_into.score, walked_into.ending) == ("0,2/0,2", -10, FAILS)
    assert (where(reached), reached.score, reached.ending) == ("0,1/0,1", -10, FAILS)
    assert [level.was_caught(move) for move in reached.moves] == [False, True]
    assert not level.was_caught(play(level, "DD").moves[-1])


def test_a_ghost_that_pays_is_a_success():
    game = play(grid("GSM", tables='[tiles.M]\neffect = "ghost"\nreward = 4'), "R")
    assert (game.score, game.succeeded) == (4, True)


def test_states_like_keeps_the_ghosts_and_what_is_held():
    level, everything = haunted("S$.A/.#../...G"), slice(None)
    situations = {situation_of(level, state): state for state in range(level.model.states)}
    for (_, *rest), state in situations.items():
        expected = [
            [situations.get(((row, column), *rest), -1) for column in range(1, 4)] for row in range(3)
        ]
        assert level.states_like(state, everything, slice(1, 4)).tolist() == expected


@pytest.mark.parametrize(
    ("rows", "name", "label"),
    [
        ("S$$$$G", "0,0", "0,0"),
        ("S$$/.$./$.G", "1,1+$-$-", "1,1 gem 1+3"),
        ("SK$DG", "0,2+K$", "0,2 key gem"),
        ("S.A/..G", "0,0/0,2", "0,0 vs 0,2"),
    ],
)
def test_labels(rows, name, label):
    level = haunted(rows)
    assert level.state_label(state_of(level, name)) == label


def test_the_source_gives_the_level_again_and_chase_is_a_rule():
    level = haunted("S.A/..G")
    assert parse_level(level.source).fingerprint == level.fingerprint
    assert parse_level(level.source.replace("0.6", "0.5")).fingerprint != level.fingerprint


@pytest.mark.parametrize(
    ("rows", "tables", "message"),
    [
        ("SAAA" + "." * 200 + "G", TABLES, "states, and the limit.*fewer ghosts"),
        ("SAB......G/" + "........../" * 8, TABLES, "outcomes, and the limit.*fewer ghosts"),
        ("S" + "A" * 500 + "G", TABLES, "500 ghosts"),
        ("STG", "[tiles.T]\nchase = 0.5", "only a ghost can chase"),
        ("STG", '[tiles.T]\neffect = "ghost"\nchase = 2', "chase"),
        ("S.G", '[tiles.S]\neffect = "ghost"', "start cannot"),
        ("SZG", TABLES, "cannot be reached.*ghosts"),
    ],
)
def test_refusals(rows, tables, message):
    with pytest.raises(ExplorerError, match=f"(?s){message}"):
        grid(rows, tables=tables)
