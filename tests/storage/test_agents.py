import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import grid
from tui_explorer import ExplorerError, load_agent, save_agent, train


@pytest.fixture
def saved(tmp_path):
    agent = train("cliff", steps=300, seed=4).agent
    save_agent(agent, path := tmp_path / "agent")
    return agent, path


def test_an_agent_comes_back_whole(saved):
    agent, path = saved
    loaded = load_agent(path, "cliff")
    assert (loaded.by_name(), loaded.settings, loaded.steps) == (agent.by_name(), agent.settings, 300)


def test_a_new_name_is_the_same_level_but_new_rules_are_not(tmp_path):
    save_agent(train(grid("S.G"), steps=9).agent, path := tmp_path / "a.npz")
    assert load_agent(path, grid("S.G", 'name = "Other"')).steps == 9
    with pytest.raises(ExplorerError, match="under other rules"):
        load_agent(path, grid("S.G", "step_reward = -2"))


@given(st.integers(0, 4000), st.integers(1, 255), st.booleans())
def test_damage_is_refused_or_harmless(saved, place, flip, cut):
    agent, path = saved
    data = bytearray(path.read_bytes())
    data[place % len(data)] ^= flip
    assert np.array_equal(load_agent(path, "cliff").q, agent.q)
    (damaged := path.with_name("damaged")).write_bytes(data[:place] if cut else data)
    try:
        assert np.array_equal(load_agent(damaged, "cliff").q, agent.q)
    except ExplorerError as error:
        assert "damaged" in str(error)


def test_pickles_are_never_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    np.savez(path := tmp_path / "a.npz", label=np.array([Trap()]))
    with pytest.raises(ExplorerError):
        load_agent(path, "cliff")
    assert not (tmp_path / "ran").exists()
