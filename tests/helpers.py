"""Shorthand that many tests share."""

import json
import random

from click.testing import CliRunner
from hypothesis import assume
from hypothesis import strategies as st

from tui_explorer import ExplorerError
from tui_explorer.algorithms import ALGORITHMS
from tui_explorer.cli import main
from tui_explorer.training.run import Run
from tui_explorer.training.settings import resolve
from tui_explorer.world.game import Game, read_moves
from tui_explorer.world.level_file import parse_level
from tui_explorer.world.options import Options

ALGORITHM_NAMES = tuple(ALGORITHMS)


def grid(rows, rules="", tables=""):
    """A level from rows split by slashes."""
    return parse_level(f'{rules}\nmap = """\n{rows.replace("/", chr(10))}\n"""\n{tables}')


def play(level, moves, seed=0):
    return Game(level, seed, read_moves(level, moves))


def where(game):
    return game.level.state_name(game.state)


def state_of(level, name):
    return next(state for state in range(level.model.states) if level.state_name(state) == name)


def new_run(level, **options):
    return Run(level, resolve(level, Options.of(**options)))


def random_game(level, seed):
    game, dice = Game(level, seed), random.Random(seed)
    while not game.over:
        game.move(dice.choice(level.model.allowed[game.state].nonzero()[0].tolist()))
    return game


def cli(*args):
    return CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)


def cli_json(*args):
    result = cli(*args, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def refusal(*args):
    result = cli(*args)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def roughened(text, place):
    """The same file to a reader: with CRLF, and a blank line after the line at `place`."""
    end = text.find("\n", place) + 1
    return (text[:end] + "\n" + text[end:]).replace("\n", "\r\n")


@st.composite
def small_grids(draw):
    """Any mix of tiles, wind and slip."""
    width, height = draw(st.integers(2, 4)), draw(st.integers(1, 3))
    tiles = draw(
        st.lists(st.sampled_from(".....#XC~$KDSE"), min_size=width * height, max_size=width * height)
    )
    tiles[0], tiles[-1] = "S", "G"
    rows = "/".join("".join(tiles[row * width : (row + 1) * width]) for row in range(height))
    wind = draw(st.lists(st.sampled_from([0, 0, 0, 1]), min_size=width, max_size=width))
    slip, step = draw(st.sampled_from([0, 0.2, 1])), draw(st.sampled_from([-1, 0, 0.5]))
    rules = f"slip = {slip}\nstep_reward = {step}\nwind = {wind}\nmax_moves = {draw(st.integers(1, 12))}"
    try:
        return grid(rows, rules, '[tiles.E]\nreward = -3\neffect = "exit"')
    except ExplorerError:
        assume(False)
