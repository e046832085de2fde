"""A dialog of labelled fields, which stays open until what was typed makes sense."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar, NamedTuple, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Static

from tui_explorer.errors import ExplorerError
from tui_explorer.ui.screens.dialog import Dialog

Answer = TypeVar("Answer")
Typed = dict[str, str]


class Field(NamedTuple):
    name: str
    value: str
    hint: str = ""
    choices: Sequence[str] = ()
    locked: bool = False


class Choice(Widget, can_focus=True):
    class Turned(Message):
        pass

    BINDINGS: ClassVar[list[BindingType]] = [Binding("right,space", "turn(1)"), Binding("left", "turn(-1)")]

    def __init__(self, field: Field) -> None:
        super().__init__(disabled=field.locked)
        self.choices, self.value = list(field.choices), field.value

    def render(self) -> Content:
        return Content(f"◂ {self.value:<16} ▸")

    def action_turn(self, by: int) -> None:
        self.value = self.choices[(self.choices.index(self.value) + by) % len(self.choices)]
        self.post_message(self.Turned())
        self.refresh()

    def on_click(self) -> None:
        self.action_turn(1)


class Form(Dialog[Answer]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", priority=True),
        Binding("down", "app.focus_next", priority=True),
        Binding("up", "app.focus_previous", priority=True),
    ]

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        read: Callable[[Typed], Answer],
        intro: str = "",
        follow: Callable[[Typed], Typed] | None = None,
    ) -> None:
        """With `follow`, only the edited fields are read, and it gives the others their values."""
        super().__init__()
        self._heading, self._fields, self._read, self._intro = title, fields, read, intro
        self._follow = follow
        self._inputs: dict[str, Choice | Input] = {}
        self._untouched = {field.name: field.value for field in fields}

    def compose(self) -> ComposeResult:
        with self.box(self._heading, "↑↓ Field · ←→ Change · Enter OK · Esc or ^C Cancel"):
            if self._intro:
                yield Static(Content(self._intro + "\n"))
            for field in self._fields:
                with Horizontal(classes="field"):
                    yield Static(field.name.replace("_", " "), classes="label")
                    self._inputs[field.name] = (
                        Choice(field) if field.choices else text_input(field.value, field.locked)
                    )
                    yield self._inputs[field.name]
                    yield Static(Content("set by the lab" if field.locked else field.hint), classes="hint")
            yield Static(id="problem")

    def _typed(self) -> Typed:
        values = {name: each.value.strip() for name, each in self._inputs.items()}
        self._untouched = {name: value for name, value in self._untouched.items() if value == values[name]}
        return {
            name: value for name, value in values.items() if not (self._follow and name in self._untouched)
        }

    @on(Input.Changed)
    @on(Choice.Turned)
    def _edited(self) -> None:
        with suppress(ExplorerError):  # it is half typed
            values = self._follow(self._typed()) if self._follow else self._untouched
            for name, value in self._untouched.items():
                if value != values[name]:
                    self._untouched[name] = self._inputs[name].value = values[name]
                    self._inputs[name].refresh()

    def action_submit(self) -> None:
        try:
            self.action_answer(self._read(self._typed()))
        except ExplorerError as error:
            self.query_one("#problem", Static).update(Content(error.sentence))


def text_input(value: str = "", locked: bool = False) -> Input:
    typed = Input(value, compact=True, max_length=200, disabled=locked)
    typed.cursor_blink = False  # an idle screen writes nothing
    return typed
