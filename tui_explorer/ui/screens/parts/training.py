"""Starting, steering and saving the workers that train."""

from functools import partial
from pathlib import Path

from tui_explorer import files
from tui_explorer.coaching.measured import Checkpoint
from tui_explorer.errors import ExplorerError
from tui_explorer.play.worker import Worker
from tui_explorer.storage.agents import load_agent, save_agent
from tui_explorer.training.agent import Agent
from tui_explorer.ui.commands import LESS, MORE, NEXT, PREVIOUS, Command
from tui_explorer.ui.screens.page import Part
from tui_explorer.world.options import Options

TRAIN = Command("training.train", "t", "Train", "Start a worker that learns this level")
TUNE = Command("training.tune", "T", "Train with...", "Choose the algorithm, alpha, gamma and epsilon")
TAKE_ADVICE = Command("training.retry", "A", "Take advice", "Train again with the change that is advised")
NEXT_WORKER = Command("training.select(1)", NEXT, "Next worker", "Show the next worker")
PREVIOUS_WORKER = Command("training.select(-1)", PREVIOUS, "Previous worker", "Show the worker before")
SAVE = Command("training.save", "ctrl+s", "Save agent", "Keep the shown agent for this level")
LOAD = Command("training.load", "ctrl+o", "Load agent", "Bring back the agent saved for this level", True)
PAUSE = Command("training.pause", "p", "Pause", "Pause or resume")
STOP = Command("training.stop", "x", "Stop", "Stop the work, and keep what it has found")
SLOWER = Command("training.change_speed(-1)", LESS, "Slower", "Train more slowly")
FASTER = Command("training.change_speed(1)", MORE, "Faster", "Train faster")
FULL_SPEED = Command("training.full_speed", "f", "Full speed", "Skip ahead at full speed")
WHILE_TRAINING = (PAUSE, STOP, SLOWER, FASTER, FULL_SPEED)


class Training(Part):
    @property
    def worker(self) -> Worker:
        if self.session.workers.selected is None:
            raise ExplorerError("There is no agent yet", "Press t to train one.")
        return self.session.workers.selected

    def action_train(self, options: Options | None = None) -> None:
        self.session.train(options)
        self.session.player.prefer(has_trained=True)

    def action_tune(self) -> None:
        from tui_explorer.ui.screens.tuning import settings_form

        # Numbers start afresh: one left over from another run, such as its length, would spoil this one.
        shown = self.session.workers.selected
        asked = shown.asked if shown else Options()
        kept = Options.of(algorithm=asked.algorithm, seed=asked.seed)
        form = settings_form("Train a worker", self.session, kept, asked.changed(dict.fromkeys(kept)))
        self.page.ask(form, self.action_train)

    def action_retry(self) -> None:
        if not (changes := self.worker.snapshot.advice):
            raise ExplorerError(
                "There is no advice for this worker", "It comes when a run ends short of par."
            )
        self.action_train(self.worker.asked.changed(changes))

    def action_pause(self) -> None:
        self.worker.toggle_pause()

    def action_stop(self) -> None:
        if self.page.explorer.solving.share is not None:
            self.page.explorer.solving.cancel()
            self.page.message = "Stopped solving."
            if self.session.par is None:
                self.page.message += " Open the level again to find its par."
        else:
            self.worker.stop()

    def action_change_speed(self, by: int) -> None:
        self.session.workers.change_speed(by)

    def action_full_speed(self) -> None:
        self.session.workers.toggle_full_speed()

    def action_select(self, by: int) -> None:
        self.session.workers.select(by)

    def _agent_file(self) -> Path:
        return self.session.player.home.agents / f"{self.session.level.fingerprint}.npz"

    def action_save(self) -> None:
        agent = self.worker.snapshot.agent
        files.make_folder(self._agent_file().parent)
        save_agent(agent, self._agent_file())
        self.page.message = "Saved as this level's agent. Ctrl+O brings it back."

    def action_load(self) -> None:
        if not self._agent_file().exists():
            raise ExplorerError("No agent is saved for this level", "Train one, and press Ctrl+S.")
        self.adopt(load_agent(self._agent_file(), self.session.level))

    def adopt(self, agent: Agent) -> None:
        session = self.session
        self.page.jobs.start(
            lambda progress: Checkpoint.of(
                session.solver.reporting_to(progress), agent.policy, agent.episodes
            ),
            partial(session.workers.adopt, agent),
        )
