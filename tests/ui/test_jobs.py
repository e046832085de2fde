"""Slow work ends with its screen, gives way to newer work, and can be stopped."""

import asyncio
import threading
from functools import partial

import pytest

from tests.ui.pilot import running
from tui_explorer import ExplorerError
from tui_explorer.planning.solver import Solver
from tui_explorer.progress import Cancelled


class Slow:
    """Work that reports, waits to be let go, and reports again."""

    def __init__(self):
        self.began, self.let_go = threading.Event(), threading.Event()

    def __call__(self, progress):
        progress(0.25)
        self.began.set()
        self.let_go.wait(60)
        progress(0.5)

    async def begun(self):
        assert await asyncio.to_thread(self.began.wait, 60)


@pytest.mark.parametrize("keys, leave", [("i", "q"), ("", "b")], ids=["screen", "session"])
async def test_a_job_ends_with_its(player, keys, leave):
    async with running(player, "cliff") as app:
        await app.press(keys)
        job = app.app.screen.jobs.start(slow := Slow(), (results := []).append)
        await slow.begun()
        await app.pilot.press(leave)
        await app.pilot.pause()
        slow.let_go.set()
        await app.settle()
        assert (type(job.outcome.exception()), results) == (Cancelled, [])


async def test_a_group_runs_one_job_at_a_time_and_only_the_newest_counts(player):
    async with running(player, "cliff") as app:
        ran, results = [], []
        start = partial(app.app.screen.jobs.start, then=results.append, group="dial")
        start(slow := Slow())
        await slow.begun()
        for turn in range(3):
            start(lambda progress, turn=turn: ran.append(turn) or turn)
        assert ran == []
        slow.let_go.set()
        await app.settle()
        assert ran == results == [2]
        assert not app.app.screen.jobs.running


async def test_a_refusal_is_told(player):
    def refuse(progress):
        raise ExplorerError("it is too large", "Make it smaller.")

    async with running(player, "cliff") as app:
        app.app.notify = lambda words, **options: told.append(words)
        told = []
        app.app.screen.jobs.start(refuse)
        await app.settle()
        assert told == ["It is too large. Make it smaller."]


async def test_x_stops_a_solve_and_leaves_later_work_alone(player, monkeypatch):
    async with running(player, "cliff") as app:
        slow = Slow()
        with monkeypatch.context() as patch:
            patch.setattr(Solver, "par", property(lambda solver: slow(solver.progress)))
            app.session.par = None
            app.app.open_level(app.session.level)
            await slow.begun()
            await app.pilot.press("up")
            assert "solving 25% (x stops)" in app.text
            await app.pilot.press("x")
            slow.let_go.set()
            await app.settle()
        assert "Stopped solving. Open the level again" in app.text
        await app.press("t x")
        app.session.workers.selected.wait()
        assert app.session.workers.snapshot.status == "stopped"
        await app.press("o enter")
        assert app.session.par == -13


async def test_the_exit_waits_for_no_job(player):
    async with running(player, "cliff") as app:
        job = app.app.jobs.start(slow := Slow())
        await slow.begun()
    assert not job.outcome.done()
    slow.let_go.set()
    job.wait()
