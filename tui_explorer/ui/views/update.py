"""One update, explained."""

from collections.abc import Sequence

from tui_explorer.algorithms.registry import Algorithm
from tui_explorer.text import number, signed
from tui_explorer.training.run import Update
from tui_explorer.training.settings import Settings
from tui_explorer.ui.views import words
from tui_explorer.ui.views.canvas import YOU, Line, Lines, Unbroken, View
from tui_explorer.world.level import Level

CHOOSERS = {True: ("Explored", "warning"), False: ("Exploited", "success"), None: ("Your move", YOU)}


def explained(
    level: Level, settings: Settings, update: Update | None, told: str, more: Sequence[Line] = ()
) -> View:
    """`more` takes the place of the last remarks, where there is little room."""
    method = settings.method
    target = (
        method.target.replace(" + γ", " - γ", 1)
        if level.model.two_player and not method.waits
        else method.target
    )
    nudged = f"Q + α×({target} - Q)"
    rule = Unbroken(f"Q(s,a) ←─ {nudged}", f"Q ← {nudged}".replace(" ", ""), role="muted")
    if method.rule:
        rule = Unbroken(method.rule.format(target=target), f"Each Q←Q+α×e×({target}-Q(s,a))", role="muted")
    elif method.waits:
        rule = Unbroken(f"Q(s,a) ←─ Q + α×(G - Q), where G = {target}", f"G = {target}", role="muted")
    if update is None:
        opening = method.note if method.picture else "Each move changes one entry of the table:"
        return Lines([[(opening, "")], rule, *more])
    who, role = CHOOSERS[update.explored]
    story = [(f"{who}: ", f"bold {role}"), (f"{told}, r = {signed(update.reward)}", "")]
    note = [(_note(level, method, update), "muted")]
    if not update.changed:
        return Lines([story, rule, [("No value changed.", "")], *more, note])
    name = words.entry_name(level, *update.changed, _table(update))
    result: Line = [
        (f"{'':{min(len(name), 24)}}  = ", ""),
        (number(right_value(update, method), 4), f"bold reverse {YOU}"),
    ]
    error = f"The target was {number(update.target)}, so the error was {signed(update.target - update.old)}."
    exact, rough = words.arithmetic(update), words.arithmetic(update, 2)
    sums = Unbroken(f"{name} ←─ {exact}", f"Q ←─ {exact}", f"Q←{rough}".replace(" ", ""))
    remarks = [[(error, "muted")], note] if method.picture else [note, [(error, "muted")]]
    return Lines([story, rule, sums, result, *more, *remarks])


def right_value(update: Update, method: Algorithm) -> float:
    """What the sums come to, which a student's own code may not have stored."""
    return update.old + update.alpha * (update.target - update.old) if method.author else update.new


def _table(update: Update) -> str:
    return f"Q{update.table or ''}"


def _note(level: Level, method: Algorithm, update: Update) -> str:
    if update.ended and not method.picture:
        return "The episode ended, so nothing is to come: 0."
    there = level.state_label(update.next_state)
    if note := method.note:
        return note.format(
            next_state=there, next_action=level.model.actions[update.next_action], table=_table(update)
        )
    next_turn = "the opponent moves there" if level.model.two_player else "its best value counts"
    return f"s' is {there}, and {next_turn}."
