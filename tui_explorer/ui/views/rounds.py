"""A round's clock, runners and ranking."""

import math
import time
from collections.abc import Mapping

from tui_explorer.lab.rounds import AGENT as AGENT_LOGIN
from tui_explorer.lab.rounds import Round
from tui_explorer.text import fitted, number
from tui_explorer.ui.views.canvas import AGENT, YOU, Lines, View
from tui_explorer.ui.views.listing import Listing, Row
from tui_explorer.world.game import Game


def clock(round_: Round) -> str:
    left = math.ceil(round_.ends - max(time.time(), round_.starts))
    return f"{left // 60}:{left % 60:02} left" if round_.is_on else "over"


def countdown(round_: Round) -> View:
    return Lines(
        [[], [], [(f"    The map appears in {math.ceil(round_.starts - time.time())}", f"bold {YOU}")]]
    )


def initials(name: str) -> str:
    words = name.split()
    letters = "".join(word[0] for word in words[:2]) if words[1:] else name[:2]
    return "".join(char if char.isascii() else "@" for char in letters)  # a cell has no room for wide letters


def _row(rank: str, login: str, names: Mapping[str, str], figures: str, me: str = "") -> Row:
    role = AGENT if login == AGENT_LOGIN else YOU if login == me else ""
    name = "Agent" if login == AGENT_LOGIN else names.get(login, "(has left)")
    return Row([(f"{rank:>2} ", "muted"), (name, role)], [(figures, role)])


def runners(games: Mapping[str, Game], agent: Game, names: Mapping[str, str]) -> View:
    everyone = sorted(
        {AGENT_LOGIN: agent, **games}.items(), key=lambda each: (not each[1].over, -len(each[1].moves))
    )
    rows = [
        _row(
            "✓" if game.succeeded else "✗" if game.over else "",
            login,
            names,
            f"{len(game.moves):>6}{fitted(game.score, 6):>7}",
        )
        for login, game in everyone
    ]
    return Listing(rows, -1, Row([("   name", "")], [(" moves  score", "")]))


def ranking(round_: Round, names: Mapping[str, str], me: str) -> View:
    placings = round_.placings or []
    rows = [
        _row(
            str(each.rank),
            each.login,
            names,
            f"{fitted(round(each.skill, 1), 6):>6}{fitted(each.score, 5):>6}",
            me,
        )
        if each.rank
        else _row("", each.login, names, "unfinished", me)
        for each in placings
    ]
    mine = next((place for place, each in enumerate(placings) if each.login == me), -1)
    return Listing(rows, mine, Row([("   name", "")], [(" skill score", "")]))


def class_result(round_: Round) -> str:
    agent = next(each for each in round_.placings or [] if each.login == AGENT_LOGIN)
    ranks = [each.rank for each in round_.placings or [] if each is not agent]
    better, level = sum(0 < rank < agent.rank for rank in ranks), ranks.count(agent.rank)
    return f"Of {len(ranks)} in the class, {better} beat the agent on skill, and {level} matched it."


def own_result(round_: Round, me: str) -> str:
    mine = next((each for each in round_.placings or [] if each.login == me), None)
    if not mine or not mine.rank:
        return "Your game was not finished, so it has no rank. Press q to go back."
    return f"You are number {mine.rank}, with a skill of {number(mine.skill, 1)}. Press q to go back."
