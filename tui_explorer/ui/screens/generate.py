"""The form for a generated level."""

from collections.abc import Callable
from functools import partial
from math import isqrt
from typing import Annotated, Any

from msgspec import Meta

from tui_explorer import forms
from tui_explorer.play.player import Player
from tui_explorer.play.session import Session
from tui_explorer.text import slug
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.world.generators import GENERATORS, MIN_SIZE, generate
from tui_explorer.world.level import Level
from tui_explorer.world.options import Seed


def generate_form(session: Session) -> Form[Callable[[], Level]]:
    """Its answer is the work still to do, which is slow for a large level."""
    largest = isqrt(session.player.limits.states)
    sizes: Any = Annotated[int, Meta(ge=MIN_SIZE, le=largest)]

    def read(typed: dict[str, str]) -> Callable[[], Level]:
        size, seed = forms.convert(typed["size"], sizes, "size"), forms.convert(typed["seed"], Seed, "seed")
        return partial(_make, session.player, typed["kind"], size, seed)

    fields = [
        Field("kind", "maze", choices=list(GENERATORS)),
        Field("size", "7", f"from {MIN_SIZE} to {largest}"),
        Field("seed", str(session.seed), "same seed, same level"),
    ]
    return Form("New level", fields, read, "It is saved among your levels, and E edits it.")


def _make(player: Player, kind: str, size: int, seed: int) -> Level:
    spec = generate(kind, size, seed)
    return (
        player.levels.load(slug(spec.name))
        if slug(spec.name) in player.levels.ids()
        else player.levels.save(spec)
    )
