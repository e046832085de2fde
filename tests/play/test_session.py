import resource
import signal
import threading

import numpy as np
import pytest

from tests.helpers import grid, new_run
from tui_explorer import ExplorerError, load_level
from tui_explorer.play.pace import FULL_SPEED, steps_due
from tui_explorer.play.player import Limits, Player
from tui_explorer.play.session import Session
from tui_explorer.world.game import read_moves
from tui_explorer.world.options import Options


def make_moves(session, moves):
    for action in read_moves(session.level, moves):
        session.move(action)


def wait_for(session, condition):
    heard = threading.Event()
    session.changed = heard.set
    while not condition():
        assert heard.wait(60)
        heard.clear()


def test_a_paused_and_paced_worker_learns_the_same_table(player):
    session = Session(player, level := load_level("textbook"), seed=1)
    worker = session.train(Options(steps=200_000))
    wait_for(session, lambda: worker.snapshot.agent.steps)
    worker.toggle_pause()
    wait_for(session, lambda: worker.snapshot.status == "paused")
    assert 0 < worker.snapshot.agent.steps < 200_000
    worker.set_speed(FULL_SPEED)
    worker.toggle_pause()
    worker.wait()
    assert worker.snapshot.status == "done"
    assert np.array_equal(worker.snapshot.agent.q, new_run(level, steps=200_000, seed=1).finish().q)


def test_busy_workers_are_not_dropped_to_make_room(home):
    session = Session(Player(home, Limits(workers=2)), load_level("cliff"), seed=1)
    first, _ = (session.train(Options(steps=10**12)) for _ in range(2))
    with pytest.raises(ExplorerError, match="2 workers are busy"):
        session.train()
    first.stop()
    first.wait()
    session.train()
    assert [(worker.number, worker.snapshot.agent.settings.seed) for worker in session.workers.all] == [
        (2, 2),
        (3, 3),
    ]
    session.close()


@pytest.mark.parametrize("budget", [1, 5000, 10**8])
def test_a_watched_run_only_goes_forward_and_starts_slowly(budget):
    due = [steps_due(tick / 100, budget) for tick in range(101)]
    assert due == sorted(due)
    assert due[1] < 100
    assert due[-1] >= budget


def test_an_unfinished_game_resumes_unless_another_seed_is_asked_for(player):
    session = Session(player, level := load_level("frozen-lake-8"), seed=5)
    make_moves(session, "RRUU")
    session.close()
    player.writes.flush()
    resumed, other = Session(player, level, seed=9), Session(player, level, seed=9)
    resumed.resume()
    other.resume(only_seed=9)
    assert (resumed.seed, resumed.game.moves, other.game.moves) == (5, session.game.moves, [])
    make_moves(other, "U")  # typed ahead of the first frame
    assert (resumed.has_just_resumed, other.has_just_resumed) == (True, False)


def test_a_full_disk_is_reported_and_the_game_is_stored_once_there_is_room(player):
    session, told = Session(player, grid("SG"), seed=0), []
    player.writes.on_problem = told.append
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        make_moves(session, "R")
        player.writes.flush()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert "free space" in told[0]
    player.writes.flush()
    assert [entry.score for entry in player.scorebook.entries()] == [10]


def test_fog_lifts_only_where_the_player_has_been_and_stays_lifted(player):
    player.prefer(fog=True)
    session = Session(player, level := grid("S#.G/.C../...."), seed=0)
    make_moves(session, "RDR")
    assert session.fog.known == {(0, 0), (0, 1), (1, 0), (1, 1)}
    assert "G" not in session.fog.paid
    make_moves(session, "DDRRUUR")
    player.writes.flush()
    again = Session(player, level, seed=1).fog
    assert (again.known, again.scores) == (session.fog.known, (session.game.score,))
