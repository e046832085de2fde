"""For each mission, keys that earn three stars, and the obvious wrong ones. A function chooses as it goes."""

import random

from tui_explorer.planning.perfect import PerfectPlayer

ARROWS = ("up", "right", "down", "left")
KEYS = {"U": "up", "R": "right", "D": "down", "L": "left", "E": "enter", "_": "space", "<": "backspace"}


def perfect(screen):
    play = screen.play
    if not getattr(play, "is_final", True):
        yield "f"
    player = PerfectPlayer(play.mission.solver)
    while not play.game.over:
        yield ARROWS[player.choose(play.game)]


def always_right(screen):
    play = screen.play
    if not getattr(play, "is_final", True):
        yield "f"
    while not play.outcome:
        yield "right"


def follow_the_stars(screen):
    dice = random.Random(screen.play.seed)
    while not screen.play.outcome:
        values = [value for value, _ in screen.play.row()]
        yield dice.choice([key for key, value in zip(ARROWS, values, strict=True) if value == max(values)])


def choosing(*answers):
    """By the words on the screen."""

    def keys(screen):
        for answer in answers:
            play = screen.play
            choices = getattr(play, "choices", None) or [play.wording(fix) for fix in play.fixes]
            yield from ["right"] * ((choices.index(answer) - screen.cursor) % len(choices))
            yield "enter"
            if hasattr(play, "reveals"):
                yield from past_the_reveal(screen)

    return keys


def pointing(*arrows):
    return drawing(*(arrow[0].upper() for arrow in arrows))


def drawing(*routes):
    def keys(screen):
        for route in routes:
            yield from [*(KEYS[letter] for letter in route), "enter"]
            yield from past_the_reveal(screen)

    return keys


def past_the_reveal(screen):
    place = screen.play.place
    while screen.play.place == place and not screen.play.outcome:
        yield "enter"


NEVER, EDGE, INLAND = "nowhere, ever", "U" + "R" * 8 + "D", "UUU" + "R" * 8 + "DDD"
SOLUTIONS = {
    "stuck-in-the-mud": ("UURRRRRDDRRRRR", "R" * 10),
    "worth-the-walk": ("RUDRRUURRRLLLDDRRRRRRR", "R" * 10),
    "any-way-out": (choosing("goal", "pit", NEVER, "pit"), choosing(*["goal"] * 4)),
    "one-step-at-a-time": ("RRRRR RRRR LLR LLR LLR", "RRRRR" + "RL" * 15),
    "tell-it-backwards": ("RRDDRRUURRDD" + "<" * 12, "RRDDRRUURRDD" * 4),
    "a-trail-of-credit": ("UURRRRRRRDD", "R" * 7 * 4),
    "beginners-luck": (
        choosing("judge by a second table"),
        choosing("lower alpha", "raise epsilon", "count its random moves"),
    ),
    "be-the-robot": (follow_the_stars, always_right),
    "fading-prize": (choosing("100", "12.5", "72.9", "0"), choosing("100", "50", "100", "100")),
    "coin-or-fortune": (choosing("goal", "coin", "goal", "coin"), choosing(*["goal"] * 4)),
    "just-patient-enough": ("R" * 10 + "E", "E"),
    "creature-of-habit": (
        choosing("raise epsilon"),
        choosing("raise episodes", "raise gamma", "raise alpha"),
    ),
    "itchy-feet": ("RRRRRE", "E"),
    "the-optimist": ("R" * 12 + "E", "ERERE"),
    "first-to-know": (perfect, always_right),
    "face-the-wall": (perfect, always_right),
    "short-memory": ("L" * 7 + "E", "E"),
    "thin-ice": (perfect, always_right),
    "two-minds": (drawing(EDGE, INLAND, EDGE, INLAND), drawing(*[EDGE] * 4)),
    "knows-best-falls-most": (
        choosing("count its random moves"),
        choosing("raise episodes", "raise alpha", "replay old moves"),
    ),
    "nerves-of-steel": ("L" * 6 + "E", "E"),
    "breadcrumbs": ("UR__RRRRR__E", "R_ER_ER_ER_ER_E"),
    "paid-by-the-hour": (choosing(NEVER, "goal", NEVER, "goal"), choosing(*["goal"] * 4)),
    "the-lure": (perfect, always_right),
    "same-cell": (pointing("right", "up", "right", "up"), pointing(*["right"] * 4)),
    "outplayed": (perfect, always_right),
    "off-the-scent": ("URR__DDRR__E", "RRRRR_ER_ER_EL_EL_E"),
}


def keys_of(solution, screen):
    if callable(solution):
        return solution(screen)
    return [KEYS[letter] for letter in solution.replace(" ", "")]
