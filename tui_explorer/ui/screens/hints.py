"""The main screen's line on what has happened, and what to do next."""

from tui_explorer.play.session import Session
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.views import words
from tui_explorer.world.game import Game


def play_hint(session: Session, demo: Game | None, is_choosing: bool) -> str:
    game, snapshot, presenter = demo or session.game, session.workers.snapshot, presenter_for(session.level)
    task = session.player.coursework.next_task(session.lab_level)
    is_new = not session.player.preferences.has_trained
    if snapshot and snapshot.status == "starting":
        return "Compiling the learner. This takes a few seconds, the first time only."
    if snapshot and snapshot.advice and (game.over or not game.moves):
        return "It fell short of par. Press A to train again as advised."
    if session.level.warning:
        return session.level.warning
    if game.over and not demo:
        last = f"{presenter.told(game.moves[-1]).capitalize()}. " if game.moves[-1].slipped else ""
        if game in session.helped:
            prize = "medal or tick" if session.lab_level else "medal"
            return f"You saw the solver's answer during this game, so it earns no {prize}."
        if session.fog:
            return f"{last}Enter tries again, and what you have found stays found."
        if (review := session.results.review_of(game)) and review.wasted:
            return f"{words.waste(review)} Enter: try again · e: review"
        if task:
            return f"Task: {task.wording}"
        if is_new and not last:
            return "Now press t, and watch an agent learn this level from nothing."
        if session.played_perfectly:
            return f"{last}No mistakes! Enter: next level."
        return f"{last}Enter: try again · e: review your moves"
    if game.moves:
        return presenter.last_move(game)
    if session.fog:
        return "You see only what you have touched. Press o for a map that you don't know."
    if session.results.best_score is None and not snapshot:
        if is_choosing:
            return presenter.how_to_move
        if is_new:
            return "You are @. Reach G with the arrow keys, then press t to train a rival."
    return f"Task: {task.wording}" if task else session.level.description
