"""The form for a run's settings."""

from tui_explorer.play.session import Session
from tui_explorer.text import setting, short_count
from tui_explorer.ui.screens.fields import Field
from tui_explorer.ui.screens.form import Form, Typed
from tui_explorer.ui.views.dial import PLAIN_WORDS
from tui_explorer.world.options import RATES, Changes, Options, all_settings

TENTHS = tuple(tenth / 10 for tenth in range(1, 10))
DIALS = {  # each one's hint and notches
    "alpha": ("how fast it believes", (0.01, 0.02, 0.05, *TENTHS, 1)),
    "gamma": ("what later is worth", (0, *TENTHS[:-1], 0.85, 0.9, 0.95, 0.99, 1)),
    "epsilon": ("chance of a random move", (0, 0.01, 0.05, *TENTHS, 1)),
    "episodes": ("if empty, steps decide", (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 10_000, float("inf"))),
}
IN_SIGHT = ("algorithm", *DIALS)


def settings_form(
    title: str, session: Session, before: Options, last: Options | None = None
) -> Form[Options]:
    """As on the command line, only what is typed counts as given. The other fields show their defaults.

    `last` is what Ctrl+R fills in.
    """

    def read(typed: Typed) -> Options:
        # A rate that is typed in is constant until a schedule is asked for.
        changes: Changes = {name: None for name in RATES if name.split("_")[0] in typed}
        options = before.changed(
            before.completed(changes | {name: text or None for name, text in typed.items()})
        )
        session.settings(options)
        return options

    def shown(typed: Typed) -> Typed:
        return _as_typed(session.settings(read(typed)))

    def field(name: str) -> Field:
        each, is_locked = all_settings()[name], name in session.lock.fixed
        if name in DIALS:
            hint, notches = DIALS[name]
            return Field(name, values[name], hint, locked=is_locked, word=PLAIN_WORDS[name], notches=notches)
        hint = "the length, if no episodes given" if name == "steps" else each.hint
        return Field(name, values[name], hint, each.choices, is_locked, folded=name not in IN_SIGHT)

    def folded_away(typed: Typed) -> str:
        settings = session.settings(read(typed))
        facts = [
            _fall(rate, settings[f"{rate}_schedule"], settings[f"{rate}_end"])
            for rate in ("alpha", "epsilon")
        ]
        facts += [
            f"{name.replace('_', ' ')} {setting(settings[name])}" for name in sorted(settings.own_names)
        ]
        facts += [f"Q starts at {setting(settings.initial_q)}"]
        facts += [f"{short_count(settings.steps)} steps"] if settings.steps else []
        listed = ", ".join(filter(None, facts))
        return (
            f"with alpha or epsilon set, the rest are the textbook's: {listed}"
            if read(typed).has_rates
            else listed
        )

    values = shown({})
    fields = [field(name) for name in dict.fromkeys((*IN_SIGHT, *all_settings()))]
    return Form(title, fields, read, follow=shown, folded_away=folded_away, last=_as_typed(last or {}))


def _as_typed(values: dict[str, object]) -> Typed:
    return {name: "" if value is None else setting(value) for name, value in values.items()}


def _fall(rate: str, schedule: str, end: float) -> str:
    return {"constant": "", "visits": f"{rate} falls"}.get(schedule, f"{rate} ends at {setting(end)}")
