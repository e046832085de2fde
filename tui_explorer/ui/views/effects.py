"""Short effects. A view asks how far one has got, and its pane paints again until all are over."""

from collections.abc import Hashable

from tui_explorer.training.agent import Agent

FRAMES, SECONDS = 3, 0.45


class Effects:
    def __init__(self) -> None:
        self.wait: float | None = None  # until the next frame, if one is due
        self._now: float | None = None  # with no clock, every effect is already over
        self._started: dict[str, tuple[Hashable, float | None]] = {}

    def tick(self, now: float | None) -> None:
        """Call this before each painting."""
        self._now, self.wait = now, None

    def frame(self, name: str, event: Hashable, frames: int = FRAMES) -> int | None:
        """Counts from 0 each time `event` changes, and is None once the effect is over."""
        before, start = self._started.get(name, (event, None))  # what was there at first is not news
        if event != before:
            start = self._now
        self._started[name] = event, start
        if event is None or start is None or self._now is None:
            return None
        seconds = SECONDS / frames
        if self._now - start >= SECONDS:
            return None
        frame, past = divmod(self._now - start, seconds)
        self.wait = min(seconds - past, self.wait or seconds)
        return int(frame)


def flashes(effects: Effects, name: str, agent: Agent | None, state: int | None) -> bool:
    """The map and the table both ask this of the lit state, and so they flash together."""
    event = None if agent is None or state is None else (state, agent.q[state].tobytes())
    return effects.frame(name, event, frames=1) is not None
