"""Games and updates, told in words."""

from tui_explorer.coaching.review import Review
from tui_explorer.text import counted, number, operand
from tui_explorer.training.run import Update
from tui_explorer.ui.views.canvas import YOU, Line
from tui_explorer.world.game import Game, Move
from tui_explorer.world.grid import GridLevel
from tui_explorer.world.level import Level
from tui_explorer.world.nim import NimLevel

HELPED = " · no medal"


def told(level: Level, move: Move | Update) -> str:
    """Such as "chose right, slipped down"."""
    actions = level.model.actions
    story = f"chose {actions[move.action]}"
    if move.taken != move.action:
        story += f", slipped {actions[move.taken]}"
    if isinstance(level, NimLevel):
        return f"took {level.moves[move.action][1]} from {actions[move.action][0]}"
    if not isinstance(level, GridLevel):
        return f"{story}, reached {level.state_name(move.next_state)}"
    if level.tile(level.cell(move.state)).effect == "exit":
        return "took the exit"
    _, landed = level.route(move.state, move.taken)
    if level.tile(landed).effect == "restart":
        return f"{story}, fell and went back to the start"
    return story + (", stayed put" if move.next_state == move.state else "")


def status(game: Game, who: str = "Score") -> Line:
    moves = f"Move {len(game.moves)} of {game.level.model.max_moves}"
    return [(f"{moves}  {who} ", "muted"), (number(game.score), f"bold {YOU}")]


def banner(game: Game, who: str = "You") -> Line:
    """Empty until the game is over."""
    if not game.over:
        return []
    won, lost = (
        ("YOU WIN!", "YOU LOSE") if game.level.model.two_player else (f"{_prize(game).upper()}!", "GAME OVER")
    )
    word, colour = (won, "success") if game.succeeded else (lost, "error")
    if not game.ending:
        word, colour = "OUT OF MOVES", "warning"
    summary = f" {who} scored {number(game.score)} in {counted(len(game.moves), 'move')}"
    return [(f" {word} ", f"bold reverse {colour}"), (summary, "bold")]


def _prize(game: Game) -> str:
    """Where several endings pay, only G is the goal."""
    level = game.level
    if not isinstance(level, GridLevel) or len(level.goals) < 2:
        return "goal"
    row, column = cell = level.cell(game.state)
    return "goal" if level.rows[row][column] == "G" else level.tile(cell).name


def waste(review: Review) -> str:
    wasted, cost = counted(review.wasted, "move"), number(review.mistakes)
    return f"{wasted} wasted, so no gold." if cost == "0" else f"{wasted} wasted; mistakes cost {cost}."


def account(review: Review) -> str:
    """score = par - mistakes + luck, with its numbers."""
    luck = f" {'-' if review.luck < 0 else '+'} luck {number(abs(review.luck))}"
    skill = f"par {number(review.par)} - mistakes {number(review.mistakes)}"
    wasted = f" · {counted(review.wasted, 'move')} wasted" if review.wasted else ""
    return f"Score {number(review.score)} = {skill}{luck}{wasted}"


def arithmetic(update: Update, places: int = 3) -> str:
    """The right-hand side of the update rule, with its numbers filled in."""
    future = (
        f"{'-' if update.gamma < 0 else '+'} {number(abs(update.gamma), 6)}×{operand(update.future, places)}"
    )
    error = f"{number(update.reward, places)} {future} - {operand(update.old, places)}"
    return f"{number(update.old, places)} + {update.alpha:.3g}×({error})"


def entry_name(level: Level, state: int, action: int, table: str = "Q") -> str:
    return f"{table}({level.state_name(state)} {level.model.actions[action]})"


def brief_update(level: Level, update: Update) -> list[Line]:
    name = entry_name(level, update.state, update.action)
    return [[(f"{name} = {arithmetic(update, 2)} = {number(update.new, 2)}", "muted")]]
