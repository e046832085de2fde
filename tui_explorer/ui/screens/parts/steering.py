"""Turning the arrows and Enter into a robot's moves."""

from collections.abc import Callable

from tui_explorer.ui.screens.page import Page, Part


class Steering(Part):
    """`state` tells where the robot is, `play` makes its move, and `steered` hears of every key."""

    def __init__(
        self,
        page: Page,
        state: Callable[[], int],
        play: Callable[[int], None],
        steered: Callable[[], None] = lambda: None,
    ) -> None:
        super().__init__(page)
        self._state, self._play, self._steered, self._place = state, play, steered, 0

    @property
    def choice(self) -> int | None:
        """The move under the cursor, where moves are chosen from a list."""
        choices = self.page.presenter.choices(self._state())
        return choices[self._place % len(choices)] if choices else None

    def action_move(self, direction: int) -> None:
        presenter = self.page.presenter
        self._steered()
        if presenter.arrows_move:
            self._play(direction)
        elif choices := presenter.choices(self._state()):
            self._place = presenter.steer(choices, self._place % len(choices), direction)

    def play_choice(self) -> bool:
        if (action := self.choice) is not None:
            self._place = 0
            self._steered()
            self._play(action)
        return action is not None
