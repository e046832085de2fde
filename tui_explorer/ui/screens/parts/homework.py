"""The student's own learner: a worker that starts again at each save, and what it has to say."""

from tui_explorer.errors import ExplorerError
from tui_explorer.play.worker import Snapshot
from tui_explorer.ui.commands import Command
from tui_explorer.ui.screens.dialog import Notice
from tui_explorer.ui.screens.page import Part
from tui_explorer.ui.views.canvas import View
from tui_explorer.ui.views.homework import Output, fault_view
from tui_explorer.world.options import Options

OUTPUT = Command(
    "homework.output", "O", "Output", "Your learner's faults, with worked cases, and all its prints"
)
POLL_SECONDS = 0.2


class Homework(Part):
    def watch_the_file(self) -> None:
        if self.session.player.learner:
            self.page.set_interval(POLL_SECONDS, self._look)

    def _look(self) -> None:
        learner, pages = self.session.player.learner, self.page.explorer.pages()
        try:
            if not (learner and learner.was_saved()):
                return
        except ExplorerError as error:
            pages[-1].message = error.sentence
        else:
            for page in pages:
                page.message = ""
                page.learner_saved()
            with pages[-1].attempt():
                self.start_worker()
        pages[-1].redraw()

    def start_worker(self) -> None:
        """In place of those that an earlier text trained, and with the settings of the last."""
        if not (learner := self.session.player.learner):
            return
        workers, asked = self.session.workers, Options.of(algorithm=learner.name)
        for worker in [each for each in workers.all if _is_own(each.snapshot)]:
            asked = worker.asked
            workers.remove(worker)
        self.session.train(asked)
        self.page.explorer.news.start(lambda progress: learner.draft.faults)

    @property
    def is_in_sight(self) -> bool:
        return _is_own(self.session.workers.snapshot)

    def hint(self) -> str:
        learner, snapshot = self.session.player.learner, self.session.workers.snapshot
        if not (learner and snapshot and self.is_in_sight) or self.session.game.moves:
            return ""
        if snapshot.error or learner.draft.known_faults:
            return f"Save {learner.name} to run it again. O tells more; n goes step by step."
        verdict = "is running" if learner.draft.known_faults is None else "passes the check"
        return (
            ""
            if snapshot.advice
            else f"{learner.name} {verdict}. Press v to race it, or t for ours beside it."
        )

    def failure(self, snapshot: Snapshot | None) -> tuple[View, str] | None:
        return (fault_view(snapshot.error), snapshot.error.place) if snapshot and snapshot.error else None

    def news(self, snapshot: Snapshot | None) -> tuple[View, str] | None:
        """It takes the scoreboard's place."""
        if not ((learner := self.session.player.learner) and snapshot and _is_own(snapshot)):
            return None
        faults = [] if snapshot.error else learner.draft.known_faults or []
        return (Output(faults, learner.printed), learner.name) if faults or learner.printed else None

    def action_output(self) -> None:
        learner, snapshot = self.session.player.learner, self.session.workers.snapshot
        assert learner
        faults: list[ExplorerError] = [*(learner.draft.known_faults or [])]
        if snapshot and snapshot.error and snapshot.error.problem not in [each.problem for each in faults]:
            faults.insert(0, snapshot.error)
        parts = ["\n".join([each.sentence, *each.details]) for each in faults] or [
            "The check has found no fault."
        ]
        printed = (
            "\n".join(["Its latest prints:", *learner.printed])
            if learner.printed
            else "It has printed nothing."
        )
        self.page.app.push_screen(Notice(learner.name, "\n\n".join([*parts, printed]), keeps_lines=True))


def _is_own(snapshot: Snapshot | None) -> bool:
    return bool(snapshot and snapshot.agent.settings and snapshot.agent.settings.method.author)
