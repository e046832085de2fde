"""The map, its effects, the curves and the graphs, as text."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.helpers import grid, play
from tests.terminal import GAME, Terminal
from tests.ui.pilot import running
from tests.ui.test_wording import banner, board, painted
from tui_explorer import load_level
from tui_explorer.planning.solver import Solver
from tui_explorer.text import ascii_twin
from tui_explorer.training.agent import Agent
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.themes import SIXTEEN, THEMES, Ink
from tui_explorer.ui.views import things
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import FLASH, Canvas, Lines, length
from tui_explorer.ui.views.plot import Plot, Series
from tui_explorer.ui.views.scene import Scene
from tui_explorer.ui.views.table import TableView
from tui_explorer.ui.views.training import TrainingView
from tui_explorer.ui.views.words import brief_update
from tui_explorer.world.game import Game
from tui_explorer.world.options import Options

GHOST = '[tiles.B]\neffect = "ghost"\nchase = 1.0'
THINGS = [thing for thing in vars(things).values() if isinstance(thing, things.Thing)]


def in_play(game, **more):
    return presenter_for(game.level).game_board(Scene(game.level, **more), game)


def at(seconds, view, canvas):
    canvas.effects.tick(seconds)
    return view.paint(canvas)


def rows_with(lines, wanted):
    return [row for row, line in enumerate(lines) if any(wanted in span for span in line)]


@pytest.mark.parametrize("name", ["book-grid", "bridge", "cliff", "first-steps", "gems", "mud"])
@pytest.mark.parametrize("size", [(42, 11), (78, 14), (86, 23), (124, 37)])
def test_the_map_fills_its_pane_one_way_or_the_other(name, size):
    level, canvas = load_level(name), Canvas(*size)
    lines = board(Scene(level)).paint(canvas)
    found = {(x, y): cell for x in range(size[0]) for y in range(size[1]) if (cell := canvas.locate(x, y))}
    assert len(set(found.values())) == level.width * level.height
    assert len(lines) <= size[1]
    assert max(len({place[axis] for place in found}) / size[axis] for axis in (0, 1)) > 0.75


@settings(max_examples=150)
@given(st.integers(12, 130), st.integers(1, 40), st.sampled_from([0.737, -0.737, -13.25, 1234.5, -99999]))
def test_values_touch_neither_walls_nor_each_other(width, height, value):
    level = grid("S.#..\n....G")
    lines = painted(board(Scene(level, agent=Agent(level, level.model.blank_table() + value))), width, height)
    assert len(lines) <= height or height < 3
    assert not re.search(r"\d#|#[-.\d]|\d-|\.\d+\.", "\n".join(lines[:-2]))


def test_things_differ_in_ascii_without_colour():
    drawn = {thing.drawn(4, 1)[0] for thing in THINGS}
    assert (
        len({"".join(map(ascii_twin, text)) for text in drawn}) == len(drawn) == len(THINGS) - 1
    )  # ice is floor


def test_tiles_are_drawn_by_name_and_two_of_a_kind_are_told_apart():
    tables = '[tiles.W]\nname = "deep water"\n[tiles.A]\neffect = "collect"\nreward = 9'
    looks = things.things_of(grid("SWA$G", tables=tables))
    assert looks["W"] == things.WATER
    assert (looks["A"].icon, looks["$"].icon) == ("<A>", "<$>")


def test_the_editor_s_cursor_shows_on_every_tile():
    level = grid("GS#X~B", tables=GHOST)
    for column in range(level.width):
        assert "bold reverse text" in str(board(Scene(level, cursor=(0, column))).paint(Canvas(42, 11)))


def test_exits_do_not_flatten_the_heat():
    level = load_level("textbook-exit")
    lines = board(Scene(level, agent=Solver(level).optimal_agent(1.0))).paint(Canvas(86, 23))[:-2]
    shades = {role.split()[-1] for line in lines for _, role in line if "heat" in role}
    assert {"heat0", "heat5"} < shades


def test_an_exit_asks_for_one_more_move_until_it_is_taken():
    game = play(grid("SG", tables='[tiles.G]\neffect = "exit"'), "R")
    assert "One more move" in "".join(painted(in_play(game), 42, 11))
    game.move(0)
    assert game.succeeded
    assert "One more move" not in "".join(painted(in_play(game), 42, 11))


def test_the_trail_fades_and_then_goes():
    lines = in_play(play(grid(f"S{'.' * 14}G"), "R" * 13)).paint(Canvas(52, 3))
    marks = [(text.strip(), role.split()[-3]) for text, role in lines[1][2:14]]
    assert list(dict.fromkeys(marks)) == [("·", "faint"), ("•", "trail"), ("•", "accent"), ("●", "accent")]


def test_a_slip_shows_the_move_that_was_meant():
    games = [Game(load_level("frozen-lake"), seed, [1]) for seed in range(12)]
    assert {game.moves[0].taken for game in games} == {0, 1, 2}
    for game in games:
        assert ("→?" in "".join(painted(in_play(game), 42, 11))) == game.moves[0].slipped


def test_a_reward_rises_and_is_gone_within_half_a_second():
    game, canvas = Game(grid("...\n...\nS$G"), 1), Canvas(42, 11)
    at(0, in_play(game), canvas)
    game.move(1)
    label = "bold reverse success"
    rows = [rows_with(at(seconds, in_play(game), canvas), label) for seconds in (1, 1.2, 1.4)]
    assert rows == [[6], [5], [4]]
    assert canvas.effects.wait
    assert at(1.49, in_play(game), canvas) == in_play(game).paint(Canvas(42, 11))
    assert canvas.effects.wait is None


def test_a_changed_value_flashes_in_the_map_and_the_table_together():
    level, canvases = grid("S.G"), (Canvas(42, 11), Canvas(34, 11))

    def flashing(seconds, value):
        agent = Agent(level, level.model.blank_table() + value)
        views = board(Scene(level, agent=agent, lit=1)), TableView(agent, 1, lit=(1, 1))
        return [FLASH in str(at(seconds, *each)) for each in zip(views, canvases, strict=True)]

    assert flashing(0, 0) == [False, False]
    assert flashing(1, 5) == flashing(1.4, 5) == [True, True]
    assert flashing(1.49, 5) == [False, False]


def test_on_a_terminal_an_effect_plays_and_clears_itself(tmp_path):
    (tmp_path / "gem.txt").write_text("....\nS$.G")
    with Terminal(*GAME, tmp_path / "gem.txt", "--seed", 1) as game:
        game.wait_for("q Quit")
        game.press("right")
        game.wait_for("Move 1 of")
        for _ in range(20):
            if not game.watch(0.6):
                break
        assert game.watch(0.3) == 0
        assert b"m +5 \x1b" in game.output.split(b"Move 1")[-1]
        assert not any("+5" in line[:44] for line in game.text.splitlines()[2:10])


def test_ghosts_are_drawn_where_they_are_and_fog_hides_far_ones():
    level = grid("GS....B", tables=GHOST)
    game = play(level, "R")
    assert painted(in_play(game), 31, 3)[1].split() == ["0", "*G*", "S", "[@]", "·", "·", "(Ω)", "·"]
    known = frozenset({(0, 1), (0, 2)})
    assert "Ω" not in painted(in_play(game, known=known), 31, 3)[1]
    game.move(1)
    assert "Ω" in painted(in_play(game, known=known | {(0, 3)}), 31, 3)[1]
    assert "caught" not in presenter_for(level).told(game.moves[-1])
    assert "caught" in presenter_for(level).told(game.move(1))
    assert banner(game)[0][0] == " CAUGHT! "


def test_the_table_names_states_in_words():
    level = grid("SKDG")
    assert "0,2 key" in "".join(painted(TableView(Agent(level, level.model.blank_table()), 0), 34, 11))


def test_edges_show_their_odds_and_rewards():
    drawn = "".join(painted(board(Scene(load_level("commute"))), 86, 23))
    assert all(words in drawn for words in ("70% -5", "30% -10", "↺ 20% -8", "-14"))


def test_the_names_of_moves_are_whole_at_80_columns(tmp_path):
    names = ("stroll", "omnibus", "bicycle", "taxicab")
    moves = "".join(f'{name} = "work"\n' for name in names)
    (tmp_path / "town.toml").write_text(f'start = "home"\ngoal = "work"\n[states.home]\n{moves}')
    level = load_level(str(tmp_path / "town.toml"))
    words = " ".join(painted(TableView(Agent(level, level.model.blank_table()), 0), 34, 11)).split()
    assert set(names) < set(words)


def test_a_jagged_curve_is_smoothed_and_says_so_and_a_step_is_not():
    x = np.arange(1, 81)
    jagged, step = (painted(Plot((Series(x, y, "text"),), (), 80), 47, 9) for y in (x + 15 * (x % 2), x > 40))
    assert "smoothed" in jagged[-1]
    assert max(sum(line[column] != " " for line in jagged[:-1]) for column in range(10, 44)) <= 2
    assert "smoothed" not in step[-1]


def test_curves_keep_their_names_and_dots_under_a_band():
    curves = tuple(Series([1, 9], [0, top], "text", label=name) for name, top in (("A", 1), ("B", 2)))
    bare = painted(Plot(curves, (), 9), 47, 9)
    banded = painted(Plot((curves[0], replace(curves[1], spread=[5, 5])), (), 9), 47, 9)
    assert {"A", "B"} < set("".join(bare))
    assert [line.replace(":", " ") for line in banded] == bare != banded


async def test_the_formula_never_wraps(player):
    async with running(player, "cliff") as app:
        app.session.train(Options(steps=3000))
        await app.finish_training()
        update = app.session.workers.snapshot.update._replace(old=-123.456, future=-98.765)
    for width in range(18, 70):
        lines = Lines(brief_update(load_level("cliff"), update)).paint(Canvas(width, 9))
        assert len(lines) == 2
        assert max(map(length, lines)) <= width


async def test_a_loaded_table_has_no_empty_axis(player):
    async with running(player, "first-steps") as app:
        await app.press("t")
        await app.finish_training()
        await app.press("ctrl+s")
        await app.press("ctrl+o")
        snapshot = app.session.workers.snapshot
    drawn = "".join(painted(TrainingView(((1, snapshot),), 1, 3, None), 53, 6))
    assert "loaded, so" in drawn
    assert "(log)" not in drawn


def test_the_title_is_white_in_16_colours():
    role = TitleBar(("seed 1",)).paint(Canvas(80, 1))[0][0][1]
    assert Ink(SIXTEEN).style(role).color.name == "#ffffff"


@pytest.mark.parametrize("theme", THEMES)
def test_every_thing_stands_out_from_its_ground(theme):
    for thing in THINGS:
        if thing not in (things.WALL, things.ICE):
            style = Ink(theme).style(thing.swatch[1])
            assert style.color != style.bgcolor


@pytest.mark.parametrize("theme", THEMES, ids=lambda theme: theme.name)
def test_every_tiles_swatch_has_colours_that_exist(theme):
    swatches = [each.swatch[1] for each in vars(things).values() if isinstance(each, things.Thing)]
    assert len(swatches) > 10 and all(Ink(theme).style(role).bgcolor for role in swatches)
