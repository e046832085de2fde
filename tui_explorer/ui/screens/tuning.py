"""The form for a run's settings."""

from collections.abc import Collection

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
CHOICES = {"algorithm": ALGORITHMS, "alpha_schedule": SCHEDULES, "epsilon_schedule": EPSILON_SCHEDULES}


def settings_form(
    title: str, session: Session, shown: Settings, without: Collection[str] = ()
) -> Form[Options]:
    def text(name: str) -> str:
        value = getattr(shown, name)
        return "" if value is None else setting(value)

    def read(typed: dict[str, str]) -> Options:
        given = {name: value for name, value in typed.items() if value}
        if "episodes" in given and given.get("steps") == text("steps"):
            del given["steps"]
        elif "steps" in given and given.get("episodes") == text("episodes"):
            del given["episodes"]
        for rate in ("alpha", "epsilon"):  # as on the command line, a newly typed rate is constant
            schedule = f"{rate}_schedule"
            untouched = all(typed.get(name) == text(name) for name in (schedule, f"{rate}_end"))
            if rate in given and given[rate] != text(rate) and untouched and schedule not in session.locked:
                given[schedule] = "constant"
        session.settings(options := Options.of(**given))
        return options

    fields = [
        Field(name, text(name), hint, CHOICES.get(name, ()), name in session.locked)
        for name, hint in HINTS.items()
        if name not in without
    ]
    intro = "A new alpha or epsilon stays constant, unless you change its schedule or its end as well."
    return Form(title, fields, read, intro)
