"""Duel: explore an unseen map, and then play it against learners with more and more experience."""

from typing import Annotated, NamedTuple

from msgspec import Meta

from tui_explorer.coaching.review import review_game
from tui_explorer.missions.goal import SLACK
from tui_explorer.missions.mission import GridAttempt, Measure, Mission, Outcome, Spec
from tui_explorer.missions.trials import greedy_game
from tui_explorer.planning.perfect import PerfectPlayer
from tui_explorer.planning.solver import Solver, lowest_par
from tui_explorer.progress import Progress
from tui_explorer.text import counted, listed, number, short_count
from tui_explorer.training.run import Run
from tui_explorer.training.settings import Settings
from tui_explorer.world.game import Game
from tui_explorer.world.options import Options

RUNGS = (1, 10, 100, 1000)  # times the player's moves; above them is perfect play


class DuelSpec(Spec, frozen=True, kw_only=True):
    moves: Annotated[int, Meta(ge=1, le=2000)]  # to explore in
    fog: bool = True


class Rival(NamedTuple):
    name: str
    short_name: str
    game: Game  # its final, with the player's dice
    expects: float


class Duel(GridAttempt[DuelSpec]):
    MEASURE = Measure("rivals held off", more_is_better=True)
    FACTS = ("rung", "score", "par", "skill", "moves", "explored")

    def __init__(self, mission: Mission[DuelSpec], seed: int) -> None:
        super().__init__(mission, seed)
        self.games = [Game(self.level, seed + 1)]
        self.is_final = False
        self.beside = Run(self.level, self._settings(self.spec.moves))  # it moves when the player does
        self.rivals: list[Rival] = []

    def _settings(self, steps: int, **changes: object) -> Settings:
        return self.mission.settings(Options.of(steps=steps, **changes), self.seed)

    @property
    def game(self) -> Game:
        return self.games[-1]

    @property
    def moves_left(self) -> int:
        return self.spec.moves - self.beside.steps

    @property
    def is_waiting(self) -> bool:
        """For the next game to begin."""
        return not self.is_final and (self.game.over or not self.moves_left)

    def move(self, action: int) -> None:
        if not (self.game.over or self.is_waiting):
            self.game.move(action)
            if not self.is_final:
                self.beside.step()

    def go_on(self) -> None:
        """The next practice game while there are moves for it, and otherwise the final."""
        if not self.moves_left:
            self.begin_final()
        elif self.is_waiting:
            self.games.append(Game(self.level, self.seed + 1 + len(self.games)))

    def begin_final(self) -> None:
        if not self.is_final:
            self.is_final = True
            self.games.append(Game(self.level, self.seed))

    def judge(self, progress: Progress) -> None:
        """A rung is climbed by matching its rival's score, after all those below. The player must finish."""
        solver, game = self.solver(progress), self.game
        self.rivals = rivals = [
            *(self._learner(solver, times) for times in RUNGS),
            self._perfect(solver),
        ]
        holds = [game.succeeded and game.score >= rival.game.score - SLACK for rival in rivals]
        rung, skill = [*holds, False].index(False), review_game(game, solver).skill
        story = f"You scored {number(game.score, 2)}"
        story += ", and held off every rival." if all(holds) else self._loss(rivals[rung], skill, solver)
        facts: dict[str, float | str] = {"rung": rung, "score": game.score, "par": solver.par, "skill": skill}
        facts |= {"moves": self.spec.moves, "explored": self.beside.steps}
        self.outcome = Outcome(rung, story + self._experience(solver, skill), facts)

    def _loss(self, rival: Rival, skill: float, solver: Solver) -> str:
        words = f", and {rival.name} scored {number(rival.game.score, 2)}."
        deserved = rival.expects
        if not self.game.succeeded:  # that is bad luck only after good moves
            deserved = max(deserved, lowest_par(solver.model, solver.par))
            words = ", but only reaching the goal climbs the ladder."
        if not self.level.model.deterministic and skill >= deserved - SLACK:
            mine, theirs = number(skill, 2), number(rival.expects, 2)
            words += f" You lost to the dice: your moves were worth {mine}, and its {theirs}."
        return words

    def _learner(self, solver: Solver, times: int) -> Rival:
        steps = times * self.spec.moves
        agent = Run(self.level, self._settings(steps)).finish(solver.progress).agent()
        return Rival(
            f"the rival with {steps:,} moves",
            f"{short_count(steps)} moves",
            greedy_game(agent, self.seed),
            solver.evaluate(agent.policy).score,
        )

    def _perfect(self, solver: Solver) -> Rival:
        player, game = PerfectPlayer(solver), Game(self.level, self.seed)
        game.play_out(player.choose)
        return Rival("perfect play", "perfect play", game, solver.par)

    def _experience(self, solver: Solver, skill: float) -> str:
        """Where the player found the best route, how many moves that takes a learner."""
        least = lowest_par(solver.model, solver.par)
        if not self.level.model.deterministic or skill < least:
            return ""
        needs = []
        for algorithm, name in (("q-learning", "Q-learning"), ("dyna-q", "Dyna-Q")):
            run = Run(self.level, self._settings(RUNGS[-1] * self.spec.moves, algorithm=algorithm))
            while not run.done and solver.evaluate(run.policy()).score < least:
                run.advance(run.steps // 20 + 1)
                solver.progress(run.progress)
            needs.append(f"{name} {'over ' if run.done else ''}{run.steps:,}")
        moves = counted(self.beside.steps + len(self.game.moves), "move")
        return f" You found the best route in {moves}. Moves that the learners need: {listed(needs)}."
