"""One run of a student's functions, in the process that holds them."""

import ctypes
import struct
import sys
import time
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from tui_explorer.algorithms import EXPLORATIONS
from tui_explorer.algorithms.learner import NO_ACTION, Learner
from tui_explorer.algorithms.registry import USUAL_EXPLORATION, Algorithm
from tui_explorer.compiler import Kernel
from tui_explorer.homework import bridge
from tui_explorer.homework.faults import Fault, Source, fault_from
from tui_explorer.homework.functions import load
from tui_explorer.text import number
from tui_explorer.training.loop import Shape, loop_kernel
from tui_explorer.training.records import Course, Stretch
from tui_explorer.training.run import PLAIN_UPDATE_SECONDS
from tui_explorer.world.model import Outcomes

CALLBACK = ctypes.CFUNCTYPE(None)


class Bench:
    """The compiled loop calls back into Python, which is several times as fast as a loop in Python."""

    def __init__(self, source: Source, exploration: str, shape: Shape, seed: int) -> None:
        self._functions, self._exploration, self._shape = load(source, seed), exploration, shape
        if self._functions.choose and exploration != USUAL_EXPLORATION:
            place = self._functions.place_of("choose")
            raise Fault(
                f"choose would take the place of {exploration}", "Leave one of them out.", place, "arguments"
            )
        self._call, self._rng = np.zeros(1, bridge.CALL), np.random.default_rng(seed)

    def _kernel(self, learn: Callable[..., Any], choose: Callable[..., Any], shape: Shape) -> Kernel:
        explorer, is_sarsa = EXPLORATIONS[self._exploration], self._functions.is_sarsa
        if self._functions.choose:
            explorer = explorer._replace(name="own", choose=choose)
        return loop_kernel(
            Algorithm(f"own-{is_sarsa:d}", learn, "", "", chooses_ahead=is_sarsa), explorer, shape
        )

    def train(
        self, world: Outcomes, learner: Learner, course: Course, stretch: Stretch, compiles: bool
    ) -> float:
        """Returns the seconds of training, without any compiling."""
        q, done = learner.writable_q, int(learner.clock[0]["steps"])
        allowed, seconds = q > -np.inf, (stretch.until_step - done) * PLAIN_UPDATE_SECONDS
        arguments = world, learner._replace(q=q, memory=self._line(learner)), course, stretch
        kernel = self._kernel(bridge.learn, bridge.choose, Shape())
        if compiles:
            loop = self._compile(arguments)
        elif kernel.stays_plain(seconds, 10 * done * PLAIN_UPDATE_SECONDS):  # what has gone on, goes on
            loop = kernel.plain
        else:
            loop = kernel.compiled(*arguments)
        raised: list[BaseException] = []
        usual, sys.unraisablehook = sys.unraisablehook, lambda news: raised.append(news.exc_value)  # type: ignore[arg-type]
        started = time.perf_counter()
        try:
            with np.errstate(over="ignore", invalid="ignore"):
                loop(*arguments)
        except bridge.CallFailed:
            raise self._failure(raised[-1] if raised else None, learner) from None
        except (Exception, SystemExit) as error:  # noqa: BLE001
            raise self._failure(error, learner) from None
        finally:
            sys.unraisablehook = usual
        seconds = time.perf_counter() - started
        if len(spoiled := np.argwhere(np.isfinite(q) != allowed)):
            raise self._spoiled(q, *spoiled[0].tolist())
        return seconds

    def _line(self, learner: Learner) -> bridge.Line:
        """ctypes hands a callback's exception to `sys.unraisablehook`."""
        functions, rng, q, gamma = self._functions, self._rng, learner.writable_q, learner.gamma
        update, record = functions.update, self._call.view(np.uint8).data
        read, flag = struct.Struct(bridge.LAYOUTS[functions.is_sarsa]).unpack_from, _offset("has_returned")
        whole, real = record.cast("q"), record.cast("d")
        state, epsilon, chosen = (_offset(name) // 8 for name in ("state", "epsilon", "chosen"))

        def call_update() -> None:
            state, action, reward, next_state, done, alpha = read(record)
            update(q, state, action, reward, next_state, done, alpha, gamma)
            record[flag] = True

        def call_sarsa() -> None:
            update(q, *read(record), gamma)
            record[flag] = True

        def call_choose() -> None:
            assert functions.choose
            whole[chosen] = functions.action_from(
                functions.choose(q, whole[state], real[epsilon], rng), q.shape[1]
            )

        return bridge.Line(
            self._call, CALLBACK(call_sarsa if functions.is_sarsa else call_update), CALLBACK(call_choose)
        )

    def _compile(self, arguments: tuple[Any, ...]) -> Callable[..., Any]:
        from tui_explorer.homework import fast

        try:
            hooks = _compiled_hooks(self._functions.source)
            return self._kernel(*hooks, self._shape).compiled(*arguments)
        except Exception as error:  # noqa: BLE001  (Numba raises many kinds)
            raise fast.refusal(error, self._functions.source) from None

    def _failure(self, error: BaseException | None, learner: Learner) -> BaseException:
        call, functions = self._call[0], self._functions
        if isinstance(error, KeyboardInterrupt):
            return error
        if call["is_choosing"] and not error:
            return functions.no_action(int(call["chosen"]), learner.actions)
        if error:
            fault = fault_from(error, functions.source)
        else:
            fault = self._spoiled(learner.writable_q, int(call["state"]), int(call["action"]))
        if call["is_choosing"] or call["chosen"] == NO_ACTION:
            return fault.with_details(
                f"choose was given state {call['state']}, epsilon {number(call['epsilon'])}."
            )
        given = [f"{name} {call[name].item():g}" for name in functions.arguments[1:-3]]
        given += [f"done {call['done']}", f"alpha {call['alpha']:g}", f"gamma {learner.gamma:g}"]
        return fault.with_details(f"update was given {', '.join(given)}.")

    def _spoiled(self, q: np.ndarray, state: int, action: int) -> Fault:
        place = self._functions.place_of("update")
        if np.isfinite(q[state, action]):
            cure = "Change only q[state, action]."
            return Fault(
                f"update changed q[{state}, {action}], a move that is not allowed", cure, place, "wrong-entry"
            )
        cure = "Look for a division by zero, or values that grow without end: `learner check` finds why."
        return Fault(f"update left {q[state, action]} in q[{state}, {action}]", cure, place, "not-a-number")


@cache
def _compiled_hooks(source: Source) -> tuple[Callable[..., Any], Callable[..., Any]]:
    from tui_explorer.homework import fast

    return fast.hooks(load(source))


def _offset(name: str) -> int:
    return int(bridge.CALL.fields[name][1])  # type: ignore[index]
