"""Marking a hand-in: its games are played again, its runs repeated, and its answers marked again."""

from functools import cache

from msgspec.structs import replace

from tui_explorer.coaching.review import review_game
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.hand_in import Body, Played
from tui_explorer.lab.lab import Lab, LabLevel
from tui_explorer.lab.personal import for_student
from tui_explorer.lab.standing import Skill, Standing, Work, proves, standing
from tui_explorer.lab.tasks import Training
from tui_explorer.planning.solver import Solver
from tui_explorer.text import plain, slug
from tui_explorer.training.run import LEARNER_VERSION, Run
from tui_explorer.training.settings import Settings, resolve
from tui_explorer.world.game import Game

MOST_UPDATES = 5_000_000_000  # to repeat one run


class Grader:
    def __init__(self, lab: Lab) -> None:
        self._lab, self._retrain = lab, cache(_score_of_run)

    def grade(self, body: Body, due: float | None) -> Standing:
        lab = for_student(self._lab, slug(body.name))
        levels = {each.fingerprint: each for each in lab.levels}
        if levels.keys().isdisjoint(body.levels) or (body.learner and slug(body.lab) != slug(lab.name)):
            raise ExplorerError(
                f"it is for another lab, '{body.lab}'", "Grade it with that lab's file, under that name."
            )
        if body.learner > LEARNER_VERSION:
            raise ExplorerError("a newer learner made it", "Upgrade tui-explorer, and grade it again.")
        try:
            skills = [_skill(game, levels[game.level]) for game in body.games if game.level in levels]
            runs, is_too_long = self._repeated(lab, body.trainings, due)
            work = Work(skills, runs, body.answers, body.replies, body.results)
            result = standing(lab, plain(body.name), work, due)
        except (ExplorerError, ValueError, KeyError, ArithmeticError) as error:
            raise ExplorerError(f"altered ({error})", "Ask for the file as the game wrote it.") from None
        if other := [each.id for each in lab.levels if each.fingerprint not in body.levels]:
            return replace(result, problem=f"made with other levels; {', '.join(other)} does not count")
        return replace(
            result, problem="a run is too long to repeat, and is not counted" if is_too_long else ""
        )

    def _repeated(self, lab: Lab, claimed: list[Training], due: float | None) -> tuple[list[Training], bool]:
        """For each task, the shortest run that completes it, and on time if any was."""

        def preference(run: Training) -> tuple[bool, int]:
            return due is not None and run.at > due, run.settings.steps or run.settings.episodes or 0

        repeated, is_too_long = [], False
        for level, task in lab.tasks:
            if not level or task.kind != "train":
                continue
            if (
                run := min(
                    (each for each in claimed if proves(level, task, each)), key=preference, default=None
                )
            ) is None:
                continue
            if (score := self._retrain(level.solver(), run.settings)) is None:
                is_too_long = True
            elif abs(score - run.score) < 1e-6:
                repeated.append(run)
            else:
                raise ValueError(f"a run on {level.id} does not give its score")
        return repeated, is_too_long


def _skill(played: Played, level: LabLevel) -> Skill:
    game = Game(level.level(), played.seed, played.actions, played.second)
    if not game.over or game.actions != played.actions or game.score != played.score:
        raise ValueError(f"a game on {level.id} does not replay to its score")
    return Skill(played.level, review_game(game, level.solver()).skill, played.at)


def _score_of_run(solver: Solver, settings: Settings) -> float | None:
    run = Run(solver.level, resolve(solver.level, settings.options()))
    while not run.done:
        if max(run.steps, settings.steps or 0) * run.updates_per_step > MOST_UPDATES:
            return None
        run.advance(run.slice)
    return solver.evaluate(run.policy()).score
