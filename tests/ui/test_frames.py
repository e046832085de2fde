import pyte
from hypothesis import given
from hypothesis import strategies as st

from tui_explorer.ui.frames import FrameDiffer

STYLES = [
    "",
    "1",
    "38;5;1;48;5;2",
    "38;5;3;48;5;2",
    "1;38;5;3;48;5;4",
    "1;7;38;2;1;50;3;48;2;95;175;255",
    "97;44",
    "7;38;5;3;48;5;2",
    "1;4;38;5;3;48;5;2",
]
RUNS = st.tuples(st.sampled_from(STYLES), st.sampled_from(["a", "ab", "→  "]))
ROWS = st.tuples(st.integers(1, 2), st.integers(1, 3), st.lists(RUNS, max_size=3))


def frame_of(rows):
    return "\n".join(
        f"\x1b[{row};{column}H"
        + "".join(f"\x1b[{style}m{text}\x1b[0m" if style else text for style, text in runs)
        for row, column, runs in rows
    )


def look(frames):
    screen = pyte.Screen(20, 4)
    pyte.Stream(screen).feed("".join(frames) + "\x1b[4;1H!")
    return [[screen.buffer[row][column] for column in range(20)] for row in range(4)]


@given(st.lists(st.lists(ROWS, max_size=3).map(frame_of), max_size=6))
def test_shrunk_frames_look_the_same(frames):
    assert look(map(FrameDiffer().shrink, frames)) == look(frames)


def test_a_repeated_frame_is_not_sent_but_other_instructions_are():
    differ, frame = FrameDiffer(), "\x1b[1;1H\x1b[1mhello\x1b[0m"
    assert "hello" in differ.shrink(frame)
    assert (differ.shrink(frame), differ.shrink("\x1b[?25l")) == ("", "\x1b[?25l")


def test_the_cursor_ends_where_it_was_sent():
    differ, frame = FrameDiffer(), "\x1b[1;1Hhello\x1b[3;4H"
    assert [differ.shrink(each) for each in (frame, frame, "\x1b[2;7H")] == [frame, "\x1b[3;4H", "\x1b[2;7H"]
