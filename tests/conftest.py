import fcntl

import pytest
from hypothesis import HealthCheck, settings

from tui_explorer.compiler import Kernel, compile_everything
from tui_explorer.experiments.runners import all_cores
from tui_explorer.play.player import Player
from tui_explorer.storage.home import Home

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
compile_everything()  # or it would depend on the order of the tests which ones run as plain Python


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Twice the cores, as a test of a screen or a server spends half of its time waiting."""
    return min(2 * all_cores(), 8)


@pytest.fixture(autouse=True, scope="session")
def compile_each_loop_once(tmp_path_factory):
    """A worker waits for another that is compiling the same loop, and then finds it in the cache."""
    folder, compiled = tmp_path_factory.getbasetemp().parent, Kernel.compiled

    def in_turn(kernel, *arguments):
        if kernel.is_ready:
            return compiled(kernel)
        with (folder / f"{kernel.plain.__qualname__}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            return compiled(kernel, *arguments)

    Kernel.compiled = in_turn


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TUI_EXPLORER_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    return Home.default()


@pytest.fixture
def player(home):
    return Player(home)
