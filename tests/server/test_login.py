import asyncio

import pytest

from tui_explorer import ExplorerError
from tui_explorer.lab.classroom import Classroom
from tui_explorer.server import login
from tui_explorer.server.accounts import Accounts
from tui_explorer.server.login import Admitted, Gate


@pytest.fixture
def gate(tmp_path):
    return Gate(Accounts(Classroom.at(tmp_path)), "the-code")


@pytest.fixture
def waits(monkeypatch):
    """The delays that were asked for, which take no time."""
    asked = []

    async def sleep(seconds):
        asked.append(round(seconds))

    monkeypatch.setattr(login.asyncio, "sleep", sleep)
    return asked


async def answer(gate, name, *answers):
    dialogue = gate.dialogue(name, "127.0.0.1")
    step = await anext(dialogue)
    for each in answers:
        step = await dialogue.asend(each)
    return step


async def test_wrong_passwords_wait_longer_and_longer_but_only_for_that_name(gate, waits):
    for name in ("ada", "bob"):
        await answer(gate, name, "the-code", "secret", "secret")
    for _ in range(5):
        await answer(gate, "ada", "wrong")
    assert waits[1::2] == [1, 2, 4, 8, 8]
    waits.clear()
    assert isinstance(await answer(gate, "bob", "secret"), Admitted)
    assert not any(waits)


async def test_a_new_password_must_be_typed_the_same_twice(gate):
    step = await answer(gate, "ada", "the-code", "secret", "secert")
    assert (step.note, step.label) == ("The two were not the same.", "Choose a password: ")
    assert isinstance(
        await answer(gate, "Ada@Uni.edu", "the-code", "secret", "x", "second", "second"), Admitted
    )


async def test_wrong_codes_never_hold_up_the_right_one(gate, waits):
    with pytest.raises(ExplorerError, match="too many"):
        await answer(gate, "eve", "a", "b", "c")
    assert isinstance(await answer(gate, "ada", " THE-code ", "secret", "secret"), Admitted)
    assert waits == [1, 2, 4]


async def test_of_two_who_take_one_name_at_once_only_one_gets_it(gate):
    dialogues = [gate.dialogue("sam", "127.0.0.1") for _ in range(2)]
    for dialogue in dialogues:
        await anext(dialogue)
        await dialogue.asend("the-code")
        await dialogue.asend("secret")
    ends = await asyncio.gather(*[each.asend("secret") for each in dialogues], return_exceptions=True)
    assert {type(end) for end in ends} == {Admitted, ExplorerError}


async def test_a_name_that_was_removed_starts_afresh(gate, tmp_path):
    (left_behind := Classroom.at(tmp_path).home("ann").data).mkdir(parents=True)
    await answer(gate, "ann", "the-code", "secret", "secret")
    assert not left_behind.exists()


async def test_an_unreadable_account_refuses_only_that_name(gate, tmp_path):
    (Classroom.at(tmp_path).accounts / "ann").mkdir(parents=True)
    with pytest.raises(ExplorerError, match="cannot read this account"):
        await answer(gate, "ann")
    assert isinstance(await answer(gate, "bob", "the-code", "secret", "secret"), Admitted)


async def test_the_line_of_guesses_at_one_name_is_short(gate, waits):
    await answer(gate, "ann", "the-code", "secret", "secret")
    ends = await asyncio.gather(*[answer(gate, "ann", "wrong") for _ in range(20)], return_exceptions=True)
    assert sum(isinstance(end, ExplorerError) for end in ends) == 20 - login.LONGEST_LINE
