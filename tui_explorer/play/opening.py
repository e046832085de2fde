"""The opening: five walks that fill a table, an agent that fills one alone, and two races against it."""

from enum import IntEnum, auto

from tui_explorer.training.agent import Agent
from tui_explorer.training.run import Run, Update
from tui_explorer.training.settings import resolve
from tui_explorer.world.game import Game
from tui_explorer.world.grid import Cell, GridLevel, GridSpec
from tui_explorer.world.options import Options
from tui_explorer.world.tiles import TileSpec

CORRIDOR = "S....G"
ROOM = """
    S..#.....
    .#.#.##..
    .#....#..
    ...##.#.G
"""
PRIZE, GAMMA, EPSILON = 10, 0.8, 0.3
EPISODES = 40
SEED = 6  # everyone meets the same agent, so that its first game is known to be slow and its last the best


class Step(IntEnum):
    REWARD = auto()
    TABLE = auto()
    Q = auto()
    GAMMA = auto()
    ALPHA = auto()
    EPSILON = auto()
    EARLY_RACE = auto()
    LATE_RACE = auto()


def _level(name: str, rows: str, prize: float = PRIZE) -> GridLevel:
    tiles = {"G": TileSpec(reward=prize)}
    return GridLevel("opening", GridSpec(name=name, map=rows, step_reward=0.0, max_moves=999, tiles=tiles))


def _run(level: GridLevel, alpha: float = 1, gamma: float = GAMMA) -> Run:
    options = Options.of(alpha=alpha, gamma=gamma, epsilon=EPSILON, initial_q=0, seed=SEED)
    return Run(level, resolve(level, options))


class Opening:
    def __init__(self) -> None:
        self.step, self.is_step_done = Step.REWARD, False
        self.level = _level("A corridor", CORRIDOR)
        self.game, self.run = Game(self.level, SEED), _run(self.level)
        self.rival: Game | None = None
        self.written: Update | None = None  # the update that this walk's last move made
        self.is_training = False
        self.first_game: list[int] = []  # the agent's moves

    @property
    def is_dark(self) -> bool:
        return Step.TABLE <= self.step <= Step.ALPHA

    @property
    def is_steered(self) -> bool:
        return self.step != Step.EPSILON and not self.is_step_done

    @property
    def awaits_training(self) -> bool:
        return self.step == Step.EPSILON and not (self.is_training or self.is_step_done)

    @property
    def is_over(self) -> bool:
        return self.step == Step.LATE_RACE and self.is_step_done

    @property
    def agent(self) -> Agent:
        return (
            Agent(self.level, self.run.q.copy(), settings=self.run.settings)
            if self.is_dark
            else self.run.agent()
        )

    @property
    def lit_cells(self) -> frozenset[Cell]:
        """In the dark: the robot's cell, those that have a value, and the goal once it has paid."""
        valued = (self.run.q.max(axis=1) > 0).nonzero()[0].tolist()
        cells = {self.level.cell(state) for state in (self.game.state, *valued)}
        return frozenset(cells | {self.level.first_goal} if valued else cells)

    def go_on(self) -> None:
        if not self.is_step_done or self.is_over:
            return
        self.step, self.is_step_done = Step(self.step + 1), False
        if self.step == Step.ALPHA:
            self.level, learned = _level("A corridor", CORRIDOR, 2 * PRIZE), self.run.q
            self.run = _run(self.level, alpha=0.5)
            self.run.set_values(..., learned)
        elif self.step == Step.EPSILON:
            self.level = _level("A room", ROOM)
            self.run = _run(self.level, gamma=0.9)
        self._new_game()

    def _new_game(self) -> None:
        self.game, self.written = Game(self.level, SEED), None
        self.rival = Game(self.level, SEED) if self.step >= Step.EARLY_RACE else None

    def move(self, action: int) -> None:
        if not self.is_steered:
            return
        self.game.move(action)
        if self.is_dark:
            self.run.step(action)
            self.written = self.run.last_update()
        if rival := self.rival:
            is_early = self.step == Step.EARLY_RACE
            rival.move(self.first_game[len(rival.moves)] if is_early else int(self.run.policy()[rival.state]))
        self.is_step_done = self.game.succeeded or bool(rival and rival.succeeded)
        if self.game.over and not self.is_step_done:
            self._new_game()

    def train(self, steps: int) -> bool:
        """Returns whether there is more to do. It stops just after a random move that is plainly not the best."""
        run = self.run
        for _ in range(steps):
            if self.is_step_done:
                break
            is_first = not run.episodes
            run.step()
            update = self.written = run.last_update()
            assert update
            if is_first:
                self.first_game.append(update.action)
            is_odd = update.next_state != update.state and update.new < run.q[update.state].max()
            self.is_step_done = run.episodes >= EPISODES and is_odd
        self.is_training = not self.is_step_done
        return self.is_training
