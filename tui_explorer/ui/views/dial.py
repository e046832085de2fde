"""A setting drawn as a dial, and the plain words for settings."""

from tui_explorer.ui.views.canvas import YOU, Line, length

PLAIN_WORDS = {
    "gamma": "patience",
    "epsilon": "curiosity",
    "alpha": "haste",
    "initial_q": "optimism",
    "episodes": "practice",
    "steps": "practice",
}
SHOWN_WIDTH = 7  # kept free, so that the track holds still while the figure changes


def dial_line(label: str, share: float, shown: str, width: int) -> Line:
    """The label, a track with its knob `share` of the way along, and the figure. Either may be empty."""
    left: Line = [(f"{label} ", "bold")] if label else []
    right: Line = [(f" {shown:<{SHOWN_WIDTH}}", f"bold {YOU}")] if shown else []
    track = max(width - length(left) - length(right) - 1, 0)
    before = round(min(max(share, 0), 1) * track)
    return [*left, ("━" * before, YOU), ("●", f"bold {YOU}"), ("─" * (track - before), "faint"), *right]
