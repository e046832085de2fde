"""Every command, declared once. The keys, the footer, the help and the palette are all made from these.

A screen lists the ones that it offers, and has a `do_<name>` method for each.
"""

from typing import NamedTuple

KEY_NAMES = {
    "escape": "Esc", "enter": "Enter", "space": "Space", "tab": "Tab", "question_mark": "?", "colon": ":",
    "minus": "-", "plus": "+", "equals_sign": "=", "left_square_bracket": "[", "right_square_bracket": "]",
    "pageup": "PgUp", "pagedown": "PgDn", "home": "Home", "end": "End", "f1": "F1", "backspace": "Bksp",
    "up": "↑", "right": "→", "down": "↓", "left": "←", "comma": ",", "full_stop": ".",
}  # fmt: skip


class Command(NamedTuple):
    name: str
    keys: str  # separated by commas; empty if only the palette has it
    title: str
    help: str
    spoils: bool = False  # it could give away the map or the answer

    @property
    def key_names(self) -> list[str]:
        return [KEY_NAMES.get(key, key.replace("ctrl+", "^")) for key in self.keys.split(",") if key]


DIRECTIONS = ("up,k,w", "right,l,d", "down,j,s", "left,h,a")


def forward(direction: int) -> int:
    """In a list, right and down go on, and left and up go back."""
    return 1 if direction in (1, 2) else -1


MOVE = Command("move", "", "Move", "Also h j k l, or w a s d")

TRAIN = Command("train", "t", "Train", "Start a worker that learns this level")
TUNE = Command("tune", "T", "Train with...", "Choose the algorithm, alpha, gamma and epsilon")
TAKE_ADVICE = Command("take_advice", "A", "Take advice", "Train again with the change that is advised")
PAUSE = Command("pause", "p", "Pause", "Pause or resume")
STOP = Command("stop", "x", "Stop", "Stop the work, and keep what it has found")
SLOWER = Command("slower", "minus", "Slower", "Train more slowly")
FASTER = Command("faster", "plus,equals_sign", "Faster", "Train faster")
FULL_SPEED = Command("full_speed", "f", "Full speed", "Skip ahead at full speed")
NEXT = Command("next", "right_square_bracket,tab", "Next worker", "Show the next worker")
PREVIOUS = Command("previous", "left_square_bracket", "Previous worker", "Show the worker before")
WATCH = Command("watch", "g", "Agent plays", "Watch the agent play this game", spoils=True)
OVERLAY = Command("overlay", "m", "View", "Show the optimal table, the distance to it, and more", True)
SAVE = Command("save", "ctrl+s", "Save", "Save your work")
SAVE_AGENT = SAVE._replace(title="Save agent", help="Keep the shown agent for this level")
LOAD_AGENT = Command("load", "ctrl+o", "Load agent", "Bring back the agent saved for this level", True)
REPEAT = Command("repeat", "y", "Show command", "Show the command line that repeats this run")
PAGE_UP = Command("page_up", "pageup", "Table up", "Scroll the table; the mouse wheel does too")
PAGE_DOWN = Command("page_down", "pagedown", "Table down", "Scroll the table down")
FIRST = Command("first", "home", "First", "Go to the top")
LAST = Command("last", "end", "Last", "Go to the bottom")

RESTART = Command("restart", "r", "Restart", "Start a new game")
PROCEED = Command("proceed", "enter,space", "Go on", "After a game: the next level, or another try")
LEVELS = Command("levels", "o", "Levels", "Choose a level; see your medals and history")
RACE = Command("race", "v", "Race", "Race the agent with the same dice", spoils=True)
REVIEW = Command("review", "e", "Review", "Explain each move of your last game", spoils=True)
STEP = Command("step", "n", "Step", "See one update at a time, with its arithmetic", spoils=True)
QUIZ = Command("quiz", "z", "Quiz", "Answer questions about the live Q-table", spoils=True)
FOG = Command("fog", "b", "Fog", "Play as blind as the agent, or lift the fog")
SWEEP = Command("sweep", "X", "Experiment", "Compare settings over many seeds, with error bars", spoils=True)
ITERATE = Command("iterate", "i", "Value iteration", "Watch the solver's method, sweep by sweep", spoils=True)
EXPORT = Command("export", "ctrl+e", "Export CSV", "Write the table and the curves for a report", spoils=True)
EDIT = Command("edit", "E", "Edit", "Paint a copy of this level, and see its policy change", spoils=True)
GENERATE = Command("generate", "N", "New level", "Generate a maze, a lake or a cave, or an empty grid")
UNDO = Command("undo", "u,ctrl+z", "Undo", "Take back the last change")
REDO = Command("redo", "U,ctrl+y", "Redo", "Make it again")
LESS_SLIP = Command("less_slip", "comma", "Less slip", "Make the ground firmer")
MORE_SLIP = Command("more_slip", "full_stop", "More slip", "Make the ground more slippery")
EXAMPLES = Command(
    "examples", "M", "From examples", "The copycat, classifiers, k-means and the blackboard", spoils=True
)
LAB = Command("lab", "c", "Class", "See your tasks and the class board")

THEME = Command("theme", "ctrl+t", "Theme", "Choose the colours")
ASCII = Command("ascii", "", "ASCII only", "Switch between Unicode and plain ASCII drawing")
PALETTE = Command("palette", "colon,ctrl+p", "Commands", "Search all commands")
HELP = Command("help", "question_mark,f1", "Help", "Explain this screen")
BACK = Command("back", "q,escape", "Back", "Leave this screen")
QUIT = Command("quit", "q", "Quit", "Leave; an unfinished game is kept")
EVERYWHERE = (THEME, ASCII, PALETTE, HELP)
