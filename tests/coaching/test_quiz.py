import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_explorer import ExplorerError, train
from tui_explorer.coaching.quiz import Question, ask, read_number

UPDATE = Question(
    kind="update",
    state="A",
    row={"go": 5},
    action="go",
    alpha=0.5,
    gamma=0.5,
    reward=-1,
    next_row={"a": 7, "b": 5},
)


@pytest.mark.parametrize("typed", ["3.75", "3,75", "15/4", " +15 / 4 ", "375%", "7,5/2"])
def test_ways_to_write_the_answer(typed):
    assert UPDATE.is_right(typed)


def test_a_wrong_answer_and_the_working():
    assert not UPDATE.is_right("3.7")
    assert UPDATE.solution()[1][-1] == "= 5 + 0.5 × (-1 + 0.5 × 7 - 5) = 3.75"


@pytest.mark.parametrize("typed", ["", "nan", "1/0", "1e999999999", "1,000.5", "abc"])
def test_what_is_not_a_number(typed):
    with pytest.raises(ExplorerError, match="not a number"):
        read_number(typed)


@pytest.mark.parametrize(
    ("row", "chance"), [({"a": 1, "b": 0}, 0.6), ({"a": 0, "b": 1}, 0.4), ({"a": 1, "b": 1}, 0.5)]
)
def test_epsilon_greedy_chances(row, chance):
    question = Question(kind="chance", state="A", row=row, action="a", epsilon=0.8)
    assert question.solution()[0] == pytest.approx(chance)


def test_any_of_the_tied_moves_is_greedy():
    question = Question(kind="greedy", state="A", row={"up": 1, "right": 1, "down": 0}, action="up")
    assert [question.is_right(typed) for typed in ("UP", "r", "down")] == [True, True, False]


@given(st.integers(0, 99), st.integers(0, 9))
def test_questions_are_seeded_and_come_from_the_table(seed, index):
    agent = train("textbook", steps=500).agent
    question = ask(agent, seed, index)
    assert question == ask(agent, seed, index)
    assert question.row == pytest.approx(agent.by_name()["q"][question.state], abs=0.0051)
