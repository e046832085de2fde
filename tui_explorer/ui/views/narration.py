"""What the opening says. Its numbers are read from the table and the games, so they hold for any walk."""

from tui_explorer.play.opening import EPSILON, GAMMA, PRIZE, Opening, Step
from tui_explorer.text import counted, number, percent, signed


def narration(opening: Opening) -> tuple[str, str]:
    """The two lines on the screen. Stars mark a new word."""
    return _found(opening) if opening.is_step_done else _asked(opening)


def _asked(opening: Opening) -> tuple[str, str]:
    match opening.step:
        case Step.REWARD:
            return "You are the robot @, and something good is at G.", "Walk there with the *→* key."
        case Step.TABLE:
            return (
                "Lights out. A robot has no map, only a table with a number for each move.",
                "It is all zeros. Walk *→* again: your own moves will write it.",
            )
        case Step.Q:
            return (
                "Back to the start, but the table remembers.",
                f"Walk again, and watch for the {PRIZE}.",
            )
        case Step.GAMMA:
            return (
                "The good news is travelling backwards.",
                "Walk once more. Can you guess the next number?",
            )
        case Step.ALPHA:
            return (
                f"Now the prize is {2 * PRIZE}, and the robot is slower to believe what it finds.",
                f"One last walk: what will become of the {PRIZE}?",
            )
        case Step.EPSILON if opening.awaits_training:
            return (
                "Enough walking. Here is a real room, and a new table of zeros.",
                "Press *t* to let it walk by itself. A robot that learns alone is an *agent*.",
            )
        case Step.EPSILON if not opening.run.successes:
            return "It knows nothing, so it stumbles about.", "Nothing can change until it finds G."
        case Step.EPSILON:
            return (
                "Found it! Now watch the value spread back from the goal.",
                f"So far: {_experience(opening)}.",
            )
        case Step.EARLY_RACE:
            return (
                "A race to G! You are @, and Q is the robot, replaying its first game.",
                "It moves when you do. Go!",
            )
        case _:
            return (
                f"Now race it as it is after {counted(opening.run.episodes, 'game')}.",
                "This time it makes no random moves.",
            )


def _found(opening: Opening) -> tuple[str, str]:
    earlier, before, last = map(number, opening.run.q[opening.level.model.playable].max(axis=1)[-3:].tolist())
    match opening.step:
        case Step.REWARD:
            return (
                f"{signed(opening.game.score)}! That is a *reward*, and your score is the sum of your rewards.",
                "Easy, when you can see. A robot cannot.",
            )
        case Step.TABLE:
            return (
                f"There! The move that won the prize is now worth {last}.",
                "That one number is all that it has learned.",
            )
        case Step.Q:
            return (
                f"The step before paid nothing, but it leads to the {last}, so it is worth {before}.",
                "These numbers are called *Q*: a move's worth, counting what comes after it.",
            )
        case Step.GAMMA:
            return (
                f"{last}, {before}, {earlier}: each step back from the prize keeps {GAMMA} of the value.",
                f"That {GAMMA} is *gamma γ*, the robot's patience. Sooner is better.",
            )
        case Step.ALPHA:
            return (
                f"It found {2 * PRIZE}, but the {PRIZE} moved only halfway there, to {last}.",
                "That half is *alpha α*, the learning rate. Until now it was 1: all the way.",
            )
        case Step.EPSILON:
            assert opening.written
            names, odd = opening.level.model.actions, opening.written
            best = names[opening.run.policy()[odd.state]]
            return (
                f"Freeze! It knew that {best} was best, and yet it just went {names[odd.action]}.",
                f"It picks {percent(EPSILON)} of its moves at random, to explore. That is *epsilon ε*.",
            )
        case Step.EARLY_RACE:
            return (
                _verdict(opening),
                f"In its first game it needed {counted(len(opening.first_game), 'move')}. But it learns.",
            )
        case _:
            return _verdict(opening), f"You had a map. It had none, and needed {_experience(opening)}."


def _verdict(opening: Opening) -> str:
    moves = counted(len(opening.game.moves), "move")
    if not opening.game.succeeded:
        return f"It got there first, in {moves}."
    return (
        f"A dead heat, at {moves} each!"
        if opening.rival and opening.rival.succeeded
        else f"You win, in {moves}!"
    )


def _experience(opening: Opening) -> str:
    return f"{counted(opening.run.episodes, 'game')} and {counted(opening.run.steps, 'move')}"
