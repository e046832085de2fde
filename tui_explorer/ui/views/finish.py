"""A finished game's stars, and what kept the others away."""

from tui_explorer.play.results import Finish
from tui_explorer.storage.entries import GOLD, MEDALS, SILVER, allowance
from tui_explorer.text import counted, number
from tui_explorer.ui.views.canvas import YOU, Line


def stars(medal: str) -> Line:
    won = len(MEDALS) - MEDALS.index(medal) if medal else 0
    return [("★" * won, f"bold {YOU}"), ("·" * (len(MEDALS) - won) + " ", "muted")]


def verdict(finish: Finish) -> str:
    name = finish.medal.capitalize() or "No medal"
    opening = f"{name}, and a personal best!" if finish.is_best else f"{name}."
    return f"{opening} {_reason(finish)}"


def _reason(finish: Finish) -> str:
    review = finish.review
    cost = f"Mistakes cost {number(review.mistakes)}."
    if finish.medal == "gold":
        praise = "No mistakes!" if number(review.mistakes) == "0" else cost
        return f"{praise} The dice cost {number(-review.luck)}." if round(review.luck, 3) < 0 else praise
    if review.mistakes <= allowance(GOLD, review.par):
        return f"{counted(review.wasted, 'move')} wasted, so no gold."
    if finish.medal == "silver":
        return f"{cost} Gold allows {number(allowance(GOLD, review.par))}."
    if finish.medal == "bronze":
        return f"{cost} Silver allows {number(allowance(SILVER, review.par))}."
    return f"{cost} Any win earns bronze." if finish.game.level.model.has_goal else cost
