"""What a form is made of: text, choices and dials."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input

from tui_explorer.forms import read_number
from tui_explorer.text import setting
from tui_explorer.ui.pane import Pane
from tui_explorer.ui.views.canvas import Canvas, Line
from tui_explorer.ui.views.dial import dial_line


class Field(NamedTuple):
    name: str
    value: str
    hint: str = ""
    choices: Sequence[str] = ()
    locked: bool = False
    word: str = ""  # a plain one, to go before the name
    notches: Sequence[float] = ()  # they make it a dial; infinity stands for an empty field
    folded: bool = False
    is_long: bool = False  # it takes the room of the hint too

    @property
    def label(self) -> Content:
        name = self.name.replace("_", " ")
        return (
            Content.assemble((self.word, "bold"), (f" {name}", "$text-muted")) if self.word else Content(name)
        )


class Choice(Widget, can_focus=True):
    class Turned(Message):
        pass

    BINDINGS: ClassVar[list[BindingType]] = [Binding("right,space", "turn(1)"), Binding("left", "turn(-1)")]

    def __init__(self, field: Field) -> None:
        super().__init__(disabled=field.locked)
        self.choices, self.value = list(field.choices), field.value

    def render(self) -> Content:
        return Content(f"◂ {self.value:<16} ▸" if len(self.value) <= 16 else self.value[:20])

    def action_turn(self, by: int) -> None:
        self.value = self.choices[(self.choices.index(self.value) + by) % len(self.choices)]
        self.post_message(self.Turned())
        self.refresh()

    def on_click(self) -> None:
        self.action_turn(1)


@dataclass(frozen=True)
class TrackView:
    share: float

    def paint(self, canvas: Canvas) -> list[Line]:
        return [[(" ", ""), *dial_line("", self.share, "", canvas.width - 2)]]


class Dial(Input):
    """A number that can be typed, or turned from notch to notch. Its `track` goes beside it."""

    DEFAULT_CSS = "Dial > .input--selection { color: $background; background: $primary; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("right", "turn(1)"), Binding("left", "turn(-1)")]

    def __init__(self, field: Field) -> None:
        super().__init__(field.value, compact=True, max_length=200, disabled=field.locked)
        self.cursor_blink, self._notches = False, field.notches
        self.track = Pane(f"{field.name}-track", self._view(), classes="bar")
        self.styles.width, self.track.styles.width = 9, 18

    def _number(self) -> float:
        try:
            number = read_number(self.value)
        except (ValueError, ArithmeticError):
            return math.inf
        return math.inf if math.isnan(number) else number

    def _view(self) -> TrackView:
        notches = np.nan_to_num(self._notches)
        return TrackView(float(np.interp(self._number(), notches, np.linspace(0, 1, len(notches)))))

    def on_input_changed(self) -> None:
        self.track.show(self._view())

    def action_turn(self, by: int) -> None:
        now = self._number()
        if further := [notch for notch in self._notches[::by] if (notch - now) * by > 0]:
            self.value = "" if further[0] == math.inf else setting(further[0])
            self.select_all()  # so that typing replaces it


def text_input(value: str = "", locked: bool = False) -> Input:
    typed = Input(value, compact=True, max_length=200, disabled=locked)
    typed.cursor_blink = False  # an idle screen writes nothing
    return typed


def input_for(field: Field) -> Choice | Input:
    if field.notches:
        return Dial(field)
    return Choice(field) if field.choices else text_input(field.value, field.locked)
