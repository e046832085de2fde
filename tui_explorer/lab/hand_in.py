"""Hand-in files. They hold moves and settings, and the grader works every result out again."""

import hashlib
from collections import Counter
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from tui_explorer import files, forms
from tui_explorer.coaching.review import review_game
from tui_explorer.errors import ExplorerError
from tui_explorer.lab.lab_file import Lab
from tui_explorer.lab.standing import Standing, Work, no_standing, proof, standing
from tui_explorer.lab.tasks import Answer, Training
from tui_explorer.missions.evidence import stored_work
from tui_explorer.progress import Progress, ignore
from tui_explorer.storage.scorebook import Scorebook
from tui_explorer.text import plain
from tui_explorer.training.run import Run
from tui_explorer.training.settings import resolve
from tui_explorer.world.game import Game

FORMAT = 1
MOST_SLICES = 5000  # about 5,000 million updates, to repeat one run


class Played(Struct):
    level: str  # the fingerprint
    seed: int
    second: bool
    actions: list[int]
    score: float


class Body(Struct):
    name: str
    lab: str
    levels: list[str]
    games: list[Played]
    trainings: list[Training]
    answers: list[Answer]

    @property
    def checksum(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()


class HandIn(Struct):
    format: int
    work: Body
    checksum: str


def _body(lab: Lab, name: str, book: Scorebook) -> Body:
    played = {entry.fingerprint for entry in book.entries()}
    games = [
        Played(lab_level.fingerprint, game.seed, game.second, game.actions, game.score)
        for lab_level in lab.levels
        if lab_level.fingerprint in played
        for game in book.games(lab_level.level(), with_helped=False)
    ]
    levels = [lab_level.fingerprint for lab_level in lab.levels]
    return Body(name, lab.name, levels, games, stored_work(book, Training), stored_work(book, Answer))


def write_hand_in(path: Path, lab: Lab, name: str, book: Scorebook) -> None:
    body = _body(lab, name, book)
    files.write_text(path, msgspec.json.encode(HandIn(FORMAT, body, body.checksum)).decode() + "\n")


def check_replaceable(path: Path, lab: Lab, name: str, book: Scorebook) -> None:
    """Refuse to write over anything but an earlier hand-in of the work that is on this machine."""
    if not path.exists():
        return
    here = _body(lab, name, book)
    with suppress(ExplorerError):
        there = read_hand_in(path)
        parts = ((there.games, here.games), (there.trainings, here.trainings), (there.answers, here.answers))
        if all(item in kept for items, kept in parts for item in items):
            return
    raise ExplorerError(
        "it holds other work, which would be lost", "Move it, or give --hand-in FILE.", str(path)
    )


def read_hand_in(path: Path) -> Body:
    try:
        hand_in = forms.decode(files.read_text(path), HandIn)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ExplorerError(f"damaged ({error})", "Ask for the file again.") from None
    if hand_in.format > FORMAT:
        raise ExplorerError("a newer release wrote it", "Upgrade tui-explorer.")
    if hand_in.checksum != hand_in.work.checksum:
        raise ExplorerError("altered (its checksum is wrong)", "Ask for the file as the game wrote it.")
    return hand_in.work


def grade_folder(lab: Lab, folder: Path, progress: Progress = ignore) -> list[Standing]:
    """A standing for every .json file at any depth. One that cannot be trusted gets a problem and no marks."""
    if not (paths := sorted(path for path in folder.rglob("*.[jJ][sS][oO][nN]") if path.is_file())):
        raise ExplorerError(
            "there are no .json hand-in files here", "Name the folder that has them.", str(folder)
        )
    grader, standings = Grader(lab), []
    for count, path in enumerate(paths):
        progress(count / len(paths))
        try:
            standings.append(grader.grade(read_hand_in(path)))
        except ExplorerError as error:
            standings.append(no_standing(lab, plain(str(path.relative_to(folder))), error))
    names = Counter(each.name.casefold() for each in standings)
    return [
        replace(each, problem=f"{each.problem} {path.name} is one of {copies} files with this name".strip())
        if (copies := names[each.name.casefold()]) > 1
        else each
        for each, path in zip(standings, paths, strict=True)
    ]


class Grader:
    def __init__(self, lab: Lab) -> None:
        self.lab = lab
        self._solvers = {lab_level.fingerprint: lab_level.solver() for lab_level in lab.levels}
        self._retrain = cache(self._score_of_run)

    def grade(self, body: Body) -> Standing:
        if self._solvers.keys().isdisjoint(body.levels):
            raise ExplorerError(f"it is for another lab, '{body.lab}'", "Grade it with that lab's file.")
        try:
            skills = [(game.level, self._skill(game)) for game in body.games if game.level in self._solvers]
            repeated, too_long = [], False
            for lab_level, task in self.lab.tasks:
                if task.kind != "train" or (run := proof(lab_level, task, body.trainings)) is None:
                    continue
                if (score := self._retrain(run)) is None:
                    too_long = True
                elif abs(score - run.score) < 1e-6:
                    repeated.append(run)
                else:
                    raise ValueError(f"a run on {lab_level.id} does not give its score")
            result = standing(self.lab, plain(body.name), Work(skills, repeated, body.answers))
        except (ExplorerError, ValueError, KeyError, ArithmeticError) as error:
            raise ExplorerError(f"altered ({error})", "Ask for the file as the game wrote it.") from None
        if set(body.levels) != self._solvers.keys():
            return replace(result, problem="made with other levels; only shared ones count")
        return replace(result, problem="a run is too long to repeat, and is not counted" if too_long else "")

    def _skill(self, played: Played) -> float:
        solver = self._solvers[played.level]
        game = Game(solver.level, played.seed, played.actions, played.second)
        if not game.over or game.actions != played.actions or game.score != played.score:
            raise ValueError(f"a game on {solver.level.id} does not replay to its score")
        return review_game(game, solver).skill

    def _score_of_run(self, claimed: Training) -> float | None:
        solver = self._solvers[claimed.level]
        run = Run(solver.level, resolve(solver.level, claimed.settings.options()))
        for _ in range(MOST_SLICES):
            if run.done:
                return solver.evaluate(run.policy()).score
            run.advance(run.slice)
        return None
