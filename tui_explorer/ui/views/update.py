"""One update, explained."""

from tui_explorer.algorithms import ALGORITHMS
from tui_explorer.text import number, signed
from tui_explorer.training.run import Update
from tui_explorer.ui.views import words
from tui_explorer.ui.views.canvas import YOU, Line, Lines, Unbroken, View
from tui_explorer.world.level import Level

CHOOSERS = {True: ("Explored", "warning"), False: ("Exploited", "success"), None: ("Your move", YOU)}


def explained(level: Level, algorithm: str, update: Update | None, told: str) -> View:
    sign = "-" if level.model.two_player else "+"
    nudged = f"Q + α×(r {sign} γ×{ALGORITHMS[algorithm].worth} - Q)"
    rule = Unbroken(f"Q(s,a) ←─ {nudged}", f"Q ← {nudged}".replace(" ", ""), role="muted")
    if update is None:
        return Lines([[("Each move changes one entry of the table:", "")], rule])
    who, role = CHOOSERS[update.explored]
    story = [(f"{who}: ", f"bold {role}"), (f"{told}, r = {signed(update.reward)}", "")]
    name = words.entry_name(level, update.state, update.action, _table(update))
    target = update.reward + update.gamma * update.future
    result: Line = [(f"{'':{min(len(name), 24)}}  = ", ""), (number(update.new, 4), f"bold reverse {YOU}")]
    error = f"The target was {number(target)}, so the error was {signed(target - update.old)}."
    exact, rough = words.arithmetic(update), words.arithmetic(update, 2)
    sums = Unbroken(f"{name} ←─ {exact}", f"Q ←─ {exact}", f"Q←{rough}".replace(" ", ""))
    return Lines(
        [story, rule, sums, result, [(_note(level, algorithm, update), "muted")], [(error, "muted")]]
    )


def _table(update: Update) -> str:
    return f"Q{update.table or ''}"


def _note(level: Level, algorithm: str, update: Update) -> str:
    if update.ended:
        return "The episode ended, so nothing is to come: 0."
    there = level.state_label(update.next_state)
    if note := ALGORITHMS[algorithm].note:
        return note.format(
            next_state=there, next_action=level.model.actions[update.next_action], table=_table(update)
        )
    next_turn = "the opponent moves there" if level.model.two_player else "its best value counts"
    return f"s' is {there}, and {next_turn}."
