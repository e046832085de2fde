"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[float], None]  # hears the share done, from 0 to 1


class Cancelled(Exception):
    """Raised by a Progress to stop the work that called it."""


def ignore(share: float) -> None:
    pass
