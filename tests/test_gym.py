from contextlib import suppress

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from hypothesis import given
from hypothesis import strategies as st

import tui_explorer.gym  # noqa: F401
from tests.helpers import cli, cli_json, grid, refusal
from tests.ui.pilot import running
from tui_explorer import ExplorerError, load_agent, solve
from tui_explorer.storage.catalogue import COURSE
from tui_explorer.ui.screens.play import PlayScreen


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("level", [level for level in COURSE if level != "nim"])
def test_check_env(level):
    check_env(gymnasium.make("tui_explorer/Level-v0", level=level).unwrapped)


def test_terminated_is_not_truncated():
    env = gymnasium.make("tui_explorer/Level-v0", level=grid("SG", "max_moves = 1"))
    for action, result in ((1, (1, 10, True, False)), (0, (0, -1, False, True))):
        env.reset()
        assert env.step(action)[:4] == result


async def test_a_students_own_learner_is_scored_and_raced(tmp_path, player):
    env, dice = gymnasium.make("tui_explorer/Level-v0", level="four-by-four"), np.random.default_rng(0)
    q, (state, _) = np.zeros((16, 4)), env.reset(seed=0)
    for action in dice.integers(4, size=20_000):
        after, reward, ended, cut_off, _ = env.step(action)
        q[state, action] = reward + (0 if ended else q[after].max())
        state = env.reset()[0] if ended or cut_off else after
    np.save(path := tmp_path / "mine.npy", q)
    assert cli_json("evaluate", "four-by-four", path)["expected_score"] == 5
    guest = load_agent(path, "four-by-four")
    async with running(player, guest.level, first_page=lambda: PlayScreen(guest)) as app:
        await app.press("v enter down right")
        assert "Agent: the loaded agent" in app.text


LEVEL, TABLE = grid("S.G"), [[1.5, 2, 3, 4], [5, 6, 7, -8]]
NAMED = 'state,up,right,down,left\n"0,0",1.5,2,3,4\n"0,1",5,6,7,-8\n'


@pytest.mark.parametrize(
    "text",
    [
        NAMED,
        "\ufeff\r\n" + NAMED.upper().replace("\n", "\r\n") + ",,,,\r\n",
        "State;left;right;down;up\n0,1;-8;6;7;5\n0,0;4;2;3;1,5\n",
        "1.5,2,3,4\n5, 6, 7, -8\n0,0,0,0",
        "1.5e0 2 3 4\n  5 6 7 -8\n0 0 0 0\n",
        "up\tright\tdown\tleft\n1.5\t2\t3\t4\n5\t6\t7\t-8\n0\t0\t0\t0",
        'My table\n\nup,right,state,down,left,\n1.5,2,"0,0",3,4,\n5,6,"0,1",7,-8,\n',
        ",0,1,2,3\n0,1.5,2,3,4\n1,5,6,7,-8\n2,0,0,0,0\n",
    ],
)
def test_csv_as_programs_write_it(tmp_path, text):
    (path := tmp_path / "q.CSV").write_bytes(text.encode())
    assert load_agent(path, LEVEL).q[:2].tolist() == TABLE


@pytest.mark.parametrize("level", ["rooms", "gems", "nim"])
def test_an_exported_table_loads_again(tmp_path, level):
    cli("solve", level, "--csv", tmp_path / "q.csv")
    assert np.array_equal(load_agent(tmp_path / "q.csv", level).q, solve(level).agent.q)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("1.5", "x", "line 2: 'x' is not"),
        ("1.5", "nan", "state 0,0, action up"),
        ('"0,1"', "9", "unknown state '9'"),
        (",-8", "", "line 3: there are 4 cells"),
    ],
)
def test_bad_csv(tmp_path, old, new, words):
    (path := tmp_path / "q.csv").write_text(NAMED.replace(old, new))
    with pytest.raises(ExplorerError, match=words):
        load_agent(path, LEVEL)


def test_bad_npy(tmp_path):
    np.save(path := tmp_path / "q.npy", np.zeros((47, 4)))
    assert "shape is (47, 4). 'cliff' needs 38 rows of 4" in refusal("evaluate", "cliff", path)
    np.save(path, np.array([{}]))
    assert "cannot read it as a NumPy array" in refusal("evaluate", "cliff", path)


@given(st.booleans(), st.integers(0, 130), st.integers(0, 5), st.binary(max_size=3))
def test_any_edit_gives_a_table_or_a_message(tmp_path, is_csv, start, cut, typed):
    np.save(tmp_path / "q.npy", np.zeros((3, 4)))
    data = NAMED.encode() if is_csv else (tmp_path / "q.npy").read_bytes()
    (path := tmp_path / ("e.csv" if is_csv else "e.npy")).write_bytes(
        data[:start] + typed + data[start + cut :]
    )
    with suppress(ExplorerError):
        assert load_agent(path, LEVEL).q.shape == (3, 4)
