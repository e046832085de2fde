"""The main screen's own commands, and the few that its footer shows at each moment."""

from tui_explorer.play.session import Session
from tui_explorer.ui.commands import ENTER, MOVE, Command
from tui_explorer.ui.screens.navigation import LAB, LEVELS, RACE, REVIEW
from tui_explorer.ui.screens.parts.training import (
    FULL_SPEED,
    NEXT_WORKER,
    PAUSE,
    SLOWER,
    STOP,
    TAKE_ADVICE,
    TRAIN,
    TUNE,
)

RESTART = Command("restart", "r", "Restart", "Start a new game")
PROCEED = Command("proceed", ENTER, "Go on", "After a game: the next level, or another try")
FOG = Command("fog", "b", "Fog", "Play as blind as the agent, or lift the fog")
WATCH = Command("watch", "g", "Agent plays", "Watch the agent play this game", spoils=True)
FOOTER_KEYS = 4


def keys_that_matter(session: Session, is_choosing: bool) -> list[Command]:
    """The most useful first."""
    game, snapshot = session.game, session.workers.snapshot
    playing = [MOVE._replace(title="Choose"), PROCEED._replace(title="Move")] if is_choosing else [MOVE]
    if game.over:
        playing = [PROCEED._replace(title="Next level" if session.next_level else "Try again")]
    if session.fog:
        return [*playing, LAB, FOG._replace(title="Lift fog"), LEVELS]
    if snapshot and snapshot.active:
        pause = PAUSE._replace(title="Resume") if snapshot.status == "paused" else PAUSE
        return [pause, FULL_SPEED, STOP, NEXT_WORKER if len(session.workers.all) > 1 else SLOWER]
    learning = [] if session.agent_hidden else [RACE, TUNE] if snapshot else [TRAIN]
    if session.has_just_finished:
        return [*playing, LAB, REVIEW, *learning, LEVELS]
    if game.moves and not game.over:
        return [*playing, LAB, RESTART, *learning]
    if snapshot and snapshot.advice:
        return [TAKE_ADVICE, TUNE, LAB, WATCH, *playing]
    if snapshot:
        return [*playing, LAB, TUNE, RACE, WATCH]
    return [*playing, LAB, *learning, LEVELS]
