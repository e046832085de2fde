"""The form for a run's settings."""

from tui_explorer.play.session import Session
from tui_explorer.text import setting
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.world.options import RATES, Changes, Options, all_settings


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
        values = session.settings(read(typed))
        return {name: "" if value is None else setting(value) for name, value in values.items()}

    values = shown({})
    fields = [
        Field(each.name, values[each.name], each.hint, each.choices, each.name in session.lock.fixed)
        for each in sorted(
            all_settings().values(), key=lambda each: (each.name == "seed", each.name == "steps")
        )
    ]
    return Form(title, fields, read, follow=shown)
