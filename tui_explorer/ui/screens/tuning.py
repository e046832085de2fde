"""The form for a run's settings."""

from tui_explorer.learning.settings import Settings
from tui_explorer.play.session import Session
from tui_explorer.text import setting
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.world.options import ALGORITHMS, EPSILON_SCHEDULES, SCHEDULES, Options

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
# As on the command line, a rate that is typed in is constant until a schedule is asked for.
ON_EDIT = {
    "alpha": ("alpha_schedule", "constant"),
    "alpha_end": ("alpha_schedule", "linear"),
    "epsilon": ("epsilon_schedule", "constant"),
    "epsilon_end": ("epsilon_schedule", "linear"),
}
CHOICES = {"algorithm": ALGORITHMS, "alpha_schedule": SCHEDULES, "epsilon_schedule": EPSILON_SCHEDULES}


def settings_form(title: str, session: Session, shown: Settings) -> Form[Options]:
    def text(name: str) -> str:
        value = getattr(shown, name)
        return "" if value is None else setting(value)

    def read(typed: dict[str, str]) -> Options:
        given = {name: value for name, value in typed.items() if value}
        if "episodes" in given and given.get("steps") == text("steps"):
            del given["steps"]
        elif "steps" in given and given.get("episodes") == text("episodes"):
            del given["episodes"]
        session.settings(options := Options.of(**given))
        return options

    fields = [
        Field(name, text(name), hint, CHOICES.get(name, ()), name in session.locked, ON_EDIT.get(name))
        for name, hint in HINTS.items()
    ]
    return Form(title, fields, read)
