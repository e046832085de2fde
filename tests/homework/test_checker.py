import json
import re

import pytest

from tests.helpers import cli, refusal
from tests.homework.learners import CHOOSE, RIGHT, SARSA, choosing, updating, with_max

FUTURE = "f = 0 if done else max(q[s2])\n"
TIES = "rng.choice(np.flatnonzero(q[s] == q[s].max()))"
SEARCH = "best, top = 0, {}\nfor b in range(len(q[s2])):\n    top = max(top, q[s2][b])\n"


def faults(path, *flags):
    result = cli("learner", "check", path, "--json", *flags)
    report = json.loads(result.stdout)
    assert result.exit_code == (0 if report["passed"] else 1) and report["passed"] == (not report["faults"])
    return report["faults"]


@pytest.mark.parametrize(
    "text",
    [
        RIGHT + CHOOSE,
        SARSA,
        "\ufeff" + "".join(f"  {line}\r\n\r\n" for line in RIGHT.splitlines()),
        updating(
            "q[s][a] = (1 - alpha) * q[s][a] + alpha * (r + gamma * q[s2].max() * (1 - done))\nreturn q"
        ),
        updating(
            "row = q[s]\nrow[a] -= alpha * (row[a] - r - (0 if done else gamma * q[s2, q[s2].argmax()]))"
        ),
        updating(
            SEARCH.format("-np.inf") + "q[s, a] += alpha * (r + gamma * top * (not done) - q[s, a])\nprint(q)"
        ),
        RIGHT + "if __name__ == '__main__':\n    raise SystemExit\n",
        choosing(
            "import random\nall = range(len(q[s]))\n"
            "return random.choice(all if random.random() <= epsilon else [a for a in all if q[s, a] == max(q[s])])"
        ),
        choosing(
            "best = q[s] == q[s].max()\n"
            "return int(rng.choice(len(best), p=epsilon / len(best) + (1 - epsilon) * best / best.sum()))"
        ),
    ],
)
def test_any_right_way_passes(written, text):
    assert faults(written(text)) == []


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (RIGHT.replace("0.0 if done else ", ""), "past-ending"),
        (RIGHT.replace("if done", "if not done"), "done-backwards"),
        (with_max("np.max(q[state])"), "wrong-state"),
        (with_max("np.max(q)"), "wrong-state"),
        (with_max("np.argmax(q[next_state])"), "argmax-for-max"),
        (with_max("q[next_state, action]"), "same-action"),
        (
            updating(SEARCH.format(0) + "q[s, a] += alpha * (r + gamma * top * (not done) - q[s, a])"),
            "max-from-zero",
        ),
        (RIGHT.replace(" - q[state, action]", ""), "missing-old-value"),
        (RIGHT.replace("+=", "="), "missing-old-value"),
        (with_max("max(-999, *q[next_state])"), "max-from-zero"),
        (RIGHT.replace("alpha *", "0.1 *").replace("gamma *", "0.9 *"), "fixed-rate fixed-rate"),
        (RIGHT.replace("gamma * ", ""), "missing-gamma"),
        (RIGHT.replace("alpha * ", ""), "missing-alpha"),
        (updating(FUTURE + "q[s, a] += gamma * (r + alpha * f - q[s, a])"), "alpha-gamma-swapped"),
        (updating(FUTURE + "q[s, a] += alpha * (r + gamma * (f - q[s, a]))"), "brackets"),
        (updating(FUTURE + "q = q.copy()\nq[s, a] += alpha * (r + gamma * f - q[s, a])"), "no-change"),
        (updating(FUTURE + "return q[s, a] + alpha * (r + gamma * f - q[s, a])"), "no-change"),
        (updating(FUTURE + "q[s2, a] += alpha * (r + gamma * f - q[s, a])"), "wrong-entry"),
        (updating("q[s, a] = np.float64(0) / 0"), "not-a-number"),
        (updating(FUTURE + "q[s, a] += alpha**2 * (r + gamma * f - q[s, a])"), "wrong-value"),
        (with_max("max(q[next_state, b] for b in range(4))"), "four-actions"),
        (SARSA.replace("q[next_state, next_action]", "max(q[next_state])"), "max-in-sarsa"),
        (
            with_max("np.argmax(q[next_state])").replace("gamma * ", "").replace("0.0 if done else ", ""),
            "missing-gamma argmax-for-max past-ending",
        ),
        (
            choosing(f"return rng.integers(len(q[s])) if rng.random() > epsilon else {TIES}"),
            "epsilon-backwards",
        ),
        (
            choosing("return rng.integers(len(q[s])) if rng.random() < epsilon else q[s].argmax()"),
            "ties-one-way",
        ),
        (
            choosing(
                f"b = {TIES}\nreturn (b + rng.integers(1, len(q[s]))) % len(q[s]) if rng.random() < epsilon else b"
            ),
            "random-leaves-out-best",
        ),
        (choosing(f"return rng.integers(3) if rng.random() < epsilon else {TIES}"), "random-leaves-out-last"),
        (
            choosing(f"return rng.integers(len(q[s])) if rng.random() < epsilon / 2 else {TIES}"),
            "wrong-chances",
        ),
        (choosing("if rng.random() < epsilon:\n    return 0"), "returns-nothing"),
        (choosing("return q[s].max()"), "not-an-action"),
    ],
)
def test_it_names_the_mistake_with_a_case_and_no_formula(written, text, kinds):
    found = faults(written(text))
    assert [each["id"] for each in found] == kinds.split()
    for each in found:
        assert "Given" in each["message"] and not re.search(r"gamma \*|alpha \*|np\.max", each["message"])


def test_the_worked_case_is_true(written):
    (fault,) = faults(written(text := with_max("np.max(q[state])")))
    given = dict(
        re.findall(r"(\w+) (-?[\d.]+|True|False)\b", fault["message"].split("Given")[1].split("q[")[0])
    )
    rows = {
        int(state): json.loads(row) for state, row in re.findall(r"q\[(\d)\] = (\[.*?\])", fault["message"])
    }
    for source, shown in zip(
        (text, RIGHT), re.findall(r"q\[\d, \d\] = (\S+)", fault["message"]), strict=True
    ):
        exec(source, names := {})
        q = names["np"].array([rows.get(state, [0] * 4) for state in range(7)], float)
        names["update"](q, *map(eval, given.values()))
        assert q[int(given["state"]), int(given["action"])] == float(shown)


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        (RIGHT.replace("gamma):", "gamma)"), "syntax", "line 2"),
        (RIGHT.replace("def update", "def updtae"), "no-update", "updtae"),
        (
            RIGHT.replace(" done, ", " "),
            "arguments",
            "Write def update(q, state, action, reward, next_state, done,",
        ),
        (RIGHT.replace("alpha, gamma)", "gamma, alpha)"), "arguments", "gamma in the wrong place"),
        (with_max("q[nowhere]"), "crash", "line 3: NameError"),
        (updating("while True:\n    pass"), "never-returns", "in update"),
        (updating("import os\nos._exit(3)"), "crash", "made Python stop"),
        (updating("raise SystemExit"), "crash", "line 3"),
        (updating("input()"), "crash", "Nothing can be typed"),
        (updating("breakpoint()"), "crash", "line 3: a breakpoint"),
    ],
)
def test_a_file_that_cannot_run_is_told_the_line_or_the_cure(written, text, kind, words):
    (fault,) = faults(written(text))
    assert fault["id"] == kind and words in fault["message"]


@pytest.mark.parametrize("algorithm", ["q-learning", "sarsa"])
def test_a_new_file_changes_nothing_and_is_never_written_over(written, algorithm):
    assert cli("learner", "new", "new.py", "--algorithm", algorithm).exit_code == 0
    assert [each["id"] for each in faults("new.py", "--algorithm", algorithm)] == ["no-change"]
    assert "exists already" in refusal("learner", "new", "new.py")


def test_the_algorithm_can_be_demanded(written):
    assert [each["id"] for each in faults(written(RIGHT), "--algorithm", "sarsa")] == ["arguments"]


@pytest.mark.parametrize(("text", "score"), [(RIGHT, 5), (with_max("0"), 0), (None, 0)])
def test_gradescope(written, text, score):
    path = written(text or "")
    if text is None:
        path.write_text(RIGHT, "utf-16")
    cli("learner", "check", path, "--format", "gradescope", "--points", 5, "--output", "results.json")
    (test,) = json.loads(path.with_name("results.json").read_text())["tests"]
    assert (test["score"], test["max_score"]) == (score, 5)
