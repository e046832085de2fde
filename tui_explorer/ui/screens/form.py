"""A dialog of labelled fields, which stays open until what was typed makes sense."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import ClassVar, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, Static

from tui_explorer.errors import ExplorerError
from tui_explorer.ui.screens.dialog import Dialog
from tui_explorer.ui.screens.fields import Choice, Dial, Field, input_for, text_input

__all__ = ["Field", "Form", "Typed", "text_input"]

Answer = TypeVar("Answer")
Typed = dict[str, str]


class Form(Dialog[Answer]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit"),  # with priority, it would overtake what was typed just before it
        Binding("down,tab", "move(1)", priority=True),
        Binding("up,shift+tab", "move(-1)", priority=True),
        Binding("ctrl+r", "recall", priority=True),
    ]

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        read: Callable[[Typed], Answer],
        intro: str = "",
        follow: Callable[[Typed], Typed] | None = None,
        *,
        folded_away: Callable[[Typed], str] = lambda typed: "",
        last: Typed | None = None,
    ) -> None:
        """With `follow`, only the edited fields are read, and it gives the others their values.

        `folded_away` sums up the folded fields, and `last` is what Ctrl+R fills in.
        """
        super().__init__()
        self._heading, self._fields, self._read, self._intro = title, fields, read, intro
        self._follow, self._folded_away, self._last = follow, folded_away, last or {}
        self._inputs: dict[str, Choice | Input] = {}
        self._untouched = {field.name: field.value for field in fields}
        self._fold = Static()  # stands for the folded fields, until the cursor reaches one
        self._fold.display = any(field.folded for field in fields)

    def compose(self) -> ComposeResult:
        recall = "^R Last run's · " if self._last else ""
        with self.box(self._heading, f"↑↓ Field · ←→ Change · {recall}Enter OK · Esc or ^C Cancel"):
            if self._intro:
                yield Static(Content(self._intro + "\n"))
            for field in self._fields:
                with Horizontal(classes="field long" if field.is_long else "field") as row:
                    row.display = not field.folded
                    yield Static(field.label, classes="label")
                    self._inputs[field.name] = widget = input_for(field)
                    if isinstance(widget, Dial):
                        yield widget.track
                    yield widget
                    yield Static(Content("set by the lab" if field.locked else field.hint), classes="hint")
            yield self._fold
            yield Static(id="problem")

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._fold:
            self._unfold()

    def _unfold(self) -> None:
        self._fold.display = False
        for row in self.query(".field"):
            row.display = True

    def action_move(self, by: int) -> None:
        """In the fields' own order. Textual's goes by place, which a row that has just unfolded lacks."""
        fields = [field for field in self._fields if not field.locked]
        if places := [
            place for place, field in enumerate(fields) if self._inputs[field.name] is self.focused
        ]:
            field = fields[(places[0] + by) % len(fields)]
            if field.folded:
                self._unfold()
            self.set_focus(self._inputs[field.name])
        else:
            self.focus_next()

    def action_recall(self) -> None:
        for field in self._fields:
            if field.name in self._last and not field.locked:
                self._untouched.pop(field.name, None)
                self._fill(field.name, self._last[field.name])
                if field.folded:
                    self._unfold()
        self._edited()

    def _fill(self, name: str, value: str) -> None:
        self._inputs[name].value = value
        self._inputs[name].refresh()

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
                    self._untouched[name] = values[name]
                    self._fill(name, values[name])
            self.query_one("#problem", Static).update("")
            self._fold.update(Content(f"\n↓ More: {self._folded_away(self._typed())}"))

    @on(Input.Submitted)
    def action_submit(self) -> None:
        try:
            self.action_answer(self._read(self._typed()))
        except ExplorerError as error:
            self.query_one("#problem", Static).update(Content(error.sentence))
