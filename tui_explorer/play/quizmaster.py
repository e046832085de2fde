"""Which quiz question comes next. A question stays until it is answered, and its kind until one is right."""

from collections.abc import Callable

import msgspec

from tui_explorer.coaching.quiz import KINDS, Question, ask
from tui_explorer.lab.standing import quiz_marks
from tui_explorer.lab.tasks import Answer
from tui_explorer.missions.evidence import dated
from tui_explorer.play.player import Player
from tui_explorer.play.unfinished import Unfinished
from tui_explorer.play.write_queue import COMMIT_PATIENCE
from tui_explorer.training.agent import Agent
from tui_explorer.world.level import Level


class Pending(msgspec.Struct):
    question: Question
    answered: int  # how many came before it


class Quizmaster:
    def __init__(self, player: Player, level: Level, keep: Callable[[Answer], None]) -> None:
        self._player, self._level, self._keep = player, level, keep
        self._unfinished, self._answers = Unfinished(player, level), list[Answer]()
        self._mode = f"quiz {player.enrolment.lab.id}" if player.enrolment else ""
        if player.enrolment:
            player.coursework.update(COMMIT_PATIENCE)
            self._answers = [
                each for each in player.coursework.work.answers if each.level == level.fingerprint
            ]
        self._pending = self._unfinished.kept(self._mode, Pending) if self._mode else None

    def question(self, agent: Agent, seed: int) -> Question:
        if self._pending is None or self._pending.answered != len(self._answers):
            right = sum(each.succeeded for each in quiz_marks(self._level.fingerprint, self._answers))
            whose = f"{seed} {self._player.enrolment.name}" if self._player.enrolment else seed
            asked, kind = [each.question for each in self._answers], KINDS[right % len(KINDS)]
            drawn = [ask(agent, whose, len(asked) + 1000 * draw, kind) for draw in range(5)]
            self._pending = Pending(next((each for each in drawn if each not in asked), drawn[0]), len(asked))
            if self._mode:
                self._unfinished.keep(self._mode, self._pending)
        return self._pending.question

    def answer(self, question: Question, typed: str) -> bool:
        is_right, answer = question.is_right(typed), dated(Answer(self._level.fingerprint, question, typed))
        self._answers.append(answer)
        self._keep(answer)
        return is_right
