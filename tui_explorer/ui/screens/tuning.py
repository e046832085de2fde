"""The form for a run's settings."""

import msgspec

from tui_explorer.play.session import Session
from tui_explorer.text import setting
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.world.options import ALGORITHMS, EPSILON_SCHEDULES, RATES, SCHEDULES, Changes, Options

HINTS = {
    "algorithm": "the update rule",
    "alpha": "learning rate: how far to move",
    "alpha_schedule": "visits: falls as a move is tried",
    "alpha_end": "where linear or exponential ends",
    "gamma": "discount: what later is worth",
    "epsilon": "chance of a random move",
    "epsilon_schedule": "constant keeps it as typed",
    "epsilon_end": "reached 80% of the way through",
    "initial_q": "high values make it curious",
    "planning_steps": "Dyna-Q's replays for each step",
    "episodes": "if given, this sets the length",
    "steps": "or else this does",
    "seed": "same seed, same table",
}
CHOICES = {"algorithm": ALGORITHMS, "alpha_schedule": SCHEDULES, "epsilon_schedule": EPSILON_SCHEDULES}


def settings_form(title: str, session: Session, before: Options) -> Form[Options]:
    """As on the command line, only what is typed counts as given. The other fields show their defaults."""

    def read(typed: dict[str, str]) -> Options:
        # A rate that is typed in is constant until a schedule is asked for.
        changes: Changes = {name: None for name in RATES if name.split("_")[0] in typed}
        options = before.changed(
            before.completed(changes | {name: text or None for name, text in typed.items()})
        )
        session.settings(options)
        return options

    def shown(typed: dict[str, str]) -> dict[str, str]:
        values = msgspec.structs.asdict(session.settings(read(typed)))
        return {name: "" if value is None else setting(value) for name, value in values.items()}

    values = shown({})
    fields = [
        Field(name, values[name], hint, CHOICES.get(name, ()), name in session.lock.fixed)
        for name, hint in HINTS.items()
    ]
    return Form(title, fields, read, follow=shown)
