"""Attempts in fog, beside the agent's episodes."""

from tui_explorer.coaching.measured import episodes_to_reach
from tui_explorer.planning.solver import lowest_par
from tui_explorer.play.worker import Snapshot
from tui_explorer.text import counted, fitted
from tui_explorer.ui.views.canvas import AGENT, YOU, Stack, View
from tui_explorer.ui.views.listing import Listing, Row


def attempts_view(scores: tuple[float, ...], snapshot: Snapshot | None, par: float | None) -> View:
    theirs = snapshot.curve.score if snapshot else ()
    rows = []
    for index, score in enumerate(scores):
        agent = fitted(theirs[index], 8) if index < len(theirs) else "-"
        rows.append(
            Row([(str(index + 1), "muted")], [(f"{fitted(score, 8):>9}", YOU), (f"{agent:>9}", AGENT)])
        )
    rows.append(Row([(str(len(scores) + 1), "muted")], [(f"{'?':>9}{'?':>9}", "muted")]))
    heading = Row([("episode", "")], [(f"{'you':>9}{'agent':>9}", "")])
    note = "The agent is always this blind. Which of you learns in fewer episodes?"
    if par is not None and snapshot and scores:
        close = lowest_par(snapshot.agent.level.model, par)
        yours = next((count for count, score in enumerate(scores, 1) if score >= close), None)
        its = episodes_to_reach(list(snapshot.checkpoints), close)
        note = f"You scored par on attempt {yours}." if yours else "You have not scored par yet."
        note += f" The agent needed {counted(its, 'episode')}." if its else " The agent has not learned it."
    return Stack(Listing(rows, len(scores), heading), [[(note, "muted")]])
