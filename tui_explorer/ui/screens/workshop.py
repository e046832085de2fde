"""The main screen's commands for workers and their agents."""

from pathlib import Path

from tui_explorer import files
from tui_explorer.coaching.measured import Checkpoint
from tui_explorer.errors import ExplorerError
from tui_explorer.play.worker import Worker
from tui_explorer.storage.agents import load_agent, save_agent
from tui_explorer.training.agent import Agent
from tui_explorer.ui.screens.lenses import Lensed
from tui_explorer.world.options import Options


class NoAgentYet(ExplorerError):
    def __init__(self) -> None:
        super().__init__("There is no agent yet", "Press t to train one.")


class Workshop(Lensed):
    @property
    def worker(self) -> Worker:
        if self.session.team.selected is None:
            raise NoAgentYet
        return self.session.team.selected

    def do_train(self, options: Options | None = None) -> None:
        self.session.train(options)
        self.session.player.prefer(has_trained=True)

    def do_tune(self) -> None:
        from tui_explorer.ui.screens.tuning import settings_form

        shown = self.session.team.selected
        self.ask(
            settings_form("Train a worker", self.session, shown.asked if shown else Options()), self.do_train
        )

    def do_take_advice(self) -> None:
        if not (changes := self.worker.snapshot.advice):
            raise ExplorerError(
                "There is no advice for this worker", "It comes when a run ends short of par."
            )
        self.do_train(self.worker.asked.changed(changes))

    def do_pause(self) -> None:
        self.worker.toggle_pause()

    def do_stop(self) -> None:
        if self.session.solving.share is not None:
            self.session.solving.stop()
            self.message = "Stopped solving."
            if self.session.par is None:
                self.message += " Open the level again to find its par."
        else:
            self.session.team.stop(self.worker)

    def do_slower(self) -> None:
        self.session.team.shift(-1)

    def do_faster(self) -> None:
        self.session.team.shift(1)

    def do_full_speed(self) -> None:
        self.session.team.toggle_full_speed()

    def do_next(self) -> None:
        self.session.team.select(1)

    def do_previous(self) -> None:
        self.session.team.select(-1)

    def do_repeat(self) -> None:
        agent = self.worker.snapshot.agent
        if agent.settings is None:
            raise ExplorerError("This table was not trained here", "Press t to train one.")
        self.show_command(agent.settings.command)

    def do_export(self) -> None:
        from tui_explorer.experiments import reports

        snapshot = self.worker.snapshot
        self.export(table=reports.q_table(snapshot.agent), curve=reports.training_curve(snapshot.curve))

    def _agent_file(self) -> Path:
        return self.session.player.home.agents / f"{self.session.level.fingerprint}.npz"

    def do_save(self) -> None:
        agent = self.worker.snapshot.agent
        files.make_folder(self._agent_file().parent)
        save_agent(agent, self._agent_file())
        self.message = "Saved as this level's agent. Ctrl+O brings it back."

    def do_load(self) -> None:
        if not self._agent_file().exists():
            raise ExplorerError("No agent is saved for this level", "Train one, and press Ctrl+S.")
        self.adopt(load_agent(self._agent_file(), self.session.level))

    def adopt(self, agent: Agent) -> None:
        session = self.session
        self.explorer.in_background(
            lambda: Checkpoint.of(session.solver, agent.policy, agent.episodes),
            lambda measured: session.team.adopt(agent, measured),
        )
