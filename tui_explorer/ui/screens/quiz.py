"""The quiz."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Input, Static

from tui_explorer.errors import ExplorerError
from tui_explorer.play.session import Session
from tui_explorer.training.agent import Agent
from tui_explorer.ui.screens.dialog import Dialog
from tui_explorer.ui.screens.form import text_input


class Quiz(Dialog[None]):
    def __init__(self, session: Session, live_agent: Callable[[], Agent]) -> None:
        super().__init__()
        self._session, self._live_agent = session, live_agent
        self.question = session.quiz.question(live_agent(), session.seed)
        self.right = self.answered = 0
        self._is_marked = False

    def compose(self) -> ComposeResult:
        with self.box("Quiz", "Enter Check, then next · Esc or ^C Close"):
            yield Static(self._prompt(), id="question")
            with Horizontal(classes="field"):
                yield Static("Your answer", classes="label")
                yield text_input()
                yield Static(self._hint(), classes="hint")
            yield Static("\n\n\n", id="marking")

    def _hint(self) -> str:
        return "the name of a move" if self.question.kind == "greedy" else "such as 3.75, 3,75 or 15/4"

    def _prompt(self) -> Content:
        return Content("\n".join(self.question.prompt()) + "\n")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        marking = self.query_one("#marking", Static)
        if self._is_marked:
            self.question, self._is_marked = (
                self._session.quiz.question(self._live_agent(), self._session.seed),
                False,
            )
            self.query_one("#question", Static).update(self._prompt())
            self.query_one(".hint", Static).update(self._hint())
            marking.update("\n\n\n")
            event.input.clear()
            return
        try:
            is_right = self._session.quiz.answer(self.question, event.value)
        except ExplorerError as error:
            marking.update(Content.styled(f"\n{error}\n\n", "$error"))
            return
        self._is_marked, self.right, self.answered = True, self.right + is_right, self.answered + 1
        verdict = ("\nRight.", "bold $success") if is_right else ("\nNot quite.", "bold $error")
        tally = f" {self.right} of {self.answered} so far.\n"
        marking.update(Content.assemble(verdict, tally, "\n".join(self.question.solution()[1])))
