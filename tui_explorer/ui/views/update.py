"""One update, explained."""

from tui_explorer.text import number, signed
from tui_explorer.training.run import Update
from tui_explorer.ui.views import words
from tui_explorer.ui.views.canvas import YOU, Line, Lines, View
from tui_explorer.world.level import Level
from tui_explorer.world.options import Algorithm

FUTURES: dict[Algorithm, str] = {
    "q-learning": "max Q(s',·)",
    "sarsa": "Q(s',a')",
    "expected-sarsa": "E[Q(s',·)]",
    "double-q": "Q_other(s',a*)",
    "dyna-q": "max Q(s',·)",
}
CHOOSERS = {True: ("Explored", "warning"), False: ("Exploited", "success"), None: ("Your move", YOU)}


def explained(level: Level, algorithm: Algorithm, update: Update | None, told: str) -> View:
    sign = "-" if level.model.two_player else "+"
    rule: Line = [(f"Q(s,a) ←─ Q + α×(r {sign} γ×{FUTURES[algorithm]} - Q)", "muted")]
    if update is None:
        return Lines([[("Each move changes one entry of the table:", "")], rule])
    who, role = CHOOSERS[update.explored]
    story = [(f"{who}: ", f"bold {role}"), (f"{told}, r = {signed(update.reward)}", "")]
    table = f"Q{update.twin + 1}" if algorithm == "double-q" else "Q"
    name = words.entry_name(level, update.state, update.action, table)
    target = update.reward + update.gamma * update.future
    result: Line = [(f"{'':{len(name)}}  = ", ""), (number(update.new, 4), f"bold reverse {YOU}")]
    error = f"The target was {number(target)}, so the error was {signed(target - update.old)}."
    sums = [(f"{name} ←─ {words.arithmetic(update)}", "")]
    return Lines(
        [story, rule, sums, result, [(_note(level, algorithm, update), "muted")], [(error, "muted")]]
    )


def _note(level: Level, algorithm: Algorithm, update: Update) -> str:
    if update.ended:
        return "The episode ended, so nothing is to come: 0."
    there = f"s' is {level.state_name(update.next_state)}"
    if algorithm == "sarsa":
        return f"{there}, and a' is {level.model.actions[update.next_action]}, its next choice."
    if algorithm == "double-q":
        picked = level.model.actions[update.next_action]
        return f"{there}; Q{update.twin + 1} picks a* = {picked}. The table shows the mean of Q1 and Q2."
    if algorithm == "expected-sarsa":
        return f"{there}; E is the mean under ε-greedy choice."
    if algorithm == "dyna-q":
        return f"{there}. Then it replayed moves from memory."
    return f"{there}, {'and the opponent moves there' if level.model.two_player else 'and its best value counts'}."
