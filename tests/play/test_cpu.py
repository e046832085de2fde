import pytest

from tui_explorer.play.cpu import LONGEST_DEBT, Budget, CpuShare


@pytest.fixture
def rests(monkeypatch):
    """The clock stands still, and each new CpuShare has just used a tenth of a second."""
    slept = []
    monkeypatch.setattr("time.monotonic", lambda: 100.0)
    monkeypatch.setattr("time.thread_time", lambda: 0.1)
    monkeypatch.setattr("time.sleep", lambda seconds: slept.append(round(seconds, 6)))
    return slept


@pytest.fixture
def budget():
    return Budget([0.0, 0.0], cores=0.5)


def test_training_queues_behind_all_work_and_an_awaited_job_goes_ahead_of_it(rests, budget):
    for _ in range(3):
        CpuShare(budget).rest_behind_all()
    CpuShare(budget).rest()
    CpuShare(budget).rest_behind_all()
    assert rests == [0.1, 0.3, 0.5, 0.1, 0.9]


def test_keys_never_wait_but_hold_training_back_for_a_while_only(rests, budget):
    for _ in range(100):
        CpuShare(budget).charge()
    assert not rests
    assert CpuShare(budget).backlog == pytest.approx(LONGEST_DEBT)


def test_work_is_paid_for_once_and_nothing_waits_on_a_machine_of_ones_own(rests, budget):
    (cpu := CpuShare(budget)).rest()
    cpu.rest()
    CpuShare().rest_behind_all()
    assert (rests, CpuShare().backlog) == ([0.1], 0)
