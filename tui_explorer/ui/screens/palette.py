"""A list to search by typing, for commands and for themes."""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input

from tui_explorer.ui.pane import Pane
from tui_explorer.ui.screens.dialog import Dialog
from tui_explorer.ui.screens.form import text_input
from tui_explorer.ui.views.listing import Listing, Row


class Item(NamedTuple):
    answer: str
    title: str
    about: str = ""
    key: str = ""


class Palette(Dialog[str]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", priority=True),
        *[
            Binding(key, f"go({rows})", priority=True)
            for key, rows in (("up", -1), ("down", 1), ("pageup", -9), ("pagedown", 9))
        ],
    ]

    def __init__(self, title: str, items: Sequence[Item]) -> None:
        super().__init__()
        self._heading, self._items, self._place = title, items, 0
        self._input, self._list = text_input(), Pane("matches", classes="")

    def compose(self) -> ComposeResult:
        with self.box(self._heading, "Type to search · ↑↓ Choose · Enter OK · Esc or ^C Cancel"):
            yield self._input
            yield self._list

    @property
    def _matches(self) -> list[Item]:
        typed = self._input.value.lower().strip()
        found = [
            item
            for item in self._items
            if all(word in f"{item.title} {item.about}".lower() for word in typed.split())
        ]
        return sorted(
            found,
            key=lambda item: (not item.title.lower().startswith(typed), typed not in item.title.lower()),
        )

    def on_mount(self) -> None:
        self.action_go(0)

    def on_input_changed(self, event: Input.Changed) -> None:
        self.action_go(-self._place)

    def action_go(self, rows: int) -> None:
        matches = self._matches
        self._place = max(min(self._place + rows, len(matches) - 1), 0)
        listed = [
            Row([(f"{item.title:<17}", "bold"), (item.about, "muted")], [(f" {item.key}", "accent")])
            for item in matches
        ]
        self._list.show(Listing(listed, self._place))

    def action_choose(self) -> None:
        if matches := self._matches:
            self.action_answer(matches[min(self._place, len(matches) - 1)].answer)

    def on_pane_pointed(self, message: Pane.Pointed) -> None:
        self._place = message.target[0]
        self.action_choose()
