"""Boxes that open over a screen."""

import textwrap
from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

Answer = TypeVar("Answer")


class Dialog(ModalScreen[Answer | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "answer")]

    def action_answer(self, answer: Answer | None = None) -> None:
        if self.app.screen is self:  # keys typed ahead may arrive after it has closed
            self.dismiss(answer)

    def box(self, title: str, keys: str) -> VerticalScroll:
        box = VerticalScroll(classes="box", can_focus=False)
        box.border_title, box.border_subtitle = Content(title), Content(keys)
        return box


class Notice(Dialog[None]):
    """Paragraphs, and then a table of keys."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("q,enter,question_mark", "answer")]

    def __init__(
        self, title: str, text: str, keys: Sequence[tuple[str, str, str]] = (), keeps_lines: bool = False
    ) -> None:
        super().__init__()
        self._heading, self._keys = title, keys
        self._text = (
            text if keeps_lines else "\n\n".join(" ".join(part.split("\n")) for part in text.split("\n\n"))
        )

    def compose(self) -> ComposeResult:
        rows = [
            Content.assemble((f"{key:>11} ", "bold $accent"), (f"{title:<16}", "bold"), _hanging(about))
            for key, title, about in self._keys
        ]
        with self.box(self._heading, "↑↓ Scroll · q Close") as box:
            box.can_focus = True
            yield Static(Content("\n").join([Content(self._text), *([Content(""), *rows] if rows else [])]))


def _hanging(text: str) -> str:
    return ("\n" + " " * 28).join(textwrap.wrap(text, 42))
