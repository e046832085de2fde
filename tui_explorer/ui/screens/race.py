"""The race against an agent."""

from functools import partial
from itertools import chain, repeat

import msgspec

from tui_explorer import forms
from tui_explorer.coaching.review import Review
from tui_explorer.play.race import (
    GUEST,
    STRENGTHS,
    BestOf,
    Opponent,
    Race,
    Round,
    SavedRace,
    find_opponent,
    with_whole_curve,
)
from tui_explorer.play.session import AUTOSAVE_SECONDS, Session, next_seed
from tui_explorer.progress import Progress
from tui_explorer.text import signed
from tui_explorer.training.agent import Agent
from tui_explorer.training.settings import Settings
from tui_explorer.ui import commands
from tui_explorer.ui.commands import ENTER, Command
from tui_explorer.ui.presenters import presenter_for
from tui_explorer.ui.screens.form import Field, Form
from tui_explorer.ui.screens.page import Page
from tui_explorer.ui.screens.parts.animation import Animation
from tui_explorer.ui.screens.parts.steering import Steering
from tui_explorer.ui.screens.review import ReviewScreen
from tui_explorer.ui.views import words
from tui_explorer.ui.views.bars import TitleBar
from tui_explorer.ui.views.canvas import Lines, bar
from tui_explorer.ui.views.race import race_curve, race_result, race_rounds
from tui_explorer.ui.views.scene import Scene
from tui_explorer.world.game import Game

# The agent's moves in each frame once the player has finished, so that its game ends within a second.
FIRST_STRIDES, LONG_STRIDE = (1, 2, 4, 8), 20_000


def race_form(session: Session, settings: Settings, has_guest: bool) -> Form[SavedRace]:
    def read(typed: dict[str, str]) -> SavedRace:
        seed = next_seed(session.seed, bool(session.game.moves))
        best_of = forms.convert(typed.get("best_of", 1), BestOf, "best of")
        second = typed.get("first_move") == "agent"
        return SavedRace(
            seed=seed, best_of=best_of, opponent=typed["opponent"], settings=settings, second=second
        )

    model, strengths = session.level.model, [*STRENGTHS, GUEST] if has_guest else [*STRENGTHS]
    opponent = Field(
        "opponent", GUEST if has_guest else "fully trained", "how long it has learned", strengths
    )
    if presenter_for(session.level).is_duel:
        return Form("Opponent", [opponent, Field("first_move", "agent", choices=("agent", "you"))], read)
    games = Field("best_of", "1" if model.deterministic else "3", "games, from 1 to 99")
    intro = "You and the agent move in turn with the same dice: when you slip, it slips."
    return Form("Race", [opponent, games], read, intro)


class RaceScreen(Page):
    ABOUT = """
        You are @ and the agent is Q. Each of your moves is answered by one of its own, with the same roll of
        the dice. The higher score wins the game.

        The curve is the expected score of the learner as it trained. Where it crosses your skill (par, less
        what your mistakes cost), it overtook you.
    """
    OFFERS = (
        commands.MOVE,
        Command("proceed", ENTER, "Go on", "Start the next game"),
        Command("review", "e", "Review", "Explain each move of your last game"),
        Command("rematch", "r", "Rematch", "Race again with new dice"),
    )

    def __init__(self, plan: SavedRace, guest: Agent | None = None, copycat: Agent | None = None) -> None:
        super().__init__()
        self._copycat = Opponent.of("copycat", copycat) if copycat else None
        self._plan, self._guest = plan, guest
        self.race: Race | None = None
        self._head_start = Game(self.session.level, plan.seed)  # the player need not wait for the training
        self._reviews: dict[Game, Review] = {}
        self.steering, self.animation = Steering(self, self._state, self._play), Animation(self)
        self._kept: SavedRace | None = plan

    def on_mount(self) -> None:
        self.jobs.start(self._prepare, self._begin)
        self.set_interval(AUTOSAVE_SECONDS, self.put_away)

    def _prepare(self, progress: Progress) -> Race:
        plan, session = self._plan, self.session
        solver = session.solver.reporting_to(lambda share: progress(self.jobs.share or 0))
        opponent = find_opponent(solver, plan, self._guest, progress)
        race = Race(session.level, plan.seed, plan.best_of, opponent, self._copycat)
        race.replay(plan.games)
        if plan.helped:
            session.helped.add(race.round.mine)
        games = [game for each in race.finished_rounds for game in each]
        self._reviews = {game: session.results.review(game, solver.progress) for game in games}
        return race

    def _begin(self, race: Race) -> None:
        self.race = race
        for action in self._head_start.actions:
            self._play(action)
        self.jobs.start(partial(with_whole_curve, race.opponent), self._show_curve)

    def _show_curve(self, opponent: Opponent) -> None:
        if self.race:
            self.race.opponent = opponent

    @property
    def _mine(self) -> Game:
        return self.race.round.mine if self.race else self._head_start

    def _state(self) -> int:
        return self._mine.state

    def heading(self) -> TitleBar:
        return TitleBar((f"seed {self._mine.seed}", "Race"), status=words.status(self._mine))

    def draw(self) -> None:
        level, race = self.session.level, self.race
        if race is None:
            scene = Scene(level, choice=self.steering.choice)
            self.show("board", self.presenter.game_board(scene, self._mine), level.name)
            progress = bar(self.jobs.share or 0, 28, "secondary")
            self.show("side", Lines([[("The opponent is training.", "")], progress]), "Race")
            return
        mine, theirs = race.round
        copycat = race.copycat_games[-1].state if race.copycat else None
        scene = Scene(level, rival=theirs.state, copycat=copycat, choice=self.steering.choice)
        title = level.name + (words.HELPED if mine in self.session.helped else "")
        self.show("board", self.presenter.game_board(scene, mine), title)
        reviews = [self._reviews[each.mine] for each in race.rounds if each.mine in self._reviews]
        skill = sum(review.skill for review in reviews) / len(reviews) if reviews else None
        self.show("side", race_rounds(race), f"Race · best of {race.best_of}")
        self.show("main", race_curve(race, self.session.par, skill), "How the agent learned")
        self.show("aside", race_result(race, skill), "Result")

    def hint(self) -> str:
        if self.race is None:
            return "" if self._plan.games else "You can start now, and the agent will catch up."
        mine, theirs = self.race.round
        if mine.over and theirs.over:
            keys = ("r: rematch" if self.race.over else "Enter: next game") + " · e: review your moves"
            return self.race.bad_luck(self._reviews) or keys
        if mine.over:
            return "The agent is finishing its game."
        told = [
            f"{who} {self.presenter.told(game.moves[-1])} ({signed(game.moves[-1].reward)})."
            for who, game in (("You", mine), ("It", theirs))
            if game.moves and not game.over
        ]
        return " ".join(told) or "Your move."

    def _play(self, action: int) -> None:
        race = self.race
        if self._mine.over:
            return
        if race is None:
            if not self._plan.games:  # or else the player's place is still to be restored
                self._head_start.move(action)
            return
        race.move(action)
        mine = race.round.mine
        if mine.over:
            self.session.record(mine, "race")
            rate = partial(self.session.results.rate, mine)
            self.explorer.solving.start(rate, partial(self._reviews.__setitem__, mine))
            self.put_away()
            if self._catch_up(race, 0):
                strides = chain(FIRST_STRIDES, repeat(LONG_STRIDE))
                self.animation.start(lambda _: self._catch_up(race, next(strides)))

    def _catch_up(self, race: Race, moves: int) -> bool:
        """Returns whether the agents have further to go."""
        race.agent_moves(moves)
        if race.agents_are_done:
            self._review_theirs(race.round)
        return not race.agents_are_done

    def _review_theirs(self, played: Round) -> None:
        """To tell a loss to the dice from a loss to better moves."""
        if played.theirs not in self._reviews and not played.theirs.level.model.deterministic:
            review = partial(self.session.results.review, played.theirs)
            self.jobs.start(review, partial(self._reviews.__setitem__, played.theirs))

    def action_proceed(self) -> None:
        race = self.race
        if race is None or not race.round.mine.over:
            self.steering.play_choice()
            return
        self.animation.stop()
        were_done = race.agents_are_done
        self._catch_up(race, race.level.model.max_moves)
        if were_done and not race.over:
            race.next_round()

    def action_rematch(self) -> None:
        if old := self.race:
            self.animation.stop()
            self.race = Race(
                old.level, next_seed(old.seed, len(old.rounds)), old.best_of, old.opponent, old.copycat
            )

    def action_review(self) -> None:
        if self.race and (finished := [each.mine for each in self.race.rounds if each.mine.over]):
            self.session.mark_helped(self.race.round.mine)
            self.put_away()
            self.app.push_screen(ReviewScreen(finished[-1]))
        else:
            self.message = "Finish a game first."

    def put_away(self) -> None:
        if race := self.race:
            games = [each.mine.actions for each in race.rounds]
            helped = race.round.mine in self.session.helped
            saved = msgspec.structs.replace(self._plan, seed=race.seed, games=games, helped=helped)
            last_is_played = len(race.rounds) == race.best_of and race.round.mine.over
            resumable = (
                not (race.over or last_is_played) and self._plan.opponent != GUEST and not self._copycat
            )
            if self._kept != (kept := saved if resumable else None):
                self._kept = kept
                self.session.unfinished.keep("race", kept)

    def action_leave(self) -> None:
        self.race = None
        self.session.unfinished.keep("race", None)
        super().action_leave()
