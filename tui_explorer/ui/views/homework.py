"""What a student's own learner has to show: its faults, and its prints."""

from collections.abc import Sequence
from dataclasses import dataclass

from tui_explorer.errors import ExplorerError
from tui_explorer.play.tutor import Tutor
from tui_explorer.text import number
from tui_explorer.ui.views import words
from tui_explorer.ui.views.canvas import Canvas, Line, Lines, View, indented, paragraph


def capitalised(error: ExplorerError) -> str:
    """Without its place and its cure. A function's name keeps its small letter."""
    problem = error.problem
    return f"{problem if problem.startswith(('update', 'choose')) else problem[0].upper() + problem[1:]}."


def fault_view(error: ExplorerError) -> View:
    """The innermost lines of its traceback are the ones that are sure to fit."""
    quoted = [line for line in error.details if line.startswith("    ")][-1:]
    given = [line for line in error.details if not line.startswith(" ")]
    lines = [[(capitalised(error), "bold error")], *([(line[2:], "bold"), ("", "")] for line in quoted)]
    return Lines([*lines, *([(line, "muted")] for line in filter(None, (error.cure, *given)))])


@dataclass(frozen=True)
class Output:
    faults: Sequence[ExplorerError]
    printed: Sequence[str]

    def paint(self, canvas: Canvas) -> list[Line]:
        lines = [
            line
            for each in self.faults
            for line in paragraph(f"✗ {capitalised(each)}", canvas.width - 2, "error")
        ]
        lines = lines[: canvas.height - 2 * bool(self.printed)]
        room = canvas.height - len(lines)
        return indented(
            [*lines, *([(text, "")] for text in self.printed[max(len(self.printed) - room, 0) :])]
        )


def tutor_lines(tutor: Tutor) -> list[Line]:
    lines: list[Line] = []
    if wrong := tutor.wrong:
        name = words.entry_name(tutor.run.level, wrong.state, wrong.action)
        lines.append(
            [
                (
                    f"✗ Your code made {name} {number(wrong.stored, 4)}, not {number(wrong.right, 4)}.",
                    "bold error",
                )
            ]
        )
    elif tutor.run.author and tutor.run.steps:
        lines.append([("✓ Your code stored that.", "success")])
    return lines + ([[("It printed: ", "muted"), (tutor.printed, "")]] if tutor.printed else [])
