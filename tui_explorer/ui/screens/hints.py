"""The main screen's line on what has happened, and what to do next."""

from tui_explorer.play.session import Session
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.views.finish import verdict
from tui_explorer.world.game import Game


def play_hint(session: Session, demo: Game | None, is_choosing: bool, width: int) -> str:
    game, snapshot, presenter = demo or session.game, session.workers.snapshot, presenter_for(session.level)
    task = session.player.coursework.next_task(session.lab_level)
    is_new = not session.player.preferences.has_trained
    if session.level.warning:
        return f"No medal. {session.level.warning}" if session.game.over else session.level.warning
    if session.has_just_finished and not demo:
        return _after_a_game(session, width)
    if snapshot and snapshot.advice and (game.over or not game.moves):
        return "It fell short of par. Press A to train again as advised."
    if game.moves and (demo or not game.over):
        return presenter.last_move(game)
    if session.fog:
        return "You see only what you have touched. Press o for a map that you don't know."
    if session.results.best_score is None and not snapshot:
        if is_choosing:
            return presenter.how_to_move
        if is_new and session.level.model.has_goal:
            return "You are @. Reach G with the arrow keys, then press t to train a rival."
    return f"Task: {task.wording}" if task else session.level.description


def _after_a_game(session: Session, width: int) -> str:
    """The verdict, and then as much as fits."""
    game, finish = session.game, session.results.finish_of(session.game)
    if game in session.helped:
        prize = "medal or tick" if session.lab_level else "medal"
        return f"You saw the solver's answer during this game, so it earns no {prize}."
    if finish is None:
        return ""
    line, more = verdict(finish), []
    if (task := session.player.coursework.next_task(session.lab_level)) and finish.medal == "gold":
        line = f"Task: {task.wording}"  # the board shows the stars
    elif session.fog:
        more = ["What you have found stays found."]
    elif not session.player.preferences.has_trained:
        more = ["Now press t, and watch an agent learn it."]
    if game.moves[-1].slipped:
        more.insert(0, f"You {presenter_for(session.level).told(game.moves[-1])}.")
    for sentence in more:
        if len(line) + len(sentence) < width:
            line += f" {sentence}"
    return line
