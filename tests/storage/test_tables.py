"""Q-tables from other programs: their files, the order of their columns, and their values."""

import io
import itertools
import json
import re
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.gymnasium_tables import LAKE_ORDER, learn, level_of
from tests.helpers import cli, cli_json, grid, new_run, random_game, refusal, small_grids
from tests.ui.pilot import running
from tui_explorer import ExplorerError, evaluate, load_agent, load_level, solve
from tui_explorer.coaching.appraisal import return_bounds
from tui_explorer.ui.screens.play import PlayScreen
from tui_explorer.world.level_file import parse_level

WALLED = grid("S#G/...")
CELLS = np.arange(24).reshape(6, 4) + 0.5  # cell 1 is the wall, and cell 2 the goal
ROWS, ACTIONS = CELLS.tolist(), ["up", "right", "down", "left"]
NAMES = ["(0, 0)", "(0, 1)", "(0, 2)", "(1, 0)", "(1, 1)", "(1, 2)"]
RECORDS = [dict(zip(ACTIONS[::-1], row[::-1], strict=True)) for row in ROWS]


def written(save, *arrays, **options):
    save(file := io.BytesIO(), *arrays, **options)
    return file.getvalue()


def csv_text(heading, index=None):
    rows = ROWS if index is None else [[label, *row] for label, row in zip(index, ROWS, strict=True)]
    return heading + "".join(",".join(map(str, row)) + "\n" for row in rows)


FILES = {
    "cells.npy": written(np.save, CELLS),
    "states.npy": written(np.save, np.delete(CELLS, 1, axis=0)),
    "map.npy": written(np.save, CELLS.reshape(2, 3, 4).astype(np.float32)),
    "plain.npz": written(np.savez, CELLS),
    "several.npz": written(np.savez_compressed, scores=np.arange(9), Q_table=CELLS),
    "savetxt.txt": written(np.savetxt, CELLS),
    "remark.txt": written(np.savetxt, CELLS, header="alpha 0.1, gamma 0.9; seed 3"),
    "header.csv": written(np.savetxt, CELLS[:, ::-1], delimiter=",", header="left,down,right,up"),
    "pandas.csv": csv_text(",0,1,2,3\n", range(6)),
    "no-index.csv": csv_text("0,1,2,3\n"),
    "no-heading.csv": csv_text("", range(6)),
    "index-name.csv": csv_text("s,a0,a1,a2,a3\n", range(6)),
    "tuples.csv": csv_text(",U,R,D,L\n", [f'"{name}"' for name in NAMES]),
    "titled.csv": csv_text("My table\n\n,0,1,2,3\n", range(6)),
    "lists.json": json.dumps(ROWS),
    "map.json": json.dumps(CELLS.reshape(2, 3, 4).tolist()),
    "wrapped.json": json.dumps({"episodes": 9, "Q": ROWS}),
    "visited.json": json.dumps({cell: ROWS[cell] for cell in (5, 0, 3, 4)}),
    "names.json": json.dumps(dict(zip(NAMES, RECORDS, strict=True))),
    "records.json": json.dumps(RECORDS),
    "columns.json": json.dumps({at: dict(enumerate(column)) for at, column in enumerate(CELLS.T.tolist())}),
    "shuffled.json": json.dumps([{at: row[at] for at in (2, 0, 3, 1)} for row in ROWS]),
    "split.json": json.dumps({"columns": [0, 1, 2, 3], "index": list(range(6)), "data": ROWS}),
}


def put(folder, name, data):
    (path := folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return path


def saved(folder, q):
    return put(folder, "q.npy", written(np.save, q))


@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_table(tmp_path, name):
    q = load_agent(put(tmp_path, name, FILES[name]), WALLED).q
    assert q[WALLED.model.playable].tolist() == CELLS[[0, 3, 4, 5]].tolist()


@given(
    st.sampled_from(list(FILES)), st.integers(0, 200), st.integers(0, 9), st.text('[]{},"0#\n -e', max_size=3)
)
def test_any_edit_gives_a_whole_table_or_a_message(tmp_path, name, start, cut, typed):
    data = (path := put(tmp_path, name, FILES[name])).read_bytes()
    assert load_agent(path, WALLED).q.shape == WALLED.model.allowed.shape
    with suppress(ExplorerError):
        q = load_agent(put(tmp_path, name, data[:start] + typed.encode() + data[start + cut :]), WALLED).q
        assert np.isfinite(q[WALLED.model.allowed]).all()


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        ("turned.npy", written(np.save, CELLS.reshape(3, 2, 4)), "2 × 3 map"),
        ("two.npz", written(np.savez, CELLS, CELLS), "q=table"),
        ("pickled.npz", written(np.savez, np.array([{}])), "not an agent file"),
        ("ragged.json", json.dumps([*ROWS[:5], [1, 2]]), "state 1,2, action down"),
        ("unvisited.json", json.dumps({0: ROWS[0], 5: ROWS[5]}), "state 1,0, action up"),
        ("deep.json", "[" * 100_000, "not valid JSON"),
        ("words.json", '[["a"]]', "row 0: 'a' is not a number"),
        ("short.csv", csv_text("0,1,2,3\n").replace("0,1,2,3", "0,1,2,3\n1,1,1,1"), "shape is (7, 4)"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_refusals(tmp_path, name, data, words):
    with pytest.raises(ExplorerError, match=re.escape(words)):
        load_agent(put(tmp_path, name, data), WALLED)


@pytest.mark.parametrize("level", ["rooms", "gems", "nim"])
def test_our_own_json_loads_again(tmp_path, level):
    path = put(tmp_path, "q.json", cli("solve", level, "--json").stdout)
    assert np.array_equal(load_agent(path, level).q, solve(level).agent.q)


@pytest.mark.parametrize("actions", ["down, Left,right,up", "DLRU", ["down", "left", "right", "up"]])
def test_actions_orders_only_unnamed_columns(tmp_path, actions):
    assert load_agent(saved(tmp_path, CELLS[:, [2, 3, 1, 0]]), WALLED, actions).q[0].tolist() == ROWS[0]
    assert (
        load_agent(put(tmp_path, "q.json", FILES["records.json"]), WALLED, actions).q[0].tolist() == ROWS[0]
    )


@pytest.mark.parametrize("actions", ["left,down", "up,up,down,left", "north,east,south,west", ""])
def test_bad_actions(tmp_path, actions):
    said = refusal("evaluate", "cliff", saved(tmp_path, np.zeros((48, 4))), "--actions", actions)
    assert "Name each of up,right,down,left once" in said


@pytest.mark.parametrize("world", ["lake", "dry lake", "dry lake 8x8", "cliff"])
def test_tables_from_gymnasium_load_in_our_order_and_are_refused_in_another(tmp_path, world):
    level = level_of(world)
    for q in learn(world, (30, 300, 3000, 10_000, 40_000), alpha=0.1, gamma=0.95, epsilon=0.7):
        ours = q if world == "cliff" else q[:, ::-1]
        agent = load_agent(saved(tmp_path, ours), level)
    assert evaluate(agent).success_rate > 0.4
    with pytest.raises(ExplorerError, match=f"Give --actions {LAKE_ORDER}"):
        load_agent(path := saved(tmp_path, ours[:, ::-1]), level)
    assert np.array_equal(load_agent(path, level, LAKE_ORDER).q, agent.q)


@pytest.mark.parametrize("name", ["frozen-lake", "textbook", "mud", "commute", "rooms"])
def test_the_optimal_table_is_refused_in_any_other_order_and_the_cure_restores_it(tmp_path, name):
    q = solve(level := load_level(name), gamma=0.9).agent.q
    for order in list(itertools.permutations(range(q.shape[1])))[1:24]:
        with pytest.raises(ExplorerError) as refused:
            load_agent(path := saved(tmp_path, q[:, order]), level)
        actions = re.search(r"Give --actions (\S+)\.", str(refused.value))[1]
        assert np.array_equal(load_agent(path, level, actions).q, q)


@pytest.mark.parametrize("name", ["frozen-lake", "four-by-four", "dyna-maze", "cliff", "rooms"])
def test_random_and_half_trained_tables_are_not_refused(tmp_path, name):
    level, dice = load_level(name), np.random.default_rng(0)
    tables = [dice.normal(size=level.model.allowed.shape) for _ in range(15)]
    for steps, algorithm, start in itertools.product((5, 50, 500, 5000), ("q-learning", "sarsa"), (0, 5)):
        tables.append(new_run(level, steps=steps, algorithm=algorithm, alpha=0.3, initial_q=start).finish().q)
    for q in tables:
        assert np.array_equal(
            load_agent(saved(tmp_path, q), level).q[level.model.allowed], q[level.model.allowed]
        )


@pytest.fixture
def lake():
    return np.nan_to_num(solve("frozen-lake", gamma=0.99).agent.q, neginf=0)


def test_the_commands_refuse_another_order_and_obey_the_flag(tmp_path, lake, monkeypatch):
    path = saved(tmp_path, lake[:, ::-1])
    for command in (("evaluate", "frozen-lake", path), ("frozen-lake", "--agent", path)):
        assert f"--actions {LAKE_ORDER}" in refusal(*command)
    scored = cli_json("evaluate", "frozen-lake", path, "--actions", LAKE_ORDER)
    assert (round(scored["expected_score"], 2), scored["notes"]) == (0.74, [])
    kept = cli_json("evaluate", "frozen-lake", path, "--actions", "up,right,down,left")
    assert "another order" in kept["notes"][0]

    opened = []
    monkeypatch.setattr("tui_explorer.cli.play.open_app", lambda *arguments: opened.append(arguments[-1]))
    cli("frozen-lake", "--agent", path, "--actions", LAKE_ORDER)
    assert opened[0].by_name()["q"] == scored["q"]


def test_wrong_headings_are_refused_too(tmp_path, lake):
    text = written(np.savetxt, lake[:, ::-1], header="up right down left")
    assert f"Head the columns {LAKE_ORDER}" in refusal(
        "evaluate", "frozen-lake", put(tmp_path, "q.txt", text)
    )


@pytest.mark.parametrize(
    ("name", "gamma"), [("frozen-lake", 0.9), ("cliff", 0.975), ("cliff", 1), ("nim", 0.8)]
)
def test_a_table_is_compared_at_the_gamma_that_its_values_show(tmp_path, name, gamma):
    path = saved(tmp_path, solve(name, gamma).agent.q)
    scored = cli_json("evaluate", name, path)
    assert (scored["gamma"], scored["gamma_source"], scored["impossible_values"]) == (gamma, "values", 0)
    assert scored["largest_error"] < 1e-9 < cli_json("evaluate", name, path, "--gamma", 0.5)["mean_error"]
    assert f"{gamma} (estimated from its values" in cli("evaluate", name, path).stdout


def test_the_errors_of_a_blank_table(tmp_path):
    scored = evaluate(load_agent(saved(tmp_path, np.zeros((2, 4))), grid("SG")))
    assert (scored.gamma, scored.gamma_source, scored.largest_error, scored.mean_error) == (
        1,
        "default",
        10,
        9.25,
    )


def test_a_policy_is_scored_even_where_no_optimal_values_exist(tmp_path):
    level = parse_level('[states.A]\nstay = { to = "A", reward = 1 }')
    scored = evaluate(load_agent(saved(tmp_path, np.zeros((1, 1))), level), gamma=1)
    assert (scored.expected_score, scored.largest_error) == (100, None)
    assert "diverge" in scored.notes[0]


async def test_values_that_no_game_could_earn_are_pointed_out(tmp_path, lake, player):
    error = 7 - lake[1, 1]
    lake[0, 0], lake[1, 1] = -0.5, 7
    path = saved(tmp_path, lake)
    assert cli_json("evaluate", "frozen-lake", path)["impossible_values"] == 2
    assert "Q(0,1 right) is 7, and none earns more than 1." in cli("evaluate", "frozen-lake", path).stdout
    guest = load_agent(path, "frozen-lake")
    async with running(player, guest.level, first_page=lambda: PlayScreen(guest)) as app:
        for title in ("Optimal Q-table", f"Q - optimal Q · most {round(error, 3)}"):
            await app.press("m")
            assert title in app.text
            assert "Compared at γ 0.99 " in app.text
            assert "No game could earn 2 values" in app.text


@given(small_grids(), st.sampled_from([0.5, 0.9, 1]), st.integers(0, 99))
def test_no_game_earns_what_is_called_impossible(level, gamma, seed):
    least, most = return_bounds(level, gamma)
    earned = 0
    for move in reversed(random_game(level, seed).moves):
        earned = move.reward + gamma * earned
        assert least - 1e-9 <= earned <= most + 1e-9
