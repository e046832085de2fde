"""Coach: walk, and the agent learns from those moves alone."""

from tui_explorer.missions.goal import SLACK
from tui_explorer.missions.mission import GridAttempt, Measure, Mission, Outcome, Spec, needs_certainty
from tui_explorer.progress import Progress
from tui_explorer.text import counted
from tui_explorer.training.policy import best_actions
from tui_explorer.training.run import Run
from tui_explorer.world.game import Game


class CoachSpec(Spec, frozen=True, kw_only=True):
    replay: bool = False  # the player may teach earlier moves again, the latest first


class Coach(GridAttempt[CoachSpec]):
    MEASURE = Measure("lessons")
    FACTS = ("moves", "walks", "replays", "route")

    def __init__(self, mission: Mission[CoachSpec], seed: int) -> None:
        super().__init__(mission, seed)
        self.run = Run(self.level, mission.settings())
        self.state = self.run.state
        self.memory: list[tuple[int, int]] = []  # the moves that can still be replayed
        self._walks, self._replays, self._par = 0, 0, 0.0

    @classmethod
    def check(cls, mission: Mission[CoachSpec]) -> None:
        needs_certainty(mission)

    def prepare(self, progress: Progress) -> None:
        self._par = self.solver(progress).par

    def move(self, action: int) -> None:
        if not self.outcome:
            self.memory.append((self.state, action))
            self._teach(self.state, action)
            self.state = self.run.state
            self._walks += bool((update := self.run.last_update()) and update.ended)
            self._judge()

    def replay(self) -> None:
        if self.spec.replay and self.memory and not self.outcome:
            self._replays += 1
            self._teach(*self.memory.pop())
            self._judge()

    def _teach(self, state: int, action: int) -> None:
        if state != self.run.state or not self.run.settings.method.picture:  # traces must last the walk
            self.run.restart_at(state)
        self.run.step(action)

    def solo(self) -> Game:
        """How far the agent gets alone. It stops where its table gives it no one best move."""
        game, is_best = Game(self.level, self.seed), best_actions(self.run.q)
        while not game.over and is_best[game.state].sum() == 1:
            game.move(int(is_best[game.state].argmax()))
        return game

    def _judge(self) -> None:
        solo, moves = self.solo(), self.run.steps
        facts: dict[str, float | str] = {
            "moves": moves,
            "walks": self._walks,
            "replays": self._replays,
            "route": len(solo.moves),
        }
        if solo.succeeded and solo.score >= self._par - SLACK:
            story = f"After {counted(moves, 'lesson')} it can walk the best route, {len(solo.moves)} moves, by itself."
            self.outcome = Outcome(moves, story, facts)
        elif moves >= self.spec.stars[0]:
            self.outcome = Outcome(
                None, f"After {counted(moves, 'lesson')} it still does not know the best way.", facts
            )
