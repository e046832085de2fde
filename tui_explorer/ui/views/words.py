"""Games and updates, told in words."""

from tui_explorer.coaching.review import Review
from tui_explorer.text import counted, number, operand
from tui_explorer.training.run import Update
from tui_explorer.ui.views.canvas import YOU, Line, Unbroken
from tui_explorer.world.game import Game
from tui_explorer.world.level import Level

HELPED = " · no medal"


def status(game: Game, who: str = "Score") -> Line:
    moves = f"Move {len(game.moves)} of {game.level.model.max_moves}"
    return [(f"{moves}  {who} ", "muted"), (number(game.score), f"bold {YOU}")]


def account(review: Review) -> str:
    """score = par - mistakes + luck, with its numbers."""
    luck = f" {'-' if review.luck < 0 else '+'} luck {number(abs(review.luck))}"
    skill = f"par {number(review.par)} - mistakes {number(review.mistakes)}"
    wasted = f" · {counted(review.wasted, 'move')} wasted" if review.wasted else ""
    return f"Score {number(review.score)} = {skill}{luck}{wasted}"


def arithmetic(update: Update, places: int = 3) -> str:
    """The right-hand side of the update rule, with its numbers filled in."""
    if update.returned is not None:
        error = f"{number(update.returned, places)} - {operand(update.old, places)}"
        return f"{number(update.old, places)} + {update.alpha:.3g}×({error})"
    future = (
        f"{'-' if update.gamma < 0 else '+'} {number(abs(update.gamma), 6)}×{operand(update.future, places)}"
    )
    error = f"{number(update.reward, places)} {future} - {operand(update.old, places)}"
    return f"{number(update.old, places)} + {update.alpha:.3g}×({error})"


def entry_name(level: Level, state: int, action: int, table: str = "Q") -> str:
    return f"{table}({level.state_label(state)} {level.action_label(action)})"


def brief_update(level: Level, update: Update) -> list[Line]:
    if not update.changed:
        return [[("This move changed nothing yet.", "muted")]]
    name = entry_name(level, *update.changed)
    old, new = number(update.old, 2), number(update.new, 2)
    target = number(update.target, 2)
    shorter = f"= {old} + {update.alpha:.2g}×({target} - {operand(update.old, 2)})"
    return [
        Unbroken(f"{name} = {new}", f"Q = {new}", role="muted"),
        Unbroken(
            f"= {arithmetic(update, 2)}", shorter, f"was {old}, target {target}", f"was {old}", role="muted"
        ),
    ]
