"""Opening times and deadlines. One with no zone is in the machine's own."""

from datetime import date, datetime, time

from tui_explorer.errors import ExplorerError


def read_time(given: object, is_deadline: bool) -> float:
    """A bare date is its first moment, or for a deadline its last."""
    text = str(given).strip().upper()
    try:
        if len(text) <= len("2027-01-31"):
            return datetime.combine(
                date.fromisoformat(text), time.max if is_deadline else time.min
            ).timestamp()
        return datetime.fromisoformat(text).timestamp()
    except (ValueError, OverflowError, OSError):
        raise ExplorerError(
            f"'{text[:40]}' is not a time", "Write 2027-01-31 or 2027-01-31 17:00:00."
        ) from None


def told(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment).astimezone():%a %d %b %Y %H:%M %Z}"
