"""The panes of a race."""

from tui_explorer.play.race import Race
from tui_explorer.text import fitted, number
from tui_explorer.ui.views.canvas import AGENT, YOU, Line, Lines, Stack, View
from tui_explorer.ui.views.listing import Listing, Row
from tui_explorer.ui.views.plot import Plot, Series
from tui_explorer.ui.views.training import plot_floor, reference_lines

WINNERS = {1: ("you", YOU), 0: ("draw", "muted"), -1: ("agent", AGENT)}


def race_rounds(race: Race) -> View:
    rows = []
    for index, each in enumerate(race.rounds, 1):
        winner, role = WINNERS[each.lead] if each.mine.over and each.theirs.over else ("", "")
        runners = zip((*each, *race.copycat_games[index - 1 : index]), (YOU, AGENT, "teal"), strict=False)
        scores = [(f"{fitted(game.score, 6):>7}", colour) for game, colour in runners]
        rows.append(Row([(str(index), "muted")], [*scores, (f"{winner:>7}", f"bold {role}")]))
    names = ("you", "agent", "copy", "winner") if race.copycat else ("you", "agent", "winner")
    heading = Row([("game", "")], [("".join(f"{name:>7}" for name in names), "")])
    return Stack(Listing(rows, len(rows) - 1, heading), [[("Agent: ", "muted"), (race.opponent.name, AGENT)]])


def race_curve(race: Race, par: float | None, skill: float | None) -> View:
    points = race.opponent.checkpoints
    if race.opponent.unfinished and len(points) < 2:
        return Lines([[("The curve is being worked out.", "muted")]])
    if not points:
        return Lines([[("This table was loaded, so it has no learning curve.", "muted")]])
    curve = Series([point.episodes for point in points], [point.score for point in points], AGENT)
    floor = plot_floor(race.level.model, par)
    return Plot((curve,), reference_lines(par, skill), points[-1].episodes, log_x=True, floor=floor)


def race_result(race: Race, skill: float | None) -> View:
    wins, losses = race.tally
    lines: list[Line] = [[(f"You {wins}", f"bold {YOU}"), (" - ", ""), (f"{losses} Agent", f"bold {AGENT}")]]
    if race.over:
        word = "YOU WIN" if wins > losses else "AGENT WINS" if losses > wins else "A DRAW"
        _, colour = WINNERS[(wins > losses) - (losses > wins)]
        lines = [[(f" {word} ", f"bold reverse {colour}"), (f" {wins} - {losses}", "bold")]]
    if skill is not None:
        lines += [[("Your skill ", "muted"), (number(skill), "bold")], [(race.overtaking(skill), "")]]
    return Lines(lines)
