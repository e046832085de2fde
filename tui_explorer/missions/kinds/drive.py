"""Drive: play the map with few mistakes."""

from tui_explorer.coaching.review import review_game
from tui_explorer.missions.mission import GridAttempt, Measure, Mission, Outcome, Spec
from tui_explorer.progress import Progress
from tui_explorer.text import counted, number
from tui_explorer.world.game import Game


class Drive(GridAttempt[Spec]):
    MEASURE = Measure("points lost to mistakes")
    FACTS = ("score", "par", "mistakes", "luck", "moves", "slips")

    def __init__(self, mission: Mission[Spec], seed: int) -> None:
        super().__init__(mission, seed)
        self.game = Game(self.level, seed)

    def move(self, action: int) -> None:
        if not self.game.over:
            self.game.move(action)

    def judge(self, progress: Progress) -> None:
        """Mistakes leave luck out, so a good game that the dice spoiled still earns its stars."""
        game, review = self.game, review_game(self.game, self.solver(progress))
        story = f"You scored {number(game.score, 2)} in {counted(len(game.moves), 'move')}"
        story += f", and the best that anyone can expect (par) is {number(review.par, 2)}."
        if review.mistakes:
            place, worst = max(enumerate(review.verdicts, 1), key=lambda each: each[1].cost)
            chosen, best = (self.level.model.actions[action] for action in (worst.move.action, worst.best))
            story += f" Move {place} cost most: {chosen} was {number(worst.cost, 2)} worse than {best}."
        if abs(review.luck) >= 0.005:
            verb = "gave" if review.luck > 0 else "took"
            story += f" The dice {verb} {number(abs(review.luck), 2)}, which is not counted."
        facts: dict[str, float | str] = {name: getattr(review, name) for name in self.FACTS[:4]}
        facts |= {"moves": len(game.moves), "slips": sum(move.slipped for move in game.moves)}
        self.outcome = Outcome(review.mistakes, story, facts)
